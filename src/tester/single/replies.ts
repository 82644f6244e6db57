import { PAGE_CHARACTERS } from "../../platform/lines.ts";
import type { BatchView, SingleRunView, WizardResultView } from "../views.ts";
import type { StoredBatch } from "./run-store.ts";

export interface BatchPage {
  compact?: boolean;
  offset?: number;
  limit?: number;
  /** A longer reply turns compact, and then shorter, by itself. */
  fitsAgent: boolean;
}

type BatchRun = BatchView["runs"][number];

function compactRun(run: SingleRunView): BatchRun {
  const { name, start, end, run_id, status, message, report_path, report_json_path, snapshot_path, excluded } = run;
  const key = run.summary && {
    pnl: run.summary.pnl,
    pnl_percent: run.summary.pnl_percent,
    max_drawdown_percent: run.summary.max_drawdown_percent,
    max_drawdown_worst_percent: run.summary.max_drawdown_worst_percent,
    trades: run.summary.trades,
    volume: run.summary.volume,
    fees: run.summary.fees,
    profit_factor: run.summary.profit_factor,
  };
  return { name, start, end, run_id, status, message, key, report_path, report_json_path, snapshot_path, excluded };
}

function wholeRun(run: SingleRunView): BatchRun {
  return { ...compactRun(run), summary: run.summary, stats: run.stats, warnings: run.warnings, applied: run.applied };
}

/** At least one, so that paging always moves on. */
function asManyAsFit(runs: BatchRun[]): BatchRun[] {
  let characters = 0;
  return runs.filter((run, index) => {
    characters += JSON.stringify(run).length;
    return index === 0 || characters <= PAGE_CHARACTERS;
  });
}

function statusOf(runs: readonly SingleRunView[]): BatchView["status"] {
  const some = (status: SingleRunView["status"]): boolean => runs.some((run) => run.status === status);
  if (some("Running") || some("Queued")) return runs.every((run) => run.status === "Queued") ? "Queued" : "Running";
  if (some("Cancelled")) return "Cancelled";
  return some("Completed") ? "Completed" : "Failed";
}

export function batchReply(batch: StoredBatch & { runs: SingleRunView[] }, page: BatchPage): BatchView {
  const { offset = 0, limit = batch.total } = page;
  const asked = batch.runs.slice(offset, offset + limit);
  const whole = asked.map(wholeRun);
  const compact = page.compact === true || (page.fitsAgent && JSON.stringify(whole).length > PAGE_CHARACTERS);
  const shaped = compact ? asked.map(compactRun) : whole;
  const runs = page.fitsAgent ? asManyAsFit(shaped) : shaped;
  return {
    batch_id: batch.batch_id,
    status: statusOf(batch.runs),
    done: batch.runs.filter((run) => run.finished_utc !== null).length,
    total: batch.total,
    failed: batch.runs.filter((run) => run.status === "Failed").length,
    parallel: batch.parallel,
    started_utc: batch.started_utc,
    compact,
    offset,
    returned: runs.length,
    has_more: offset + runs.length < batch.total,
    warnings: batch.warnings,
    runs,
  };
}

export function wizardResults(runs: readonly SingleRunView[]): WizardResultView[] {
  return runs.flatMap((run) => {
    const { stats, started_utc, finished_utc, report_path } = run;
    if (!stats || !started_utc || !finished_utc) return [];
    const elapsedMs = Math.max(Date.parse(finished_utc) - Date.parse(started_utc), 0);
    return {
      runId: run.run_id,
      batch_id: run.batch_id,
      timestamp: finished_utc,
      strategies: run.strategies,
      stats,
      generated_prices: run.summary?.generated_prices ?? false,
      chartUrl: report_path && `/tester-report/${report_path.split("/").map(encodeURIComponent).join("/")}`,
      report_path,
      report_json_path: run.report_json_path,
      period: `${run.start} to ${run.end}`,
      elapsed: new Date(elapsedMs).toISOString().slice(11, 23),
    };
  });
}
