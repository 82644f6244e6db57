import { groupBy } from "../../../platform/lists.ts";
import { judgeStress } from "../../../reports/verdicts/stress.ts";
import type { RunPlan } from "../../plan/plan.ts";
import { scenarioOfRun } from "../../plan/stages.ts";
import type { NamedRow, SearchHeading, SearchView } from "../../views.ts";
import { figuresOf, recordIn, rowsOfPlan, strategiesOf } from "./rows.ts";

export type PeriodPlace = SearchHeading["periods"][number] & { report_folder: string | null };

/** Every scenario in every period. The periods' plans differ only in their dates, so one stands for those that left nothing. */
export async function stressSets(reports: string, plan: RunPlan, periods: PeriodPlace[]): Promise<SearchView["sets"]> {
  const all: { strategies: string; row: NamedRow }[] = [];
  for (const { search_id, start, end, report_folder } of periods) {
    const own = report_folder === null ? undefined : recordIn(reports, report_folder, search_id)?.plan;
    const cells = own && (await rowsOfPlan(reports, own, () => true)).cells;
    plan.groups.forEach((group, index) => {
      const name = scenarioOfRun(plan.config, index + 1);
      const row = { name, search_id, start, end, ...figuresOf(cells?.get(index + 1)) };
      all.push({ strategies: strategiesOf(plan, group), row });
    });
  }
  return [...groupBy(all, ({ strategies }) => strategies)].map(([strategies, members]) => {
    const rows = members.map(({ row }) => row);
    const outcomes = [...groupBy(rows, ({ search_id }) => search_id).values()].map((period) =>
      period.map(({ name, figures }) => ({ name, pnlPercent: figures?.pnl_percent ?? null })),
    );
    return { strategies, verdict: judgeStress(outcomes), rows };
  });
}
