import { type ReactElement, useState } from "react";
import { ActionButton, ActionMenu } from "../../../actions/buttons.tsx";
import { moveToAccount } from "../../../actions/strategies.ts";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { useStrategyCodes } from "../../../editor/strategy-codes.ts";
import { href, Link } from "../../../router.tsx";
import { t } from "../../../text/language.ts";
import { Icon } from "../../../ui/icon.tsx";
import { pairOf, SearchInput } from "../../../ui/inputs.tsx";
import { Card, Page, TwoLines } from "../../../ui/layout.tsx";
import { Badge, GeneratedMark } from "../../../ui/marks.tsx";
import { Loaded, Warnings } from "../../../ui/states.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { FolderSelect, type SettingsFolder, useSettingsFolder } from "../folder-choice.tsx";
import { copySetting, copyToFolder, deleteSetting, deleteSettings, folderActions, newSetting } from "./actions.ts";

type Setting = Extract<Output<"list_tester_settings">[number], { strategy: string; symbols: string[] }>;

const isShortForm = (setting: Output<"list_tester_settings">[number]): setting is Setting =>
  typeof setting.exchange === "string";

export default function SettingsPage(): ReactElement {
  const folder = useSettingsFolder();
  const { path } = folder;
  const exchanges = useQuery("tester_exchanges", {}).data ?? [];
  const codes = useStrategyCodes();
  // A new setting starts on its neighbours' exchange, whose candles are at hand.
  const neighbours = useQuery("list_tester_settings", path === undefined ? undefined : { folder: path }).data;
  const usual = neighbours?.find(isShortForm)?.exchange;
  return (
    <Page
      title={t("Test settings")}
      about={t("Strategies to try on past candles. They never trade by themselves.")}
      actions={
        path !== undefined && (
          <>
            <FolderSelect folder={folder} />
            <ActionButton
              kind="primary"
              disabled={codes.length === 0}
              action={newSetting(path, exchanges, codes, usual)}
            />
            <ActionMenu actions={folderActions(path, folder.isDefault)} />
          </>
        )
      }
    >
      {path !== undefined && <Settings key={path} path={path} folders={folder.choices} />}
    </Page>
  );
}

function Settings({ path, folders }: { path: string; folders: SettingsFolder["choices"] }): ReactElement {
  const query = useQuery("list_tester_settings", { folder: path });
  const checked = useQuery("check_tester_settings", { folder: path }).data?.settings ?? [];
  const balances = useQuery("get_balances", {}).data;
  const [search, setSearch] = useState("");
  const [ticked, setTicked] = useState<string[]>([]);
  const all = query.data?.filter(isShortForm) ?? [];
  const rows = all.filter((one) =>
    [one.name, one.strategy, one.owner, one.symbols, one.tags].join(" ").toLowerCase().includes(search.toLowerCase()),
  );
  const names = rows.map(({ name }) => name).filter((name) => ticked.includes(name));
  const others = folders.filter((folder) => pairOf(folder)[0] !== path);

  const columns: Column<Setting>[] = [
    {
      title: t("Name"),
      kind: "text",
      sortBy: ({ name }) => name,
      cell: ({ name, strategy, time_frame }) => (
        <TwoLines under={`${strategy} · ${time_frame}`}>
          <Link className="name" to={href("/tester/settings/edit", { folder: path, name })}>
            {name}
          </Link>{" "}
          {checked.some((one) => one.name === name) && <Badge tone="warning">{t("Has warnings")}</Badge>}
        </TwoLines>
      ),
    },
    { title: t("Pairs"), kind: "text", sortBy: ({ symbol }) => symbol, cell: ({ symbols }) => symbols.join(", ") },
    {
      title: t("Exchange"),
      wideOnly: true,
      cell: ({ exchange }) => (
        <>
          {exchange} <GeneratedMark when={exchange === "synthetic"} />
        </>
      ),
    },
    {
      title: t("Tags and owner"),
      kind: "text",
      wideOnly: true,
      cell: ({ tags, owner }) => <TwoLines under={owner}>{tags.join(", ")}</TwoLines>,
    },
    {
      title: t("Actions"),
      kind: "tools",
      cell: ({ name }) => (
        <ActionMenu
          kind="quiet"
          subject={name}
          actions={[
            moveToAccount({ names: [name], folder: path }, balances),
            copySetting(path, name),
            deleteSetting(path, name),
          ]}
        />
      ),
    },
  ];

  return (
    <>
      <Warnings lines={checked.filter(({ strategy }) => strategy === null).flatMap(({ warnings }) => warnings)} />
      <Card
        flush
        title={path || t("Top folder")}
        about={
          names.length > 0
            ? t("Selected: {count}", { count: names.length })
            : t("Settings: {count}", { count: all.length })
        }
        actions={
          all.length > 0 && (
            <>
              <SearchInput label={t("Filter")} value={search} onChange={setSearch} />
              {names.length > 0 && (
                <>
                  {others.length > 0 && <ActionButton action={copyToFolder(path, names, others)} />}
                  <ActionButton action={deleteSettings(path, names)} />
                </>
              )}
              <Link className="button" to={href("/tester/run", { folder: path, setting: names })}>
                <Icon name="play" />
                {names.length > 0 ? t("Test the selected") : t("Test all")}
              </Link>
            </>
          )
        }
      >
        <Loaded query={query}>
          {() => (
            <Table
              label={t("Test settings")}
              rows={rows}
              columns={columns}
              keyOf={({ name }) => name}
              selection={[ticked, setTicked]}
              empty={all.length === 0 ? t("This folder has no settings. Make one, or import files.") : undefined}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
