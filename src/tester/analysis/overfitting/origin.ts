import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { StrategySettings } from "../../../settings/index.ts";
import { valueAt } from "../../../settings/paths.ts";
import { HISTORY_FILE, PLANS_FOLDER } from "../../history/columns.ts";
import type { PlanRecord } from "../../history/report-folder.ts";
import type { RunPlan } from "../../plan/plan.ts";
import { HistoryTable } from "../table/history-table.ts";
import { assessHistory } from "./assess.ts";

export interface OriginQuery {
  /** The root of the report folders. */
  reports: string;
  settings: StrategySettings;
  /** The folder whose row it is, when the caller knows. */
  folder: string | undefined;
}

const MAX_SEARCHES_READ = 200;

const namesIn = (directory: string): string[] =>
  statSync(directory, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(directory) : [];

/** Whether the search tried this strategy, on this pair, with these values of what it varied. Names do not matter. */
function tried(plan: RunPlan, settings: StrategySettings): boolean {
  return plan.settings.some((base, index) => {
    const varied = plan.grid.axes.flatMap(({ targets, values }) =>
      targets.filter((target) => target.settings === index).map(({ path }) => ({ path, values })),
    );
    const agrees = (key: "strategy" | "symbol"): boolean =>
      base.basic[key] === settings.basic[key] || varied.some(({ path }) => path.join(".") === `basic.${key}`);
    const onGrid = varied.every(({ path, values }) => values.some((value) => value === valueAt(settings, path)));
    return varied.length > 0 && onGrid && agrees("strategy") && agrees("symbol");
  });
}

function newestSearchOf({ reports, settings, folder }: OriginQuery): { folder: string; planId?: string } | undefined {
  const searches = (folder === undefined ? namesIn(reports) : [folder])
    .filter((name) => existsSync(join(reports, name, HISTORY_FILE)))
    .flatMap((name) =>
      namesIn(join(reports, name, PLANS_FOLDER))
        .filter((file) => /_of_(?!1\.)\d+\.json$/.test(file))
        .map((file) => join(reports, name, PLANS_FOLDER, file))
        .map((path) => ({ name, path, modifiedMs: statSync(path).mtimeMs })),
    )
    .sort((a, b) => b.modifiedMs - a.modifiedMs);
  for (const { name, path } of searches.slice(0, MAX_SEARCHES_READ)) {
    const { plan }: PlanRecord = JSON.parse(readFileSync(path, "utf8"));
    if (plan.v === 1 && plan.kind !== "walk_forward_test" && tried(plan, settings))
      return { folder: name, planId: plan.id };
  }
  return folder === undefined ? undefined : { folder };
}

/** What to tell someone who is about to trade these settings: nothing, unless they come from a search that failed. */
export async function warnOfOrigin(query: OriginQuery): Promise<string[]> {
  const search = newestSearchOf(query);
  if (!search) return [];
  const check = await HistoryTable.use(join(query.reports, search.folder), (history) =>
    assessHistory(history, search.planId),
  );
  if (!check || check.passed) return [];
  return [
    `These settings come from the search in "${search.folder}", which failed the overfitting check. ${check.verdict}`,
  ];
}
