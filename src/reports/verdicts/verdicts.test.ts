import { expect, test } from "vitest";
import { judgeBatch } from "./batch.ts";
import { judgeStress } from "./stress.ts";
import { judgeWalkForward } from "./walk-forward.ts";

const summed = ({ passed, headline }) => [passed, headline.code];

test.each([
  [
    [
      [5, 1],
      [4, 2],
    ],
    true,
    "stress_survives",
  ],
  [
    [
      [5, 1],
      [4, 0],
    ],
    false,
    "stress_fragile",
  ],
  [
    [
      [5, 1],
      [-4, -6],
    ],
    false,
    "stress_no_profit",
  ],
  [
    [
      [5, 1],
      [null, null],
    ],
    false,
    "verdict_incomplete",
  ],
  [
    [
      [5, -1],
      [null, null],
    ],
    false,
    "stress_fragile",
  ],
])("stress with PnLs of %j", (periods, ...expected) => {
  const outcomes = periods.map((pnls) => pnls.map((pnlPercent, at) => ({ name: `scenario ${at}`, pnlPercent })));
  expect(summed(judgeStress(outcomes))).toEqual(expected);
});

// Training is three times as long as a test, and makes 3%.
test.each([
  [[1, 1, 1, -0.5], 4, true, "forward_holds"],
  [[3, 3, 3, 3, 3, -1, -1, -1, -1], 9, false, "forward_uneven"],
  [[0.4, 0.4, 0.4, 0.4], 4, false, "forward_fades"],
  [[50, 1, 1, -40], 4, false, "forward_loses"],
  [[1, 1, 1], 3, false, "forward_too_few"],
  [[1, 1, 1, 1], 5, false, "verdict_incomplete"],
])("a walk-forward with tests of %j, of %i planned", (pnls, planned, ...expected) => {
  const windows = pnls.map((testPnl) => ({ trainStart: 0, testStart: 30, testEnd: 40, trainPnl: 3, testPnl }));
  expect(summed(judgeWalkForward(windows, planned))).toEqual(expected);
});

test.each([
  [{ A: { may: 1, june: 2 }, B: { may: 4, june: 1 } }, true, "B did best"],
  [{ A: { may: 1, june: 2 }, B: { may: 9, june: -1 } }, false, "B did best"],
  [{ A: { may: -1 }, B: { may: -2 } }, false, "No variant makes a profit"],
  [{ A: { may: 1 }, B: { may: 1 } }, true, "No variant is ahead"],
  [{ A: { may: 1, june: 2 }, B: { may: 9, june: null } }, false, "No verdict: a part did not run"],
  [{ A: { may: 1 }, B: { june: 2 } }, false, "The variants ran on different days, so they are not ranked"],
])("a batch of %j", (variants, ...expected) => {
  const outcomes = Object.entries(variants).map(([name, pnls]) => ({ name, pnls: new Map(Object.entries(pnls)) }));
  const { passed, headline } = judgeBatch(outcomes);
  expect([passed, headline.text]).toEqual(expected);
});
