import { describe, expect, test } from "vitest";
import { deleteStrategyFully } from "../../src/admin/strategies.ts";
import { MINUTE_MS } from "../../src/core/time.ts";
import { botOf, flatPast, ladder, noticesLike, RULES, restingOrders, scene, trade } from "./support/scene.ts";
import { BY, World } from "./support/world.ts";

const HOUR_MS = 60 * MINUTE_MS;
const EXITS = { exit: "1@102", stop_loss: "1@78.4" };

describe("a file that can no longer be traded by", () => {
  test.each([
    [
      "broken",
      ({ parts }) => parts.settings.strategies.break("AUSDT", "line 3: a comma is missing"),
      /comma is missing/,
    ],
    ["deleted by hand", ({ parts }) => parts.settings.strategies.delete("AUSDT", "disk"), /file is missing/],
    ["newly guarded", (world) => world.saveStrategy(ladder("AUSDT", { filter: { trend: true } })), /filter\.trend/],
    [
      "moved to another pair",
      (world) => world.saveStrategy({ ...ladder("BUSDT"), name: "AUSDT" }, "disk"),
      /no longer names/,
    ],
  ])("%s: exits follow the last good settings, also after a restart", async (_, spoil, why) => {
    const world = await scene({ symbols: ["AUSDT", "BUSDT"], strategies: [ladder()] });
    await trade(world, 98);
    spoil(world);
    await world.pass(1_000);
    expect(restingOrders(world)).toEqual(EXITS);
    expect(noticesLike(world, why)).toHaveLength(1);
    world.kill();
    await world.start();
    await world.pass(HOUR_MS);
    expect(restingOrders(world)).toEqual({ ...EXITS, exit: "1@100.98" });
    expect(world.fleet.bots({ symbol: "AUSDT" })).toMatchObject([
      { state: "exits_only", status_text: expect.stringMatching(why) },
    ]);
    await trade(world, 101);
    expect(restingOrders(world)).toEqual({});
  });

  test("an account whose file breaks keeps its exits", async () => {
    const world = await scene();
    await trade(world, 98);
    world.parts.settings.accounts.break("main", "line 1: not JSON");
    await world.pass(1_000);
    expect(restingOrders(world)).toEqual(EXITS);
    world.saveAccount();
    await world.pass(1_000);
    expect(restingOrders(world)).toHaveProperty("long2");
  });

  test("a guarded key refuses to play, by name", async () => {
    const world = await scene({ strategies: [ladder("AUSDT", { is_runing: false, filter: { trend: true } })] });
    await expect(world.fleet.play(botOf(), BY)).rejects.toThrow(/cannot play.*filter\.trend/);
    expect(world.actions).toEqual([]);
  });
});

test("a strategy that burrow did not write waits for a play, the first time only, and adds nothing to what it finds", async () => {
  const world = await scene({ strategies: [] });
  world.engine.place({ clientId: "other", symbol: "AUSDT", side: "buy", type: "market", quantity: 1 });
  await world.pass(1_000);
  world.saveStrategy(ladder(), "disk");
  await world.pass(MINUTE_MS);
  world.kill();
  await world.start();
  await world.pass(MINUTE_MS);
  expect(world.actions).toEqual([]);
  expect(world.fleet.bots()).toMatchObject([
    { is_runing: false, unmanaged: true, status_text: expect.stringMatching(/did not write/) },
  ]);

  await world.during(world.fleet.play(botOf(), BY));
  expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@80.01" });
  world.kill();
  await world.start();
  await world.pass(1_000);
  expect(world.fleet.bots()[0].state).toBe("running");
});

test("a strategy runs a bot on each of its pairs, and one that waits gets a pair when its holder goes", async () => {
  const both = { ...ladder("AUSDT", { basic: { symbols: ["BUSDT", "AUSDT"] } }), name: "both" };
  const world = await scene({ symbols: ["AUSDT", "BUSDT"], strategies: [ladder("AUSDT"), both] });
  const seats = () => world.fleet.bots().map((bot) => `${bot.symbol} ${bot.strategy} ${bot.state}`);
  expect(seats()).toEqual(["AUSDT AUSDT running", "BUSDT both running", "AUSDT both stopped"]);
  world.parts.settings.strategies.delete("AUSDT");
  await world.pass(1_000);
  expect(seats()).toEqual(["AUSDT both running", "BUSDT both running"]);
  expect(world.fleet.botState({ account: "MAIN", strategy: "Both" }).symbol).toBe("BUSDT");
  expect(world.violations).toEqual([]);
});

test("a paused bot sends nothing, and a fill meanwhile raises an alert", async () => {
  const world = await scene();
  await world.fleet.pause(botOf(), BY);
  await trade(world, 98);
  await world.pass(2 * HOUR_MS);
  expect(world.actions).toHaveLength(3);
  expect(noticesLike(world, /Filled long1.*no bot was playing/)).toHaveLength(1);
  expect(noticesLike(world, /is unmanaged, since the bot is paused/)).toHaveLength(1);
});

describe("a full delete", () => {
  async function deleting(endpoint: string, downMs: number) {
    const world = await scene();
    await trade(world, 98);
    world.outages.set(endpoint, "refuses");
    world.clock.after(downMs, () => world.outages.clear());
    return { world, done: world.during(deleteStrategyFully({ ...world.parts, fleet: world.fleet }, "AUSDT", "owner")) };
  }

  test("raises no alert, however long its steps take", async () => {
    const { world, done } = await deleting("cancel", 35_000);
    expect(await done).toEqual([]);
    await world.pass(MINUTE_MS);
    expect([world.notices, world.fleet.bots(), world.fleet.holdings()]).toEqual([[], [], []]);
  });

  test("that fails is followed by the alert", async () => {
    const { world, done } = await deleting("place", 10 * MINUTE_MS);
    await expect(done).rejects.toThrow(/Could not close its position/);
    await world.pass(MINUTE_MS);
    expect(noticesLike(world, /is unmanaged, since the bot is paused/)).toHaveLength(1);
  });
});

test("a clean stop leaves a reversal only its closing part", async () => {
  const world = await scene({ strategies: [] });
  const zigzag = {
    basic: { strategy: "zigzag", symbol: "AUSDT", time_frame: "1m", lot_long: 1, lot_short: 1 },
    zigzag: { depth: 1, detection: 1 },
  };
  for (const price of [101, 99, 103, 97, 100]) {
    await trade(world, price);
    await world.pass(MINUTE_MS);
  }
  world.saveStrategy({ name: "AUSDT", ...zigzag });
  await world.pass();
  // The long level is 100, which is only placed from below.
  await trade(world, 99);
  world.fleet.decideNow("AUSDT");
  await world.pass(1_000);
  await trade(world, 103);
  expect(restingOrders(world)).toEqual({ short1: "2@97" });
  await world.during(world.fleet.stop());
  expect(restingOrders(world)).toEqual({ short1: "1@97" });
  expect(world.resting("AUSDT").short1.reduceOnly).toBe(true);
});

test("fills are told to Telegram when the strategy asks, and the log tells the story", async () => {
  const world = await scene({ strategies: [ladder("AUSDT", { tg_notification: { notification_position: true } })] });
  await trade(world, 98);
  expect(world.notices).toEqual(["main · AUSDT AUSDT: Filled long1: buy 1 at 98, fee 0.02 USDT. Now long 1 from 98"]);
  expect(world.lines.map((line) => line.text).join("\n")).toMatch(
    /flat, wallet 10000.00 USDT. long1: wanted at 98.*Placed long1.*Filled long1.*long1: it has filled during this position.*Placed exit/s,
  );
});

describe("warm-up", () => {
  const average = { type: "EMA", source: "close", len: 40, multiplier: 0.9 };
  const daily = {
    ...ladder("AUSDT", { basic: { time_frame: "1d" } }),
    mrs3: { ma_long: [average], ma_close_long: { ...average, multiplier: 1.1 } },
  };

  async function worldWith(closes: number[]) {
    const world = new World();
    const days = closes.map((close, index) => ({
      ...flatPast(world, 1, close)[0],
      openMs: world.clock.now() - (closes.length - index) * 24 * HOUR_MS,
    }));
    world.engine.list("AUSDT", RULES, closes.at(-1), days);
    await world.start();
    world.saveStrategy(daily);
    await world.pass(1_000);
    return world;
  }

  test("reaches back as far as an average needs, and a restart moves no level", async () => {
    const closes = Array.from({ length: 60 }, (_, day) => 100 + day);
    const world = await worldWith(closes);
    const ema = (values) => values.reduce((value, close) => value + (2 / 41) * (close - value));
    expect(world.resting("AUSDT").long1.price).toBeCloseTo(0.9 * ema(closes.slice(-40)), 1.9);
    world.kill();
    await world.pass(24 * HOUR_MS);
    await world.start();
    await world.pass(1_000);
    expect(world.resting("AUSDT").long1.price).toBeCloseTo(0.9 * ema([...closes.slice(-40), 159]), 1.9);
  });

  test("with too little history there is no order, and the bot says so", async () => {
    const world = await worldWith([100, 101, 102]);
    expect(world.actions).toEqual([]);
    expect(world.fleet.bots()[0].status_text).toMatch(/3 bars of the 40/);
  });
});

test("a strategy that is renamed keeps its pair, its orders and its filled entries", async () => {
  const world = await scene();
  await trade(world, 98);
  const [before, sent] = [restingOrders(world), world.actions.length];
  world.parts.settings.strategies.rename("AUSDT", "new name");
  await world.pass(1_000);
  expect([restingOrders(world), world.actions.length]).toEqual([before, sent]);
  expect(world.fleet.bots()).toMatchObject([{ strategy: "new name", state: "running" }]);
  expect(world.fleet.fills(["main"], { strategy: "NEW NAME" }).fills).toMatchObject([{ strategy: "new name" }]);
});

test("after a loss that sets off a pause, entries stay off across a restart until a play", async () => {
  const options = { stop_loss_long: 1, pause_trading_after_loss: true };
  const world = await scene({ strategies: [ladder("AUSDT", { options })] });
  await trade(world, 98);
  await trade(world, 97);
  await trade(world, 100);
  world.kill();
  await world.start();
  await world.pass(2 * MINUTE_MS);
  expect(restingOrders(world)).toEqual({});
  expect(world.notices[0]).toMatch(/its last trade set off a pause/);
  await world.during(world.fleet.play(botOf(), BY));
  expect(restingOrders(world)).toHaveProperty("long1");
});
