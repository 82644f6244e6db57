import { DAY_MINUTES } from "../../../core/time.ts";
import { AppError } from "../../../platform/errors.ts";
import { type Text, textOf } from "../../../platform/messages.ts";
import { randomBelow, seededRandom } from "../../../platform/random.ts";
import { warningsOrNull } from "../../../settings/index.ts";
import { dateToMinute, readDateText } from "../../../settings/reading/dates.ts";
import { HISTORY_FILE } from "../../history/columns.ts";
import { idText } from "../../history/plan-records.ts";
import { BLOCKS } from "../../history/row-index.ts";
import { readRowRecords } from "../../history/row-records.ts";
import { testerText } from "../../messages.ts";
import type { Overfitting } from "../replies.ts";
import { HistoryTable, RUN_NUMBER } from "../table/history-table.ts";
import { orderBy, rankedPage } from "../table/ranking.ts";
import type { Rows } from "../table/rows.ts";
import { unminedRowWarnings } from "../table/unmined-rows.ts";
import { crossValidate } from "./cross-validation.ts";
import { momentsOf, probabilityAbove, sharpeByLuck, varianceByLuck } from "./deflated-sharpe.ts";
import { type TrialScope, trialsOf } from "./trials.ts";
import { judge } from "./verdict.ts";

/** Cross-validation costs 12,870 passes over its trials, so a larger search is sampled. */
const MAX_CROSS_VALIDATED = 6000;

/** Calls back with each of these rows' block returns, in one array that is reused. */
async function eachReturns(
  history: HistoryTable,
  rows: Rows,
  visit: (row: number, returns: Float32Array) => void,
): Promise<void> {
  const returns = new Float32Array(BLOCKS);
  let firstRow = 0;
  let next = 0;
  for await (const records of readRowRecords(history.directory)) {
    for (let row = rows[next]; row !== undefined && row < firstRow + records.count; row = rows[++next]) {
      // A run that ended early, by liquidation or for lack of candles, earned nothing afterwards.
      for (let block = 0; block < BLOCKS; block++) returns[block] = records.blockReturn(row - firstRow, block) || 0;
      visit(row, returns);
    }
    firstRow += records.count;
  }
}

/** Drawn by run number, so that neither the sample nor any tie depends on the order in which workers finished. */
function sampleOf(history: HistoryTable, trials: Rows): number[] {
  const runs = history.numbers(RUN_NUMBER);
  const lots = runs.map((run) => (trials.length > MAX_CROSS_VALIDATED ? randomBelow(seededRandom(run), 2 ** 32) : 0));
  return rankedPage(trials, orderBy(history, lots, true), 0, MAX_CROSS_VALIDATED);
}

/** A spreadsheet may have saved the dates in another spelling. */
function yearsOf(cells: Record<string, string>): number {
  const minuteOf = (column: string): number => {
    const date = readDateText(cells[column]);
    if ("value" in date) return dateToMinute(date.value);
    throw new AppError(409, `${HISTORY_FILE}: ${column} "${cells[column]}" ${textOf(date.problem)}`);
  };
  return (minuteOf("EndDate") - minuteOf("StartDate")) / DAY_MINUTES / 365;
}

/** Undefined when there are fewer than two trials. */
export async function assessHistory(history: HistoryTable, scope: TrialScope): Promise<Overfitting | undefined> {
  const { trials, ofOtherSearches, leftOut } = await trialsOf(history, scope);
  if (trials.length < 2) return undefined;

  const placeInSample = new Map(sampleOf(history, trials).map((row, place) => [row, place]));
  const sample = new Float32Array(placeInSample.size * BLOCKS);
  const runs = history.numbers(RUN_NUMBER);
  let best = { row: -1, moments: { ...momentsOf([]), sharpe: Number.NEGATIVE_INFINITY } };
  let sum = 0;
  let squares = 0;
  await eachReturns(history, trials, (row, returns) => {
    const moments = momentsOf(returns);
    sum += moments.sharpe;
    squares += moments.sharpe ** 2;
    const lead = moments.sharpe - best.moments.sharpe || (runs[best.row] ?? 0) - (runs[row] ?? 0);
    if (lead > 0) best = { row, moments };
    const place = placeInSample.get(row);
    if (place !== undefined) sample.set(returns, place * BLOCKS);
  });

  // Spread beyond what chance can cause is a real difference, such as settings that fees eat, and must not raise the bar.
  const variance = Math.max(0, squares - sum ** 2 / trials.length) / (trials.length - 1);
  const byLuck = sharpeByLuck(trials.length, Math.min(variance, varianceByLuck(BLOCKS)));
  const deflatedSharpe = probabilityAbove(best.moments, byLuck);
  const { pbo, probabilityOfLoss } = crossValidate(sample);
  const cells = history.row(best.row);
  const annualised = (sharpe: number): number => Number((sharpe * Math.sqrt(BLOCKS / yearsOf(cells))).toFixed(4));

  const warnings: Text[] = [];
  if (placeInSample.size < trials.length) {
    warnings.push(testerText.pbo_sampled({ sample: placeInSample.size, trials: trials.length }));
  }
  if (leftOut > 0) {
    warnings.push(
      testerText.trials_left_out({ start: cells.StartDate ?? "", end: cells.EndDate ?? "", rows: leftOut }),
    );
  }
  if (ofOtherSearches > 0) warnings.push(testerText.other_trials({ rows: ofOtherSearches }));
  return {
    trials: trials.length,
    deflated_sharpe: deflatedSharpe,
    pbo,
    probability_of_loss: probabilityOfLoss,
    ...judge({ trials: trials.length, sharpe: best.moments.sharpe, deflatedSharpe, pbo, probabilityOfLoss }),
    best: {
      RunTag: cells.RunTag ?? "",
      search_id: idText((await history.plans())[best.row]),
      sharpe: annualised(best.moments.sharpe),
      sharpe_by_luck: annualised(byLuck),
    },
    pbo_trials: placeInSample.size,
    warnings: warnings.length > 0 ? warnings : null,
  };
}

/** One search, or without an id all that the folder tried on the days of its newest search. */
export function assessFolder({
  directory,
  search_id,
}: {
  directory: string;
  search_id: string | undefined;
}): Promise<Overfitting> {
  return HistoryTable.use(directory, async (history) => {
    const assessment = await assessHistory(history, { search_id, isAlone: search_id !== undefined });
    if (!assessment) throw new AppError(400, testerText.too_few_trials());
    const unmined = await unminedRowWarnings(history, search_id);
    return { ...assessment, warnings: warningsOrNull([...unmined, ...(assessment.warnings ?? [])]) };
  });
}
