import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { intercepting, noticesLike, restingOrders, scene, trade } from "./support/scene.ts";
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

test("an exit that fills during a read, while the list of positions is wrongly empty, counts once", async () => {
  let duringRead: (() => void) | undefined;
  const openOrders = async (real, symbol) => {
    const happen = symbol && duringRead;
    if (happen) duringRead = undefined;
    if (happen) await new Promise((resolve) => world.clock.after(500, () => resolve(happen())));
    return real(symbol);
  };
  const world = await scene({ wrap: intercepting({ openOrders }) });
  for (const price of [98, 100]) await trade(world, price);
  world.wrongReadings.set("positions", () => []);
  await world.pass(MINUTE_MS);
  world.weather.lostEvent = 1;
  world.wrongReadings.set("fills", () => []);
  duringRead = () => world.engine.trade("AUSDT", 102);
  await world.pass(MINUTE_MS);
  world.wrongReadings.clear();
  await world.pass(5 * MINUTE_MS);
  const { fills } = world.fleet.fills([ACCOUNT], {});
  expect([fills.length, noticesLike(world, /fills give short/)]).toEqual([2, []]);
  expect(world.actions.filter(({ order }) => order.reduceOnly && order.side === "buy")).toEqual([]);
});
