import { chance, grouped } from "../../../reports/drawing/format.ts";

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

export function judge(evidence: Evidence): { passed: boolean; verdict: string } {
  const { trials, sharpe, deflatedSharpe, pbo, probabilityOfLoss } = evidence;
  const best = `the best of ${grouped(trials)} trials`;
  const luck = `The chance that it is more than luck is ${chance(deflatedSharpe)}`;
  const ranking = `A winner picked on half the period falls below the median in the other half ${chance(pbo)} of the time`;
  const failed = (reason: string): ReturnType<typeof judge> => ({ passed: false, verdict: `Overfitted: ${reason}` });
  const passed = (reason: string): ReturnType<typeof judge> => ({ passed: true, verdict: `Passed: ${reason}` });

  if (sharpe <= 0) return failed(`even ${best} makes no profit, so there is no edge to trade. Try another idea.`);
  if (deflatedSharpe < CONFIDENCE) {
    return failed(
      `${best} cannot be told from luck. ${luck}, and ${chance(CONFIDENCE)} is needed. ${ranking}. ` +
        "Test on a longer or a later period before you trade it. Narrowing the grid around the winner proves nothing.",
    );
  }
  if (pbo <= COIN_TOSS) {
    return passed(`${best} stands out. ${luck}. ${ranking}. Confirm it on a later period and with a stress run.`);
  }
  // Where nearly every trial has the same edge their order is noise, and that is no reason to distrust the edge.
  if (probabilityOfLoss <= 1 - CONFIDENCE) {
    return passed(
      `${best} has an edge, but no more than its rivals. ${luck}. ${ranking}, though it still profits there. ` +
        "Choose from the middle of a plateau rather than the top row.",
    );
  }
  return failed(
    `${best} looks good, but picking winners does not work here. ${ranking}, and makes no profit there ` +
      `${chance(probabilityOfLoss)} of the time. Test on a longer period before you trade it.`,
  );
}
