import { describe, expect, test } from "vitest";
import { formatMinute } from "../../src/core/time.ts";
import { simulate, simulateInDetail } from "../../src/sim/simulate.ts";
import { caseNames, readCase } from "../support/cases.ts";

describe.skipIf(caseNames.length === 0)("the shared cases", () => {
  test("are all found", () => expect(caseNames.length).toBeGreaterThanOrEqual(40));

  test.each(caseNames)("%s", (name) => {
    const { run, expect: expected } = readCase(name);
    const detail = simulateInDetail(run);
    const trades = detail.trades.map((t) => [
      run.bots[t.bot].symbol,
      t.side,
      formatMinute(t.open),
      formatMinute(t.close),
    ]);
    expect(trades).toEqual(expected.trades.map((trade) => trade.slice(0, 4)));
    const worstGap = Math.max(0, ...detail.trades.map((trade, i) => Math.abs(trade.netPnl - expected.trades[i][4])));
    expect(worstGap).toBeLessThan(0.0001);
    for (const stats of [detail.stats, simulate(run)]) {
      for (const [key, value] of Object.entries(expected.stats))
        expect(Math.abs(stats[key] - value), key).toBeLessThan(0.0001);
    }
  });
});
