import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { simulateInDetail } from "../../src/sim/simulate.ts";
import { KEYED, keyedRun } from "../sim/keyed-runs.ts";
import { dice } from "../sim/random-runs.ts";
import { liveFills } from "./support/replay.ts";

const MORE_SEEDS = Array.from({ length: Number(process.env.BURROW_LIVE_SEEDS ?? 0) }, (_, index) => 23 + index);
/** In 4 a market order waits for a limit's fill. 22 has a warm-up of more bars than a bot without a state keeps. */
const SEEDS = [1, 2, 4, 22, ...MORE_SEEDS];
const MINUTES = 300;

const line = (minute, key, size, price) => `${minute} ${key} to ${size} at ${price.toPrecision(10)}`;

/** The tester records a reversal as two fills. */
function testerFills(run) {
  const isHalf = (fill, next) =>
    fill.action === "closed" &&
    next?.minute === fill.minute &&
    next.slot === fill.slot &&
    next.quantity * fill.quantity > 0;
  return simulateInDetail(run)
    .fills.filter((fill, at, all) => fill.slot !== "end" && !isHalf(fill, all[at + 1]))
    .map(({ minute, slot, positionAfter, price }) => line(minute - run.start, slot, positionAfter, price));
}

test.each(KEYED.flatMap((strategy) => [0, 0.1].map((restarts) => ({ strategy, restarts }))))(
  "$strategy.code gets the tester's fills on paper, with a restart in $restarts of the minutes",
  async ({ strategy, restarts }) => {
    let compared = 0;
    for (const seed of SEEDS) {
      // An exit by time is checked at any decision, and a restart is one.
      const whole = keyedRun(seed, strategy, { withOptions: restarts === 0 && seed % 2 === 0 });
      if (!whole) continue;
      const run = { ...whole, end: whole.start + MINUTES };
      const { chance } = dice(seed);
      const [fills] = await liveFills(run, () => chance(restarts));
      const onPaper = fills.map(({ timeMs, slot, cause, sizeAfter, price }) =>
        line(Math.floor(timeMs / MINUTE_MS) - run.start, slot ?? cause, sizeAfter, price),
      );
      expect.soft(onPaper, `seed ${seed}`).toEqual(testerFills(run));
      compared += fills.length;
    }
    expect(compared).toBeGreaterThan(60);
  },
);
