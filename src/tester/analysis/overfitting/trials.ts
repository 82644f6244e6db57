import { idText, readRecord } from "../../history/plan-records.ts";
import { parseRunTag } from "../../plan/plan.ts";
import { type HistoryTable, RUN_NUMBER } from "../table/history-table.ts";
import { type Rows, rowsWhere, sweepsIn } from "../table/rows.ts";

export interface TrialScope {
  /** Whose period is judged. Default: the newest search's. */
  search_id: string | undefined;
  /** Counts only that search's rows. Otherwise every row over its period was a try at the same prices. */
  isAlone: boolean;
}

export interface Trials {
  trials: Rows;
  /** Tries on the same days that a search judged alone does not count. */
  ofOtherSearches: number;
  /** Rows in scope that are of other periods, repeats, or another program's. */
  leftOut: number;
}

/** Equal for two plans that give the same rows. Undefined when the plan's record is gone. */
function workOf(history: HistoryTable, plan: number, row: number): string | undefined {
  const count = parseRunTag(history.row(row).RunTag ?? "")?.count ?? 0;
  const record = readRecord(history.directory, { id: idText(plan) ?? "", count });
  if (!record) return undefined;
  const { settings, config, grid, groups } = record.plan;
  const { name_comment, comment, report, report_optimizer, max_parallel_runs, UpdateData, ...rules } = config;
  return JSON.stringify([settings, rules, grid, groups, Object.entries(record.candles).sort()]);
}

/** The plans whose rows only repeat those of another. Of each such set, the one with the most rows is the original. */
function repeatsAmong(history: HistoryTable, plans: Uint32Array, rows: Rows, kept: number): Set<number> {
  const seen = new Map<number, { row: number; rows: number }>();
  let last: { row: number; rows: number } | undefined;
  for (const row of rows) {
    const plan = plans[row] ?? 0;
    if (!last || plans[last.row] !== plan) last = seen.get(plan) ?? { row, rows: 0 };
    if (last.rows++ === 0) seen.set(plan, last);
  }
  const works = new Set<string>();
  const repeats = new Set<number>();
  if (seen.size < 2) return repeats;
  const ordered = [...seen].sort(([a, one], [b, other]) => other.rows - one.rows || +(b === kept) - +(a === kept));
  for (const [plan, { row }] of ordered) {
    const work = workOf(history, plan, row);
    if (work === undefined) continue;
    if (works.has(work)) repeats.add(plan);
    works.add(work);
  }
  return repeats;
}

export async function trialsOf(history: HistoryTable, { search_id, isAlone }: TrialScope): Promise<Trials> {
  const [plans, isOwn] = [await history.plans(), await history.inSearch(search_id)];
  history.load([RUN_NUMBER], ["StartDate", "EndDate"]);
  const [starts, ends] = [history.texts("StartDate").codes, history.texts("EndDate").codes];
  const search = search_id === undefined ? sweepsIn(plans).at(-1) : undefined;
  const newest = plans.findLastIndex((plan, row) => isOwn(row) && (search ? plan === search : plan !== 0));
  const sameDays = rowsWhere(
    plans.length,
    (row) => plans[row] !== 0 && starts[row] === starts[newest] && ends[row] === ends[newest],
  );
  const repeats = repeatsAmong(history, plans, sameDays, plans[newest] ?? 0);
  const distinct = repeats.size === 0 ? sameDays : sameDays.filter((row) => !repeats.has(plans[row] ?? 0));
  if (!isAlone) return { trials: distinct, ofOtherSearches: 0, leftOut: history.rowCount - distinct.length };
  const trials = sameDays.filter(isOwn);
  const leftOut = rowsWhere(plans.length, isOwn).length - trials.length;
  return { trials, ofOtherSearches: distinct.length - trials.length, leftOut };
}
