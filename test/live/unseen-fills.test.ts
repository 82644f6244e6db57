import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { book, scene } from "./support/scene.ts";
import { ACCOUNT } from "./support/world.ts";

// Random seeds seldom hide an entry's fill and restart burrow too. This tries every place for both in one story.

/** Part of an entry and its rest, a second entry, part of the exit and its rest, and the next position's entry. */
const STORY = [[98, 0.4], [98], [96], [102, 1], [102], [100], [98], [99]];
const DOWNTIMES = STORY.flatMap((_, from) => [0, 1, 2, STORY.length].map((steps) => [from, from + steps]));

describe.each([
  ["events come", {}],
  ["events are lost", { lostEvent: 1 }],
  ["events come late and twice", { lateEvent: 1, repeatedEvent: 1 }],
])("%s", (_, weather) => {
  test.each(["no read", "fills", "positions"])("%s down: no restart buys an entry twice", async (endpoint) => {
    for (const [killAt, startAt] of DOWNTIMES) {
      const world = await scene({ seed: killAt });
      const { engine } = world;
      Object.assign(world.weather, weather);
      world.outages.set(endpoint, "refuses");
      for (const [step, [price, volume]] of STORY.entries()) {
        engine.trade("AUSDT", price, volume);
        if (step === killAt) world.kill();
        if (step === startAt) await world.start();
        await world.pass(20_000);
      }
      world.kill();
      await world.start();
      await world.pass(MINUTE_MS);
      world.outages.clear();
      await world.pass(3 * MINUTE_MS);

      const when = `down from step ${killAt} to ${startAt}`;
      const { size } = engine.pair("AUSDT");
      const { exit = "0@", stop_loss = "0@" } = book(world);
      expect(world.violations, when).toEqual([]);
      expect([exit, stop_loss].map(Number.parseFloat), when).toEqual([size, size]);
      expect(world.fleet.fills([ACCOUNT], {}).total, when).toBe(engine.fills.length);
      world.kill();
    }
  });
});
