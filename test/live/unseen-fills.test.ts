import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { restingOrders, scene } from "./support/scene.ts";
import { ACCOUNT } from "./support/world.ts";

// Random seeds seldom hide a fill and restart burrow too. This hides each stretch of a story's prices in each way.

const STORIES = [
  ["the position closes and a smaller one opens", [[98], [96], [102], [94], [100]]],
  ["an entry fills between two parts of the exit", [[98, 0.4], [98], [102, 0.25], [96], [102, 0.75], [100]]],
];
const stretchesOf = (story: unknown[]) =>
  story.flatMap((_, from) => story.slice(from).map((_, length) => [from, from + length]));

describe.each(STORIES)("%s", (_, story) => {
  describe.each(["dead", "deaf", "deaf, and cut off once it hears again"])("burrow is %s", (how) => {
    test.each(["nothing", "fills", "positions"])("then %s cannot be read: no entry is bought twice", async (down) => {
      for (const [from, to] of stretchesOf(story)) {
        const world = await scene();
        const { engine, weather } = world;
        for (const [step, [price, volume]] of story.entries()) {
          if (step === from && how === "dead") world.kill();
          weather.lostEvent = step >= from && step <= to ? 1 : 0;
          if (step === to + 1 && how.includes("cut off")) weather.bannedUntilMs = world.clock.now() + 1_500;
          engine.trade("AUSDT", price, volume);
          await world.pass(1_000);
          if (step !== (how === "dead" ? to : to + 1)) continue;
          world.kill();
          world.outages.set(down, "refuses");
          await world.start();
        }
        weather.lostEvent = 0;
        await world.pass(2 * MINUTE_MS);
        world.outages.clear();
        await world.pass(2 * MINUTE_MS);

        const when = `from step ${from} to ${to}`;
        const { size } = engine.pair("AUSDT");
        const { exit = "0@", stop_loss = "0@" } = restingOrders(world);
        expect(world.violations, when).toEqual([]);
        expect([exit, stop_loss].map(Number.parseFloat), when).toEqual([size, size]);
        expect(world.fleet.fills([ACCOUNT], {}).total, when).toBe(engine.fills.length);
        world.kill();
      }
    });
  });
});
