import { type ReactElement, useMemo } from "react";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { LineChart } from "../../../charts/line-chart.tsx";
import { href, Link, useAddress } from "../../../router.tsx";
import { firstFew, signedPercent } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Card, Page, TwoLines } from "../../../ui/layout.tsx";
import { Badge, GeneratedMark, Signed } from "../../../ui/marks.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { Gone } from "../gone.tsx";
import { periodText, shortTag } from "../labels.ts";
import { METRICS } from "../metrics.ts";
import { NextStepsMenu } from "../next-steps.tsx";

type Run = Output<"tester_report_summaries">[number] & { label: string };

function nameOf({ name, name_comment, run_tag, symbols }: Run["summary"]): string {
  return name ?? `${name_comment} ${run_tag.endsWith("_of_001") ? firstFew(symbols) : shortTag(run_tag)}`;
}

function columns(): Column<Run>[] {
  const names = ["TotalPnLPercent", "MaxDrawdownPercent", "ProfitFactor", "WinRate", "TotalTrades"] as const;
  return [
    {
      title: t("Report"),
      kind: "text",
      cell: ({ report, label, summary }) => (
        <TwoLines under={`${firstFew(summary.symbols)} · ${periodText(summary)}`}>
          <Link className="name" to={href("/tester/results/report", { path: report })}>
            {label}
          </Link>{" "}
          {summary.liquidated && <Badge tone="danger">{t("Liquidation")}</Badge>}
        </TwoLines>
      ),
    },
    ...names.flatMap((name): Column<Run>[] => {
      const metric = METRICS[name];
      if (!metric) return [];
      const valueFor = (run: Run): number | null => run.summary.metrics[name];
      const cell = (run: Run): ReactElement | string =>
        metric.neutral === 0 ? <Signed value={valueFor(run)} format={metric.format} /> : metric.format(valueFor(run));
      return [
        {
          title: t(metric.label),
          kind: "number",
          wideOnly: names.indexOf(name) > 1,
          sortBy: (run) => valueFor(run) ?? 0,
          cell,
        },
      ];
    }),
    {
      title: t("Actions"),
      kind: "tools",
      cell: ({ label, summary: { search_id, run_tag } }) =>
        search_id && <NextStepsMenu row={{ search_id, run_tag }} subject={label} />,
    },
  ];
}

function Comparison({ summaries }: { summaries: Output<"tester_report_summaries"> }): ReactElement {
  const runs = useMemo(
    () =>
      summaries.map((one, index) => ({
        ...one,
        label: `${index + 1}. ${nameOf(one.summary)}`,
      })),
    [summaries],
  );
  const lines = useMemo(
    () =>
      runs.map(({ label, summary: { equity_t, equity_v } }) => ({
        label,
        times: equity_t,
        values: equity_v.map((value) => (value / (equity_v[0] || 1) - 1) * 100),
      })),
    [runs],
  );
  return (
    <>
      <Card
        title={t("Return since the start")}
        actions={<GeneratedMark when={runs.some(({ summary }) => summary.generated_prices)} />}
      >
        <LineChart label={t("Return since the start")} lines={lines} format={signedPercent} height={340} />
      </Card>
      <Card flush>
        <Table label={t("Runs")} rows={runs} columns={columns()} />
      </Card>
    </>
  );
}

export default function ComparePage(): ReactElement {
  const query = useQuery("tester_report_summaries", { reports: useAddress().searchParams.getAll("report") });
  if (query.error?.status === 404) return <Gone />;
  return (
    <Page title={t("Runs compared")} back={["/tester/results", t("Results")]}>
      <Loaded query={query}>{(summaries) => <Comparison summaries={summaries} />}</Loaded>
    </Page>
  );
}
