import { describe, expect, test } from "vitest";
import { parseTimeFrame } from "../../src/core/time.ts";
import { simulate as simulateRun } from "../../src/sim/simulate.ts";
import { CODES, randomRun } from "../sim/random-runs.ts";
import { caseNames, readCase } from "../support/cases.ts";
import { liveTrades, testerTrades } from "./support/replay.ts";

/** Every minute passes through the whole engine, so the suite plays each case's start. BURROW_WHOLE_CASES=1 plays all. */
const MOST_DECISIONS = process.env.BURROW_WHOLE_CASES ? Number.POSITIVE_INFINITY : 400;

function shortened(run) {
  const perMinute = run.bots.reduce((sum, bot) => sum + 1 / parseTimeFrame(bot.settings.basic.time_frame).minutes, 0);
  const firstMinute = Math.max(
    run.start,
    ...run.bots.map((bot) => bot.market.minutes.first + run.rules.WarmupDays * 1440),
  );
  return { ...run, end: Math.min(run.end, firstMinute + Math.ceil(MOST_DECISIONS / perMinute)) };
}

/** Without what the engine is not played here: the pass that fires close_by_margin, and candles that end. */
function tradable(run) {
  const end = Math.min(run.end, ...run.bots.map(({ market }) => market.minutes.first + market.minutes.close.length));
  const account = { ...run.rules.account, close_by_margin: { enabled: false, profit_balance: 0, loss_balance: 0 } };
  return { ...run, end, rules: { ...run.rules, account } };
}

/** Answers how many trades were compared. */
async function compare(run) {
  const expected = testerTrades(run);
  expect(await liveTrades(run)).toEqual(
    expected.map((trade) => ({ ...trade, netPnl: expect.closeTo(trade.netPnl, 4) })),
  );
  return expected.length;
}

describe.skipIf(caseNames.length === 0)("the live engine on paper makes the tester's trades", () => {
  let compared = 0;
  test.each(caseNames)("%s", async (name) => {
    compared += await compare(shortened(readCase(name).run));
  });
  test("and there were many to compare", () => expect(compared).toBeGreaterThan(800));
});

describe("on random settings too", () => {
  test.each(CODES)("%s", async (code) => {
    let compared = 0;
    for (let seed = 1; seed <= Number(process.env.BURROW_LIVE_SEEDS ?? 4); seed++) {
      const run = tradable(shortened(randomRun(seed, code)));
      if (run.end > run.start && !simulateRun(run).liquidated) compared += await compare(run);
    }
    expect(compared).toBeGreaterThan(0);
  });
});
