import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { Fleet } from "../../src/live/fleet.ts";
import { memoryExchange } from "../stand-ins/memory-exchange.ts";
import { botOf, flatPast, ladder, RULES } from "./support/scene.ts";
import { ACCOUNT, BY, World } from "./support/world.ts";

/** A paper account on the public prices of a pair that has stood at 100. */
async function paper(strategy = ladder()) {
  const world = new World({ account: { mode: "paper", paper_costs: { SlippagePercent: 0, FundingRate: 0 } } });
  const { clock, engine, parts } = world;
  engine.list("AUSDT", RULES, 100, flatPast(world, 240));
  const start = async () => {
    const { prices } = memoryExchange(engine);
    world.fleet = new Fleet({ ...parts, clock, exchanges: { prices: async () => prices } });
    await world.fleet.start();
    await world.pass();
  };
  await start();
  world.saveStrategy(strategy);
  await world.pass();
  const closeMinute = async (low: number, high: number, close: number) => {
    const openMs = Math.floor(clock.now() / MINUTE_MS) * MINUTE_MS;
    const open = engine.pair("AUSDT").price;
    await clock.advanceTo(openMs + MINUTE_MS);
    engine.trade("AUSDT", close);
    engine.closeMinute("AUSDT", { openMs, open, high, low, close, volume: 1 });
    await world.pass();
  };
  const fills = () => world.fleet.fills([ACCOUNT], {}).fills.reverse();
  return { world, start, closeMinute, fills };
}

test("an exit that the price reached while burrow was down fills in its own minute", async () => {
  const { world, start, closeMinute, fills } = await paper();
  await closeMinute(98, 100, 99);
  await world.during(world.fleet.stop());
  await closeMinute(95, 99, 99);
  await closeMinute(99, 103, 100);
  await world.pass(30 * MINUTE_MS);
  await start();
  expect(fills().map((fill) => [fill.time_utc.slice(11, 16), fill.slot, fill.price])).toEqual([
    ["00:00", "long1", 98],
    ["00:02", "exit", 102],
  ]);
  expect(world.fleet.balances()[0].wallet).toBeCloseTo(10_004 - 200 * 0.0002, 8);
});

test("an order placed late in a minute cannot fill on prices from before it", async () => {
  const { world, closeMinute, fills } = await paper(ladder("AUSDT", { is_runing: false }));
  await world.pass(40_000);
  await world.fleet.play(botOf(), BY);
  await closeMinute(97, 100, 100);
  expect(fills()).toEqual([]);
  await closeMinute(97, 100, 100);
  expect(fills()).toMatchObject([{ slot: "long1" }]);
});

test("a position that the wallet cannot carry is liquidated, and its bot paused", async () => {
  const { world, closeMinute, fills } = await paper(ladder("AUSDT", { options: {}, basic: { lot_long: 1_000 } }));
  await closeMinute(80, 100, 100);
  expect(fills().at(-1)).toMatchObject({ cause: "liquidation", size: 3_000, price: 80 });
  await world.pass(20_000);
  expect(world.fleet.balances()[0].wallet).toBe(0);
  expect(world.fleet.bots()).toMatchObject([{ state: "paused", position: null, orders: 0 }]);
});

test("an isolated position loses its own margin and no more, and its bot pauses", async () => {
  const basic = { cross_margin: false, leverage: 50 };
  const { world, closeMinute, fills } = await paper(ladder("AUSDT", { basic }));
  await closeMinute(98, 100, 98);
  // 1 at 98 has a margin of 1.96, of which 0.5% of its worth is left at 96.52.
  await closeMinute(96.6, 98, 97);
  expect(fills()).toHaveLength(1);
  await closeMinute(96.5, 97, 97);
  await world.during(world.fleet.refresh(ACCOUNT));
  expect(world.fleet.balances()[0].wallet).toBeCloseTo(10_000 - 98 * 0.0002 - 1.96, 8);
  expect(world.fleet.bots()[0].state).toBe("paused");
});
