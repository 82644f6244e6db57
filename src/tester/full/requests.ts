import { isDeepStrictEqual } from "node:util";
import { pacer } from "../../data/pace.ts";
import { AppError } from "../../platform/errors.ts";
import { toFileName } from "../../platform/files.ts";
import { within } from "../../settings/context.ts";
import { settingsFileNames } from "../../settings/files/name-index.ts";
import { minedPairs, type TesterConfig, warningsOrNull } from "../../settings/index.ts";
import { merge } from "../../settings/reading/json.ts";
import { MAX_SETTINGS_PER_CALL } from "../limits.ts";
import { marketKey } from "../plan/pairs.ts";
import { namesOf, type Plan } from "../plan/plan.ts";
import { makePlan, shortened } from "../plan/planner.ts";
import { configsByPeriod, type RunRequest, resolveRequest } from "../plan/request.ts";
import { readSnapshot, readSnapshotFile, type Snapshot } from "../snapshots.ts";
import type { StartView } from "../views.ts";
import { PlanMarkets } from "../work/plan-markets.ts";
import type { Workshop } from "../workshop.ts";

/** Full runs that have been checked and could be submitted. */
export interface Proposal {
  plans: Plan[];
  start: StartView;
  byPeriod: boolean;
}

export interface SnapshotRequest {
  path: string;
  root?: "report" | "runs";
  /** An edited copy, laid over the file: what it leaves out stays, and a list replaces the file's. */
  snapshot?: Record<string, unknown>;
}

/** Leaves the dates whole when the folder's name is cut to what a file system takes. */
const MAX_BYTES_BEFORE_DATES = 130;

function startOf(plans: readonly Plan[], source: Pick<StartView, "folder" | "applied" | "excluded">): StartView {
  const { folder, applied, excluded } = source;
  const warnings = warningsOrNull(shortened(plans.flatMap((plan) => plan.warnings)));
  return { folder, strategies: namesOf(plans[0]?.settings ?? []), applied, excluded, warnings };
}

function namedByPeriod(config: TesterConfig): TesterConfig {
  const [start, end] = [config.StartDate, config.EndDate].map((date) => date.replace("T00:00:00", ""));
  const name = toFileName(config.name_comment, MAX_BYTES_BEFORE_DATES);
  return { ...config, name_comment: `${name}_${start}_${end}` };
}

export async function proposeRequest(
  kind: "mining" | "stress",
  request: RunRequest,
  workshop: Workshop,
): Promise<Proposal> {
  const resolved = resolveRequest(request, workshop);
  const byPeriod = Boolean(request.periods?.length);
  const configs = configsByPeriod(resolved.config, request.periods);
  if (configs.length * resolved.settings.length > MAX_SETTINGS_PER_CALL) {
    throw new AppError(400, `Settings times periods may be at most ${MAX_SETTINGS_PER_CALL}. Split the request`);
  }
  const plans: Plan[] = [];
  const pace = pacer();
  for (const config of configs) {
    plans.push(makePlan(kind, { ...resolved, config: byPeriod ? namedByPeriod(config) : config }, workshop));
    await pace();
  }
  return { plans, start: startOf(plans, resolved), byPeriod };
}

export async function proposeSnapshot(request: SnapshotRequest, workshop: Workshop): Promise<Proposal> {
  const { folder, clock } = workshop;
  const file = readSnapshotFile(request.root === "runs" ? folder.runs : folder.reports, request.path);
  const snapshot = within(request.path, () => readSnapshot(merge(file, request.snapshot), clock.now()));
  const plan = within(request.path, () => makePlan(snapshot.extras?.kind ?? "mining", snapshot, workshop));
  const plans = [{ ...plan, warnings: [...(await changedCandles(plan, snapshot, workshop)), ...plan.warnings] }];
  return { plans, start: startOf(plans, { folder: null, applied: [], excluded: [] }), byPeriod: false };
}

/** What `burrow test` runs: the top settings folder, or with `use_runs` each snapshot in `tester/runs`. */
export async function proposeFromFiles(workshop: Workshop): Promise<Plan[]> {
  if (!workshop.settings.testerConfig.get().use_runs)
    return (await proposeRequest("mining", { folder: "" }, workshop)).plans;
  const { runs } = workshop.folder;
  const files = settingsFileNames(runs).sort();
  if (files.length === 0)
    throw new AppError(400, `use_runs is on, but ${runs} has no snapshot. Add one, or turn it off`);
  const plans: Plan[] = [];
  for (const path of files) plans.push(...(await proposeSnapshot({ path, root: "runs" }, workshop)).plans);
  return plans;
}

async function changedCandles(plan: Plan, { extras }: Snapshot, workshop: Workshop): Promise<string[]> {
  // Other dates are an edit, and their candles differ as a matter of course.
  if (!extras || !isDeepStrictEqual(extras.span, plan.span)) return [];
  const markets = new PlanMarkets(plan, workshop.marketData, { update: false });
  const warnings: string[] = [];
  for (const pair of minedPairs(plan.grid, plan.settings)) {
    const key = marketKey(pair, plan.config.use_real_funding);
    if (key in extras.candles && (await markets.hashOf(pair)) !== extras.candles[key]) {
      warnings.push(`The candles of ${key} have changed since this snapshot, so the results may differ`);
    }
  }
  return warnings;
}
