import { requireFreeDisk } from "../../platform/disk.ts";
import { AppError } from "../../platform/errors.ts";
import type { Workshop } from "../workshop.ts";
import { type PlanMarkets, warningsOf } from "./plan-markets.ts";
import type { ReportedRun, ReportTask, SharedPlan } from "./tasks.ts";

export interface ReportOrder {
  shared: SharedPlan;
  markets: PlanMarkets;
  number: number;
  formats: ReportTask["formats"];
  signal?: AbortSignal;
}

/** Has a thread simulate one of a plan's runs in full and write its reports into the plan's folder. */
export async function reportRun(workshop: Workshop, order: ReportOrder): Promise<ReportedRun> {
  const { number, formats, signal } = order;
  const { plan } = order.markets.runs;
  const markets = await order.markets.forRuns([number]);
  signal?.throwIfAborted();
  const { directory } = workshop.reportFolders.open(plan.reportFolder);
  requireFreeDisk(directory, workshop.env);
  const warnings = [...plan.warnings, ...warningsOf(markets)];
  const task = { plan: order.shared, markets, number, directory, formats, warnings, nowMs: workshop.clock.now() };
  const outcome = await workshop.pool.run("report", task, signal);
  if (!("refused" in outcome)) return outcome;
  signal?.throwIfAborted();
  throw new AppError(409, outcome.refused);
}
