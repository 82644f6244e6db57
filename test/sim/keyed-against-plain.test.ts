import { expect, test } from "vitest";
import { botBarsOf } from "../../src/sim/bot-bars.ts";
import { replayInStages } from "../../src/sim/replay/replay.ts";
import { simulateInDetail } from "../../src/sim/simulate.ts";
import { KEYED, keyedRun } from "./keyed-runs.ts";
import { plainKeyedFills } from "./plain/keyed.ts";

const SEEDS = Number(process.env.BURROW_KEYED_SEEDS ?? 60);

test.each(KEYED)("$code gets the fills of a plain minute-by-minute reference", (strategy) => {
  const keys = new Set();
  let compared = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const run = keyedRun(seed, strategy);
    if (!run) continue;
    const { tick_size, qty_step } = run.bots[0].market.instrument;
    const line = (minute, key, steps, ticks, maker) =>
      `${minute - run.start} ${key} ${steps}@${(ticks + 1e-7).toFixed(3)} ${maker ? "maker" : "taker"}`;
    const fills = simulateInDetail(run).fills.filter(({ slot }) => slot !== "end");
    expect(
      fills.map((fill) =>
        line(fill.minute, fill.slot, Math.round(fill.quantity / qty_step), fill.price / tick_size, fill.maker),
      ),
      `seed ${seed}`,
    ).toEqual(
      plainKeyedFills(run, strategy, run.barMinutes).map(({ minute, key, steps, price, maker }) =>
        line(minute, key, steps, price, maker),
      ),
    );
    compared += fills.length;
    for (const { slot } of fills) keys.add(slot);
  }
  expect(compared).toBeGreaterThan(5000);
  expect([...keys]).toEqual(expect.arrayContaining(["stop_loss", "liquidation", "_close", "_exit"]));
});

test.each(KEYED)("$code gets the same fills in the replay that a comparison uses", (strategy) => {
  let compared = 0;
  for (let seed = 1; seed <= SEEDS / 4; seed++) {
    const run = keyedRun(seed, strategy);
    if (!run) continue;
    const { start, end, rules, bots } = run;
    const [{ market, settings }] = bots;
    const { bars } = botBarsOf(run, bots[0]).indicators;
    const [{ fills }] = replayInStages({
      ...{ start, end, rules, market, alerts: [], wallets: new Float64Array(market.minutes.close.length).fill(1e9) },
      events: [
        { kind: "settings", settings, bars, minute: start, late: false },
        { kind: "permission", cause: "pause", permission: "all", withdraws: false, minute: start, late: false },
      ],
    });
    const tested = simulateInDetail(run).fills;
    // The tester records a reversal as two fills.
    const turnover = (all) => {
      const sums = {};
      for (const { minute, slot, quantity, price } of all.filter(({ slot }) => slot !== "end"))
        sums[`${minute} ${slot}`] = (sums[`${minute} ${slot}`] ?? 0) + quantity * price;
      return Object.entries(sums).map(([name, sum]) => `${name} ${(sum + 1e-7).toFixed(3)}`);
    };
    expect(turnover(fills), `seed ${seed}`).toEqual(turnover(tested));
    compared += fills.length;
  }
  expect(compared).toBeGreaterThan(1000);
});
