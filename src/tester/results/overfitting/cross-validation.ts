// Bailey, Borwein, López de Prado and Zhu, "The Probability of Backtest Overfitting" (2017).
import { BLOCKS } from "../../history/row-index.ts";

const HALF = BLOCKS / 2;
const SUBSETS = 1 << HALF;

/** Over one subset of blocks, each trial's sum of returns and sum of their squares. */
interface Sums {
  plain: Float64Array;
  squares: Float64Array;
}

export interface CrossValidation {
  /** The share of splits whose winner ranks below the median in the other half. Landing on the median counts half. */
  pbo: number;
  /** The share of splits whose winner makes no profit in the other half. */
  probabilityOfLoss: number;
}

function sumsOf(returns: Float32Array, firstBlock: number, subset: number): Sums {
  const trials = returns.length / BLOCKS;
  const sums = { plain: new Float64Array(trials), squares: new Float64Array(trials) };
  for (let block = 0; block < HALF; block++) {
    if (!(subset & (1 << block))) continue;
    for (let trial = 0; trial < trials; trial++) {
      const value = returns[trial * BLOCKS + firstBlock + block] ?? 0;
      sums.plain[trial] = (sums.plain[trial] ?? 0) + value;
      sums.squares[trial] = (sums.squares[trial] ?? 0) + value * value;
    }
  }
  return sums;
}

/** Scores that rank as the Sharpe ratio does, without its square root. Answers the trial with the highest. */
function score(early: Sums, late: Sums, scores: Float64Array): number {
  let winner = 0;
  let highest = Number.NEGATIVE_INFINITY;
  for (let trial = 0; trial < scores.length; trial++) {
    const sum = (early.plain[trial] ?? 0) + (late.plain[trial] ?? 0);
    const value = (sum * Math.abs(sum)) / ((early.squares[trial] ?? 0) + (late.squares[trial] ?? 0) || 1);
    scores[trial] = value;
    if (value <= highest) continue;
    highest = value;
    winner = trial;
  }
  return winner;
}

function shareBelowMedian(scores: Float64Array, own: number): number {
  let lead = 0;
  for (let trial = 0; trial < scores.length; trial++) {
    const other = scores[trial] ?? 0;
    lead += Number(other < own) - Number(other > own);
  }
  return (1 - Math.sign(lead)) / 2;
}

function sizeOf(subset: number): number {
  return subset.toString(2).replaceAll("0", "").length;
}

/**
 * Tries each of the 12,870 ways to pick a winner on half the blocks and judge it on the rest. `returns` holds one trial's
 * blocks after another's. A half is a subset of the early blocks and one of the late, so its sums are two look-ups.
 */
export function crossValidate(returns: Float32Array): CrossValidation {
  const trials = returns.length / BLOCKS;
  const late = Array.from({ length: SUBSETS }, (_, subset) => sumsOf(returns, HALF, subset));
  const sizes = late.map((_, subset) => sizeOf(subset));
  const [one, other] = [new Float64Array(trials), new Float64Array(trials)];
  let splits = 0;
  let below = 0;
  let losses = 0;
  const judge = (scores: Float64Array, winner: number): void => {
    splits++;
    below += shareBelowMedian(scores, scores[winner] ?? 0);
    losses += Number((scores[winner] ?? 0) <= 0);
  };
  // Each pass serves a split and its mirror image, so the subsets without the first block need none of their own.
  for (let subset = 1; subset < SUBSETS; subset += 2) {
    const [early, earlyRest] = [sumsOf(returns, 0, subset), sumsOf(returns, 0, SUBSETS - 1 - subset)];
    late.forEach((lateSums, lateSubset) => {
      const lateRest = late[SUBSETS - 1 - lateSubset];
      if (!lateRest || (sizes[subset] ?? 0) + (sizes[lateSubset] ?? 0) !== HALF) return;
      const [winner, otherWinner] = [score(early, lateSums, one), score(earlyRest, lateRest, other)];
      judge(other, winner);
      judge(one, otherWinner);
    });
  }
  return { pbo: below / splits, probabilityOfLoss: losses / splits };
}
