import { requireFreeDisk } from "../platform/disk.ts";
import { AppError } from "../platform/errors.ts";
import { type Text, textOf } from "../platform/messages.ts";
import type { TesterContext } from "./context.ts";
import { type PlanCandles, warningsOf } from "./work/plan-candles.ts";
import type { ReportedRun, ReportTask, SharedPlan } from "./work/tasks.ts";

export type CodedRun = Omit<ReportedRun, "warnings"> & { warnings: Text[] };

export interface ReportOrder {
  shared: SharedPlan;
  markets: PlanCandles;
  number: number;
  formats: ReportTask["formats"];
  signal?: AbortSignal;
}

/** Has a thread simulate one of a plan's runs in full and write its reports into the plan's folder. */
export async function reportRun(context: TesterContext, order: ReportOrder): Promise<CodedRun> {
  const { number, formats, signal } = order;
  const { plan } = order.markets.runs;
  const markets = await order.markets.forRuns([number]);
  signal?.throwIfAborted();
  const { directory } = context.reportFolders.open(plan.reportFolder);
  requireFreeDisk(directory, context.env);
  const known = [...plan.warnings, ...warningsOf(markets)];
  const warnings = known.map(textOf);
  const task = { plan: order.shared, markets, number, directory, formats, warnings, nowMs: context.clock.now() };
  const outcome = await context.pool.run("report", task, signal);
  if (!("refused" in outcome)) {
    return {
      ...outcome,
      warnings: outcome.warnings.map((text) => known[warnings.indexOf(text)] ?? order.markets.coded(text)),
    };
  }
  signal?.throwIfAborted();
  throw new AppError(409, order.markets.coded(outcome.refused));
}
