import { exchangeOf } from "../../settings/index.ts";
import { type SearchHeading, utcOf } from "../views.ts";
import { namesOf, type RunPlan, totalRunsOf } from "./plan.ts";

const MAX_NAMES = 20;

/** What a list says of a search. */
export function headingOf(plan: RunPlan): SearchHeading {
  const { id, kind, reportFolder, config } = plan;
  const periods = plan.periods ?? [{ id, reportFolder, start: config.StartDate, end: config.EndDate }];
  return {
    search_id: id,
    kind: kind === "stress" || kind === "mining" ? kind : "walk_forward",
    report_folder: reportFolder,
    created_utc: utcOf(plan.createdMs),
    start: config.StartDate,
    end: config.EndDate,
    strategies: namesOf(plan.settings.slice(0, MAX_NAMES)),
    parameters: plan.grid.axes.map(({ name }) => name),
    runs_total: totalRunsOf(plan),
    generated_prices: plan.settings.some((one) => exchangeOf(one) === "synthetic"),
    periods: periods.map(({ id, start, end }) => ({ search_id: id, start, end })),
  };
}
