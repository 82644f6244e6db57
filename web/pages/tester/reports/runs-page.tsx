import { type ReactElement, type ReactNode, useState } from "react";
import { ActionButton } from "../../../actions/buttons.tsx";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { href, Link, useParameter } from "../../../router.tsx";
import { dateMinute, firstFew, percent, signedPercent, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { word } from "../../../text/word.ts";
import { Card, TwoLines } from "../../../ui/layout.tsx";
import { GeneratedMark, Signed } from "../../../ui/marks.tsx";
import { Loaded, Warnings } from "../../../ui/states.tsx";
import { Table } from "../../../ui/table.tsx";
import { batchHref, rowOfRun } from "../addresses.ts";
import { CompareButton } from "../compare-button.tsx";
import { GoneCard } from "../gone.tsx";
import { periodText } from "../labels.ts";
import { NextStepsMenu } from "../next-steps.tsx";
import { NoResults, ResultsPage } from "../results-page.tsx";
import { RunStatus } from "../run-status.tsx";
import { stopRun } from "../stop.ts";
import { Verdict } from "../verdict.tsx";

interface Run {
  id: string;
  name: string;
  period: string;
  isGenerated: boolean | undefined;
  /** Its figures are remembered, but its files are gone. */
  isDeleted?: boolean;
  note: ReactNode;
  report: string | null;
  pnl: number | undefined;
  drawdown: number | undefined;
  trades: number | undefined;
}

function Runs({
  title,
  about,
  runs,
  children,
}: {
  title: string;
  about: string;
  runs: Run[];
  children?: ReactNode;
}): ReactElement {
  const [ticked, setTicked] = useState<string[]>([]);
  const reports = runs.filter(({ id, report }) => report && ticked.includes(id)).map(({ report }) => report);
  return (
    <Card
      flush
      title={title}
      about={about}
      actions={
        <>
          {children}
          <CompareButton count={reports.length} reports={() => reports} />
        </>
      }
    >
      <Table
        label={title}
        rows={runs}
        keyOf={({ id }) => id}
        selection={[ticked, setTicked]}
        columns={[
          {
            title: t("Report"),
            kind: "text",
            cell: ({ id, name, period, isGenerated, isDeleted }) => (
              <TwoLines under={period}>
                {isDeleted ? (
                  name
                ) : (
                  <Link className="name" to={href("/tester/results/report", { run: id })}>
                    {name}
                  </Link>
                )}{" "}
                <GeneratedMark when={isGenerated} />
              </TwoLines>
            ),
          },
          { title: t("State"), kind: "text", wideOnly: true, cell: ({ note }) => note },
          {
            title: t("PnL, %"),
            kind: "number",
            sortBy: ({ pnl }) => pnl ?? 0,
            cell: ({ pnl }) => <Signed value={pnl} format={signedPercent} />,
          },
          {
            title: t("Drawdown"),
            kind: "number",
            sortBy: ({ drawdown }) => drawdown ?? 0,
            cell: ({ drawdown }) => percent(drawdown),
          },
          {
            title: t("Trades"),
            kind: "number",
            wideOnly: true,
            sortBy: ({ trades }) => trades ?? 0,
            cell: ({ trades }) => whole(trades),
          },
          {
            title: t("Actions"),
            kind: "tools",
            cell: ({ id, name, pnl, isDeleted }) =>
              pnl !== undefined && !isDeleted && <NextStepsMenu row={rowOfRun(id)} subject={name} />,
          },
        ]}
      />
    </Card>
  );
}

function runOfBatch(run: Output<"tester_wait_batch">["runs"][number]): Run {
  const { name, status, key, summary } = run;
  const report = run.report_json_path ?? run.report_path;
  const isDeleted = status === "Completed" && (report ?? run.snapshot_path) === null;
  return {
    id: run.run_id,
    isGenerated: summary?.generated_prices,
    isDeleted,
    name: name ?? periodText(run),
    period: name === null ? "" : periodText(run),
    note: summary?.liquidated ? (
      <b className="loss">{t("Liquidation")}</b>
    ) : (
      <TwoLines under={status === "Failed" && word(run.message)}>
        <RunStatus status={isDeleted ? "Removed" : status} />
      </TwoLines>
    ),
    report,
    pnl: key?.pnl_percent,
    drawdown: key?.max_drawdown_percent,
    trades: key?.trades,
  };
}

function Batch({ batch_id }: { batch_id: string }): ReactElement {
  const query = useQuery("tester_wait_batch", { batch_id });
  if (query.error?.status === 404) return <GoneCard />;
  return (
    <Loaded query={query}>
      {({ runs, total, warnings, verdict }) => (
        <>
          {verdict && <Verdict verdict={verdict} />}
          <Warnings lines={warnings} />
          <Runs
            title={t("Variants")}
            about={t("{range} of {total}", {
              range: runs.filter(({ status }) => status === "Completed").length,
              total,
            })}
            runs={runs.map(runOfBatch)}
          >
            {runs.some(({ status }) => status === "Running" || status === "Queued") && (
              <ActionButton action={stopRun({ batch_id })} />
            )}
          </Runs>
        </>
      )}
    </Loaded>
  );
}

function Latest(): ReactElement {
  return (
    <Loaded query={useQuery("tester_wizard_results", {})}>
      {(results) =>
        results.length === 0 ? (
          <NoResults />
        ) : (
          <Runs
            title={t("Single runs")}
            about={t("The latest run of each set of settings")}
            runs={results.map(
              ({
                runId,
                name,
                strategies,
                period,
                timestamp,
                stats,
                generated_prices,
                report_path,
                report_json_path,
              }) => ({
                id: runId,
                isGenerated: generated_prices,
                name: [name, firstFew(strategies)].filter(Boolean).join(" · "),
                period: periodText({ start: period.split(" ")[0] ?? "", end: period.split(" ").at(-1) ?? "" }),
                note: (
                  <TwoLines under={dateMinute(timestamp)}>
                    {stats.liquidated ? <b className="loss">{t("Liquidation")}</b> : <RunStatus status="Completed" />}
                  </TwoLines>
                ),
                report: report_json_path ?? report_path,
                pnl: stats.TotalPnLPercent,
                drawdown: stats.MaxDrawdownPercent,
                trades: stats.TotalTrades,
              }),
            )}
          />
        )
      }
    </Loaded>
  );
}

function Batches(): ReactElement | null {
  const { data: batches = [] } = useQuery("tester_batches", {});
  if (batches.length === 0) return null;
  return (
    <Card flush title={t("Variants")}>
      <Table
        label={t("Variants")}
        rows={batches}
        columns={[
          {
            title: t("Name"),
            kind: "text",
            cell: ({ batch_id, names }) => (
              <Link className="name" to={batchHref(batch_id)}>
                {firstFew(names)}
              </Link>
            ),
          },
          { title: t("Runs"), kind: "number", cell: ({ total }) => whole(total) },
          {
            title: t("State"),
            kind: "text",
            cell: ({ status, failed, started_utc }) => (
              <TwoLines under={dateMinute(started_utc)}>
                <RunStatus status={status} failed={failed} />
              </TwoLines>
            ),
          },
        ]}
      />
    </Card>
  );
}

export default function RunsPage(): ReactElement {
  const [batch] = useParameter("batch");
  return (
    <ResultsPage>
      {batch ? (
        <Batch key={batch} batch_id={batch} />
      ) : (
        <>
          <Batches />
          <Latest />
        </>
      )}
    </ResultsPage>
  );
}
