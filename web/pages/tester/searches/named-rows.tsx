import type { ReactElement } from "react";
import { shortNames } from "../../../../src/reports/drawing/format.ts";
import { bars } from "../../../../src/reports/drawing/parts.ts";
import type { Output } from "../../../api/types.ts";
import { Drawing } from "../../../charts/drawing.tsx";
import { Link } from "../../../router.tsx";
import { money, percent, signedPercent, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { word } from "../../../text/word.ts";
import { Card } from "../../../ui/layout.tsx";
import { Badge, Signed } from "../../../ui/marks.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { rowHref } from "../addresses.ts";
import { periodText, valueText } from "../labels.ts";
import { NextStepsMenu } from "../next-steps.tsx";

export type NamedRow = Output<"tester_search">["sets"][number]["rows"][number];

interface RowsProps {
  title: string;
  about?: string;
  rows: NamedRow[];
  nameTitle: string;
  nameOf(row: NamedRow): string;
  /** They stand between the name and the results. */
  columns?: Column<NamedRow>[];
}

function NamedRows({ title, about, rows, nameTitle, nameOf, columns = [] }: RowsProps): ReactElement {
  const results = rows.flatMap((row) => (row.figures ? { label: nameOf(row), value: row.figures.pnl_percent } : []));
  const name = (row: NamedRow): ReactElement | string =>
    row.run_tag ? (
      <Link className="name" to={rowHref({ ...row, run_tag: row.run_tag })}>
        {nameOf(row)}
      </Link>
    ) : (
      nameOf(row)
    );
  return (
    <Card flush title={title} about={about}>
      {results.length > 0 && (
        <div className="card-body">
          <Drawing markup={bars(results, signedPercent)} />
        </div>
      )}
      <Table
        label={title}
        rows={rows}
        columns={[
          { title: nameTitle, kind: "text", cell: name },
          ...columns,
          {
            title: t("PnL, %"),
            kind: "number",
            cell: ({ figures }) =>
              figures ? (
                <Signed value={figures.pnl_percent} format={signedPercent} />
              ) : (
                <Badge tone="warning">{t("No result")}</Badge>
              ),
          },
          {
            title: t("Drawdown"),
            kind: "number",
            wideOnly: true,
            cell: ({ figures }) => percent(figures?.max_drawdown_percent),
          },
          { title: t("Trades"), kind: "number", wideOnly: true, cell: ({ figures }) => whole(figures?.trades) },
          { title: t("Fees"), kind: "number", wideOnly: true, cell: ({ figures }) => money(figures?.fees) },
          {
            title: t("Actions"),
            kind: "tools",
            cell: (row) =>
              row.run_tag && (
                <NextStepsMenu row={{ search_id: row.search_id, run_tag: row.run_tag }} subject={nameOf(row)} />
              ),
          },
        ]}
      />
    </Card>
  );
}

/** A stress run's scenarios, a card for each period. */
export function Scenarios({ rows }: { rows: NamedRow[] }): ReactElement[] {
  const periods = new Map(rows.map((row) => [row.search_id, periodText(row)]));
  return [...periods].map(([id, title]) => (
    <NamedRows
      key={id}
      title={title}
      rows={rows.filter(({ search_id }) => search_id === id)}
      nameTitle={t("Scenario")}
      nameOf={({ name }) => word(name)}
    />
  ));
}

/** A walk-forward's test windows. Its training rows are not shown, since they are the days that were searched. */
export function Windows({ rows, parameters }: { rows: NamedRow[]; parameters: string[] }): ReactElement {
  const shorts = shortNames(parameters);
  return (
    <NamedRows
      title={t("Test windows")}
      about={t("Each window trades what was best in the days before it, on prices that it had not seen.")}
      rows={rows}
      nameTitle={t("Window")}
      nameOf={periodText}
      columns={[
        ...parameters.map((name, at) => ({
          title: shorts[at] ?? name,
          wideOnly: true,
          cell: (row: NamedRow) => valueText(row.parameters?.[name]),
        })),
        {
          title: t("In training"),
          kind: "number",
          wideOnly: true,
          cell: (row) => signedPercent(row.training_pnl_percent),
        },
      ]}
    />
  );
}
