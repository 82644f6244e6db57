import { type ReactElement, useState } from "react";
import { ActionMenu } from "../../../actions/buttons.tsx";
import { urlOf } from "../../../api/client.ts";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { href, Link, navigate, useAddress } from "../../../router.tsx";
import { bytes, dateMinute } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Icon } from "../../../ui/icon.tsx";
import { SearchInput, Segments, useSettled } from "../../../ui/inputs.tsx";
import { Card, Page } from "../../../ui/layout.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Pager, Table } from "../../../ui/table.tsx";
import { deleteFile, publish, type Root, rootOf, runSnapshot, sendReport } from "../file-actions.ts";

type Item = Output<"list_tester_files">["items"][number];

const FILES_PER_PAGE = 50;

export default function FilesPage(): ReactElement {
  const { root: asked, path = "" } = Object.fromEntries(useAddress().searchParams);
  const root = rootOf(asked);
  const roots = [
    ["report", t("Reports")],
    ["runs", t("Saved snapshots")],
    ["data", t("Candles")],
  ] as const;
  const parts = path.split("/").filter(Boolean);
  return (
    <Page
      title={t("Files")}
      about={[roots.find(([one]) => one === root)?.[1], ...parts].map((part, depth) => {
        const to = href("/tester/files", { root, path: parts.slice(0, depth).join("/") });
        return (
          <span key={to} className="crumbs">
            {depth > 0 && "/ "}
            <Link to={to}>{part}</Link>
          </span>
        );
      })}
      actions={
        <Segments
          label={t("Show")}
          value={root}
          choices={roots}
          onChange={(root) => navigate(href("/tester/files", { root }))}
        />
      }
    >
      <Folder key={`${root} ${path}`} root={root} path={path} />
    </Page>
  );
}

function columnsOf(root: Root, folder: string): Column<Item>[] {
  const pathOf = ({ name }: Item): string => (folder ? `${folder}/${name}` : name);
  const download = (item: Item): string => urlOf("read_tester_file", { root, path: pathOf(item) });

  function pageOf(item: Item): string | undefined {
    const path = pathOf(item);
    if (item.is_dir) return href("/tester/files", { root, path });
    if (item.snapshot) return href("/tester/files/snapshot", { root, path });
    if (root !== "report") return undefined;
    if (item.name === "reports_history.csv") return href("/tester/results", { folder });
    return item.name.endsWith(".html") ? href("/tester/results/report", { path }) : undefined;
  }

  function name(item: Item): ReactElement {
    const to = pageOf(item);
    const label = (
      <>
        <Icon name={item.is_dir ? "folder" : "file"} />
        {item.name}
      </>
    );
    return to ? (
      <Link className="name file-name" to={to}>
        {label}
      </Link>
    ) : (
      <span className="file-name">{label}</span>
    );
  }

  function tools(item: Item): ReactElement {
    const path = pathOf(item);
    const label = `${t("Download")}: ${item.name}`;
    return (
      <>
        {!item.is_dir && (
          <a className="button quiet square" href={download(item)} download aria-label={label} title={label}>
            <Icon name="download" />
          </a>
        )}
        <ActionMenu
          kind="quiet"
          subject={item.name}
          actions={[
            item.snapshot && runSnapshot(root, path),
            root === "report" && !item.is_dir && sendReport(path),
            deleteFile(root, path, item.is_dir),
          ]}
        />
      </>
    );
  }

  return [
    { title: t("Name"), kind: "text", cell: name },
    {
      title: t("Changed"),
      wideOnly: true,
      cell: (item) => <span className="muted">{dateMinute(item.modified_utc)}</span>,
    },
    { title: t("Size"), kind: "number", wideOnly: true, cell: (item) => !item.is_dir && bytes(item.size) },
    { title: t("Actions"), kind: "tools", cell: tools },
  ];
}

function Folder({ root, path }: { root: Root; path: string }): ReactElement {
  const [offset, setOffset] = useState(0);
  const [search, setSearch] = useState("");
  const contains = useSettled(search);
  const query = useQuery("list_tester_files", { root, path, contains, offset, limit: FILES_PER_PAGE }, { keep: true });
  const canPublish = Boolean(useQuery("get_config", {}).data?.publish_url) && root === "report" && path !== "";
  const publishable = useQuery("tester_publish_files", canPublish ? { path } : undefined).data ?? [];

  function filter(text: string): void {
    setSearch(text);
    setOffset(0);
  }

  return (
    <Card
      flush
      title={path.split("/").at(-1) || t("Top folder")}
      actions={
        <>
          <SearchInput label={t("Filter")} value={search} onChange={filter} />
          {publishable.length > 0 && (
            <ActionMenu
              actions={[
                publish(
                  path,
                  publishable.map(({ name }) => name),
                ),
              ]}
            />
          )}
        </>
      }
    >
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            <Table
              label={t("Files")}
              rows={items}
              keyOf={({ name }) => name}
              columns={columnsOf(root, path)}
              empty={
                contains ? undefined : t("Nothing here yet. Runs, saved snapshots and downloads fill these folders.")
              }
            />
            <Pager offset={offset} size={FILES_PER_PAGE} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
