import { type ReactElement, type ReactNode, useState } from "react";
import { shortNames } from "../../../../src/reports/drawing/format.ts";
import { call } from "../../../api/client.ts";
import { useQuery } from "../../../api/queries.ts";
import { mayCall } from "../../../api/session.ts";
import type { Output } from "../../../api/types.ts";
import { Link } from "../../../router.tsx";
import { whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Select } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Signed } from "../../../ui/marks.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Pager, Table } from "../../../ui/table.tsx";
import { CompareButton } from "../compare-button.tsx";
import { shortTag, valueText } from "../labels.ts";
import { formatOf, METRICS } from "../metrics.ts";
import { NextStepsMenu } from "../next-steps.tsx";
import { hrefIn, type Scope } from "./scope.ts";

type Row = NonNullable<Output<"tester_mining_top">["rows"]>[number];

const ROWS_PER_PAGE = 20;
const GROUPS_PER_PAGE = 10;

interface TopRowsProps {
  scope: Scope;
  /** The rows are not all of the same settings. */
  showsNames: boolean;
  onRank(metric: string): void;
}

function RowLink({ to, children }: { to: string | undefined; children: string }): ReactNode {
  return to ? <Link to={to}>{children}</Link> : children;
}

/** The server ranks and pages, so the browser holds one page whatever the size of the sweep. */
export function TopRows({ scope, showsNames, onRank }: TopRowsProps): ReactElement {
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

  const keyOf = (row: Row): string => (scope.search_id ? row.RunTag : `${row.RunTag} #${row.rank}`);
  const [known] = useState(() => new Map<string, Row>());
  for (const row of query.data?.rows ?? []) known.set(keyOf(row), row);
  const chosen = ticked.flatMap((key) => known.get(key) ?? []);
  const canCompare = chosen.every((row) => row.report_path ?? (row.search_id && mayCall("tester_row_report")));

  async function reportOf({ report_path, search_id, RunTag }: Row): Promise<string | null> {
    const row = { report_folder, search_id: search_id ?? undefined, run_tag: RunTag };
    return report_path ?? (await call("tester_row_report", row)).report_path;
  }

  const shorts = shortNames(parameters);
  const columns: Column<Row>[] = [
    { title: "#", wideOnly: true, cell: (row) => <span className="muted">{whole(row.rank)}</span> },
    {
      title: t("Report"),
      cell: (row) => <RowLink to={hrefIn(scope, row)}>{row.name ?? shortTag(row.RunTag)}</RowLink>,
    },
    ...(showsNames ? [{ title: t("Test settings"), cell: (row: Row) => valueText(row.Strategies) }] : []),
    ...(scope.search_id
      ? []
      : [{ title: t("Period"), cell: (row: Row) => `${row.StartDate} – ${row.EndDate}`.replaceAll(" 00:00:00", "") }]),
    ...parameters.map((name, at) => ({ title: shorts[at] ?? name, cell: (row: Row) => valueText(row[name]) })),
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
    {
      title: t("Actions"),
      kind: "tools",
      cell: ({ search_id, RunTag }) =>
        search_id && <NextStepsMenu row={{ search_id, run_tag: RunTag }} subject={shortTag(RunTag)} />,
    },
  ];

  return (
    <Card
      flush
      title={t("Rows")}
      about={
        query.data && t("{range} of {total}", { range: whole(query.data.matched), total: whole(query.data.total) })
      }
      actions={
        <CompareButton count={ticked.length} disabled={!canCompare} reports={() => Promise.all(chosen.map(reportOf))} />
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
    ...shortNames(parameters).map((short, at) => [parameters[at] ?? short, short] as const),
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
              { title: t("Value"), kind: "text", cell: ({ value }) => valueText(value) },
              { title: t("Runs"), kind: "number", cell: ({ count }) => whole(count) },
              { title: t("Median"), kind: "number", cell: ({ median }) => format(median) },
              {
                title: t("Best"),
                kind: "number",
                cell: (group) => <RowLink to={hrefIn(scope, group)}>{format(group.best)}</RowLink>,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
