import { verdictText } from "./messages.ts";
import { type Verdict, withMissing } from "./verdict.ts";

/** PnL is in percent, and times are minutes since the epoch. */
export interface WindowOutcome {
  trainStart: number;
  testStart: number;
  testEnd: number;
  trainPnl: number;
  testPnl: number;
}

export interface ForwardFigures {
  /** The test windows, compounded. */
  total: number;
  profitable: number;
  /** PnL per minute in the tests as a percentage of that in training. Null when training made no profit. */
  efficiency: number | null;
}

const LEAST_WINDOWS = 4;
const LEAST_PROFITABLE_SHARE = 2 / 3;
const LEAST_EFFICIENCY = 50;

export function forwardFigures(windows: readonly WindowOutcome[]): ForwardFigures {
  const sum = (of: (window: WindowOutcome) => number): number => windows.reduce((total, one) => total + of(one), 0);
  const testing = sum((one) => one.testPnl) / sum((one) => one.testEnd - one.testStart);
  const training = sum((one) => one.trainPnl) / sum((one) => one.testStart - one.trainStart);
  return {
    total: (windows.reduce((growth, { testPnl }) => growth * (1 + testPnl / 100), 1) - 1) * 100,
    profitable: sum((one) => Number(one.testPnl > 0)),
    efficiency: training > 0 ? (testing / training) * 100 : null,
  };
}

/** `planned` also counts the windows that gave no result. */
export function judgeWalkForward(windows: readonly WindowOutcome[], planned: number): Verdict {
  if (windows.length === 0) return withMissing(undefined, planned, planned);
  const { total, profitable, efficiency } = forwardFigures(windows);
  const objection = [
    total <= 0 && verdictText.forward_loses(),
    windows.length < LEAST_WINDOWS && verdictText.forward_too_few(),
    profitable < windows.length * LEAST_PROFITABLE_SHARE && verdictText.forward_uneven(),
    efficiency !== null && efficiency < LEAST_EFFICIENCY && verdictText.forward_fades(),
  ].find((one) => one !== false);
  const reasons = [verdictText.forward_windows({ total, lost: windows.length - profitable, windows: windows.length })];
  if (total > 0 && efficiency !== null) reasons.push(verdictText.forward_kept({ percent: Math.floor(efficiency) }));
  const verdict = { passed: !objection, headline: objection ?? verdictText.forward_holds(), reasons };
  return withMissing(verdict, planned - windows.length, planned);
}
