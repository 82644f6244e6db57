import type { ReactElement } from "react";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { href, Link, useParameter } from "../../../router.tsx";
import { dateMinute, firstFew, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Card, TwoLines } from "../../../ui/layout.tsx";
import { GeneratedMark } from "../../../ui/marks.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { searchHref } from "../addresses.ts";
import { kindText, periodText } from "../labels.ts";
import { NoResults, ResultsPage } from "../results-page.tsx";
import { RunStatus } from "../run-status.tsx";
import { MinedRows } from "./mining.tsx";

type Search = Output<"tester_searches">[number];

function columns(): Column<Search>[] {
  return [
    {
      title: t("Name"),
      kind: "text",
      sortBy: ({ report_folder }) => report_folder,
      cell: ({ search_id, report_folder, kind, strategies, generated_prices }) => (
        <TwoLines under={`${kindText(kind)} · ${firstFew(strategies)} · ${search_id}`}>
          <Link className="name" to={searchHref(search_id, report_folder)}>
            {report_folder}
          </Link>{" "}
          <GeneratedMark when={generated_prices} />
        </TwoLines>
      ),
    },
    { title: t("Period"), kind: "text", wideOnly: true, sortBy: ({ start }) => start, cell: periodText },
    { title: t("Runs"), kind: "number", wideOnly: true, cell: ({ runs_total }) => whole(runs_total) },
    {
      title: t("State"),
      kind: "text",
      sortBy: ({ created_utc }) => created_utc,
      cell: ({ status, runs_failed, created_utc }) => (
        <TwoLines under={dateMinute(created_utc)}>
          <RunStatus status={status} failed={runs_failed} />
        </TwoLines>
      ),
    },
  ];
}

/** Every search, or with `folder` those of one folder. With `rows`, or where it has no search, its history file shows. */
export default function SearchesPage(): ReactElement {
  const [folder] = useParameter("folder");
  const [rows] = useParameter("rows");
  const isInFolder = ({ report_folder, kind }: Search): boolean =>
    folder === undefined ||
    folder === report_folder ||
    (kind === "walk_forward" && folder === `${report_folder}_WF_OOS`);

  function list(searches: Search[]): ReactElement {
    if (searches.length > 0 && !(folder && rows)) {
      return (
        <Card
          flush
          title={folder}
          actions={
            folder && (
              <Link className="button" to={href("/tester/results", { folder, rows: "all" })}>
                {t("All rows")}
              </Link>
            )
          }
        >
          <Table label={t("Searches")} rows={searches} columns={columns()} />
        </Card>
      );
    }
    if (folder === undefined) return <NoResults />;
    return <MinedRows place={{ report_folder: folder, search_id: undefined }} showsNames />;
  }

  return (
    <ResultsPage>
      <Loaded query={useQuery("tester_searches", {})}>{(searches) => list(searches.filter(isInFolder))}</Loaded>
    </ResultsPage>
  );
}
