import { type ReactElement, useState } from "react";
import { call } from "../../../api/client.ts";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { Link } from "../../../app/router.tsx";
import { shortParameter, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Select } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Signed } from "../../../ui/marks.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Pager, Table } from "../../../ui/table.tsx";
import { CompareButton } from "../reports/compare-button.tsx";
import { formatOf, METRICS } from "./metrics.ts";
import { rowHref, type Scope } from "./scope.ts";

type Row = NonNullable<Output<"tester_mining_top">["rows"]>[number];

const ROWS_PER_PAGE = 20;
const GROUPS_PER_PAGE = 10;

/** The server ranks and pages, so the browser holds one page whatever the size of the sweep. */
export function TopRows({ scope, onRank }: { scope: Scope; onRank(metric: string): void }): ReactElement {
  const { report_folder, metric } = scope;
  const [offset, setOffset] = useState(0);
  const [order, setOrder] = useState<"asc" | "desc">();
  const [ticked, setTicked] = useState<string[]>([]);
  const query = useQuery("tester_mining_top", { ...scope, offset, order, top: ROWS_PER_PAGE }, { keep: true });
  const isAscending = order ? order === "asc" : query.data?.lower_is_better;
  const parameters = query.data?.parameters ?? [];

  function flip(): void {
    setOrder(isAscending ? "desc" : "asc");
    setOffset(0);
  }

  // A folder that was mined twice has each tag twice.
  const keyOf = (row: Row): string => `${row.RunTag} #${row.rank}`;
  const [known] = useState(() => new Map<string, Row>());
  for (const row of query.data?.rows ?? []) known.set(keyOf(row), row);

  async function reportOf({ report_path, RunTag }: Row): Promise<string | null> {
    return report_path ?? (await call("tester_row_report", { report_folder, run_tag: RunTag })).report_path;
  }

  const columns: Column<Row>[] = [
    { title: "#", wideOnly: true, cell: (row) => <span className="muted">{whole(row.rank)}</span> },
    {
      title: t("Report"),
      cell: (row) => (
        <Link to={rowHref(report_folder, row.RunTag, row.report_path)}>
          {row.RunTag.replace(/_of_\d+$/, "") || t("Report")}
        </Link>
      ),
    },
    ...parameters.map((name) => ({
      title: shortParameter(name, parameters),
      cell: (row: Row) => String(row[name] ?? ""),
    })),
    ...Object.entries(METRICS).map(
      ([name, { label, format, neutral }]): Column<Row> => ({
        title: t(label),
        kind: "number",
        wideOnly: name !== metric,
        sorted:
          name === metric
            ? { direction: isAscending ? "ascending" : "descending", onClick: flip }
            : { direction: undefined, onClick: () => onRank(name) },
        cell({ [name]: cell }) {
          const value = typeof cell === "number" ? cell : null;
          return neutral === 0 ? <Signed value={value} format={format} /> : format(value);
        },
      }),
    ),
  ];

  return (
    <Card
      flush
      title={t("Rows")}
      about={
        query.data && t("{range} of {total}", { range: whole(query.data.matched), total: whole(query.data.total) })
      }
      actions={
        <CompareButton
          count={ticked.length}
          reports={() => Promise.all(ticked.flatMap((key) => known.get(key) ?? []).map(reportOf))}
        />
      }
    >
      <Loaded query={query}>
        {({ rows = [], matched }) => (
          <>
            <Table label={t("Rows")} rows={rows} columns={columns} keyOf={keyOf} selection={[ticked, setTicked]} />
            <Pager offset={offset} size={ROWS_PER_PAGE} total={matched} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Groups({ scope, parameters }: { scope: Scope; parameters: string[] }): ReactElement {
  const [group_by, setGroupBy] = useState(parameters[0] ?? "");
  const query = useQuery("tester_mining_top", { ...scope, group_by, top: GROUPS_PER_PAGE }, { keep: true });
  const format = formatOf(scope.metric);
  const choices = [
    ...parameters.map((name) => [name, shortParameter(name, parameters)] as const),
    ["Strategies", t("Strategies")] as const,
  ];
  return (
    <Card
      flush
      title={t("Best values of one parameter")}
      about={t("Ranked by the median, which luck moves less than the best.")}
      actions={<Select aria-label={t("Parameter")} value={group_by} choices={choices} onChange={setGroupBy} />}
    >
      <Loaded query={query}>
        {({ groups = [] }) => (
          <Table
            label={t("Best values of one parameter")}
            rows={groups}
            columns={[
              { title: t("Value"), kind: "text", cell: ({ value }) => String(value) },
              { title: t("Runs"), kind: "number", cell: ({ count }) => whole(count) },
              { title: t("Median"), kind: "number", cell: ({ median }) => format(median) },
              {
                title: t("Best"),
                kind: "number",
                cell: ({ best, RunTag }) => <Link to={rowHref(scope.report_folder, RunTag)}>{format(best)}</Link>,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
