import type { Message } from "../../../platform/messages.ts";
import { chancePercent } from "../../../reports/drawing/format.ts";
import { verdictText } from "../../../reports/verdicts/messages.ts";

export interface Evidence {
  trials: number;
  /** Of the best trial. */
  sharpe: number;
  deflatedSharpe: number;
  pbo: number;
  probabilityOfLoss: number;
}

const CONFIDENCE = 0.95;
const COIN_TOSS = 0.5;

export function judge(evidence: Evidence): { passed: boolean; verdict: Message } {
  const { trials, sharpe, deflatedSharpe: deflated, pbo, probabilityOfLoss: loss } = evidence;
  const values = { trials, deflated: chancePercent(deflated), pbo: chancePercent(pbo), loss: chancePercent(loss) };
  if (sharpe <= 0) return { passed: false, verdict: verdictText.search_no_edge(values) };
  if (deflated < CONFIDENCE) return { passed: false, verdict: verdictText.search_luck(values) };
  if (pbo <= COIN_TOSS) return { passed: true, verdict: verdictText.search_stands_out(values) };
  // Where nearly every trial has the same edge their order is noise, and that is no reason to distrust the edge.
  if (loss <= 1 - CONFIDENCE) return { passed: true, verdict: verdictText.search_shared_edge(values) };
  return { passed: false, verdict: verdictText.search_bad_picks(values) };
}
