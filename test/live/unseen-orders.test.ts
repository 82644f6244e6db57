import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { alertAt } from "../../src/core/strategies/webhook.ts";
import { MINUTE_MS } from "../../src/core/time.ts";
import { newClientId } from "../../src/exchanges/client-id.ts";
import { journalMarkIn } from "../../src/platform/mark.ts";
import { botOf, intercepting, ladder, restingOrders, scene, trade } from "./support/scene.ts";
import { BY } from "./support/world.ts";

describe("an entry that filled unseen is not placed again", () => {
  test("when the position has become smaller", async () => {
    const world = await scene();
    await trade(world, 98);
    await trade(world, 96);
    world.kill();
    await trade(world, 102);
    await trade(world, 94);
    await trade(world, 100);
    world.outages.set("fills", "refuses");
    await world.start();
    await world.pass(3 * MINUTE_MS);
    world.outages.clear();
    await world.pass(MINUTE_MS);
    expect(world.placed("long3")).toHaveLength(1);
    expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@75.2" });
    await trade(world, 102);
    expect(Object.keys(restingOrders(world))).toEqual(["long1", "long2", "long3"]);
  });

  test("when the position has its old size, and the fills are never listed", async () => {
    let isListing = true;
    const fills = async (real, ...query) => (isListing ? real(...query) : []);
    const world = await scene({ wrap: intercepting({ fills }) });
    await trade(world, 98);
    world.kill();
    await trade(world, 102);
    await trade(world, 96);
    await trade(world, 100);
    isListing = false;
    await world.start();
    await world.pass(3 * MINUTE_MS);
    expect(world.placed("long2")).toHaveLength(1);
    expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@76.8" });
  });

  test("when fills come out of order across a restart", async () => {
    const world = await scene();
    await trade(world, 98);
    world.weather.lostEvent = 1;
    await trade(world, 102, { volume: 0.25 });
    await trade(world, 96);
    world.weather.lostEvent = 0;
    world.weather.bannedUntilMs = world.clock.now() + 1_500;
    await trade(world, 102, { volume: 0.75 });
    world.kill();
    await trade(world, 100);
    await world.start();
    await world.pass(MINUTE_MS);
    expect(world.placed("long1")).toHaveLength(1);
    expect(Object.keys(restingOrders(world)).sort()).toEqual(["exit", "stop_loss"]);
  });

  test.each(["seen", "unseen"])("on the same signal, after a close that was %s", async (close) => {
    const fills = async (real, ...query) => (world.weather.lostEvent ? [] : real(...query));
    const world = await scene({ strategies: [], wrap: intercepting({ fills }) });
    const alert = alertAt(world.clock.now(), "long");
    world.kill();
    world.parts.latestAlert = () => alert;
    await world.start();
    world.weather.lostEvent = 1;
    world.saveStrategy(ladder("AUSDT", { basic: { strategy: "webhook" }, webhook: { valid_minutes: 60 } }));
    await world.pass(close === "seen" ? 25_000 : 5_000);
    expect(world.engine.pair("AUSDT").size).toBe(1);
    if (close === "seen") {
      world.weather.lostEvent = 0;
      await trade(world, 79);
    } else world.engine.place({ clientId: "hand", symbol: "AUSDT", side: "sell", type: "market", quantity: 1 });
    await world.pass(3 * MINUTE_MS);
    expect(world.engine.pair("AUSDT").size).toBe(0);
    expect(world.actions.filter(({ order }) => !order.reduceOnly)).toHaveLength(1);
  });
});

test("an entry that fills while it is being made smaller has no remainder", async () => {
  const late = (listener) => (event) => {
    if (event.type !== "order") listener(event);
    else if (event.order.status === "open") world.clock.after(2_000, () => listener(event));
  };
  async function amend(real, orders) {
    const outcomes = await real(orders);
    world.engine.trade("AUSDT", 97);
    await new Promise((resolve) => world.clock.after(500, resolve));
    return outcomes;
  }
  const world = await scene({
    strategies: [],
    wrap: intercepting({ watch: (real, listener) => real(late(listener)), amend }),
  });
  world.saveStrategy(ladder());
  await world.pass(3_000);
  world.outages.set("findOrder", "refuses");
  world.saveStrategy(ladder("AUSDT", { basic: { lot_long: 0.5 } }));
  await world.pass(3_000);
  await trade(world, 100);
  await world.pass(MINUTE_MS);
  expect(world.placed("long1")).toHaveLength(1);
  expect(restingOrders(world)).toEqual({ long2: "0.5@96", long3: "0.5@94", exit: "0.5@102", stop_loss: "0.5@78.4" });
});

test("a reversal of a position that was closed unseen gets a stop for all that it opened, at once", async () => {
  const basic = { strategy: "dc", use_short: true, lot_short: 1 };
  const world = await scene({ strategies: [ladder("AUSDT", { basic, dc: { len: 2, exit_len: 2 } })] });
  await trade(world, 99.99);
  expect(restingOrders(world)).toEqual({ long1: "2@100.01" });
  world.weather.lostEvent = 1;
  world.engine.place({ clientId: "hand", symbol: "AUSDT", side: "buy", type: "market", quantity: 1 });
  world.weather.lostEvent = 0;
  await trade(world, 100.01);
  expect(restingOrders(world)).toEqual({ short1: "3@99.99", stop_loss: "2@80.01" });
});

test("a pause withdraws plain entries even before the pair can be read", async () => {
  const world = await scene();
  world.kill();
  world.outages.set("openOrders", "refuses");
  await world.start();
  await world.pass(MINUTE_MS);
  await world.during(Promise.allSettled([world.fleet.pause(botOf(), { ...BY, cancelEntries: true })]));
  expect(restingOrders(world)).toEqual({});
});

describe("exits that a full disk kept out of the journal", () => {
  /** burrow has died with an exit and a stop loss on their way. */
  async function killedWhileSending() {
    const world = await scene();
    world.setDiskFull(true);
    world.weather.lateRequest = 1;
    await trade(world, 98);
    world.kill();
    world.weather.lateRequest = 0;
    return world;
  }

  test.each([1, 2])("are not doubled when they arrive after restart number %i", async (restarts) => {
    const world = await killedWhileSending();
    for (let count = 0; count < restarts; count++) {
      world.kill();
      await world.start();
      await world.pass(2_000);
    }
    await world.pass(MINUTE_MS);
    expect(world.violations).toEqual([]);
    expect([world.placed("exit").length, world.placed("stop_loss").length]).toEqual([1, 1]);
    expect(restingOrders(world)).toEqual({ long2: "1@96", long3: "1@94", exit: "1@102", stop_loss: "1@78.4" });
  });

  test.each(["openOrders", "positions", "fills"])(
    "are not doubled by a bot that is played while %s is down",
    async (endpoint) => {
      const world = await scene();
      await world.during(world.fleet.pause(botOf(), BY));
      await trade(world, 98);
      const exit = { symbol: "AUSDT", side: "sell", type: "limit", price: 102, quantity: 1, reduceOnly: true };
      world.engine.place({ ...exit, clientId: newClientId("exit", world.random) });
      await world.pass(20_000);
      world.outages.set(endpoint, "refuses");
      await world.during(world.fleet.play(botOf(), BY));
      await world.pass(2 * MINUTE_MS);
      expect(world.placed("exit")).toEqual([]);
      expect(restingOrders(world)).toMatchObject({ exit: "1@102", stop_loss: "1@78.4" });
      await trade(world, 96);
      await world.pass(MINUTE_MS);
      expect(restingOrders(world)).toMatchObject({ exit: "2@102" });
    },
  );

  test("are not doubled by a pause that comes before the pair can be read", async () => {
    const basic = { strategy: "dc", symbol: "AUSDT", time_frame: "1h", lot_long: 1, lot_short: 1 };
    const world = await scene({ strategies: [{ name: "AUSDT", basic, dc: { len: 2, exit_len: 2 } }] });
    await trade(world, 101);
    expect(world.resting("AUSDT").short1).toMatchObject({ quantity: 2 });
    world.setDiskFull(true);
    await world.pass(80_000);
    expect(world.resting("AUSDT").short1).toMatchObject({ quantity: 1, reduceOnly: true });
    world.kill();
    world.outages.set("openOrders", "refuses");
    await world.start();
    await world.pass(MINUTE_MS);
    const pause = world.fleet.pause(botOf(), { ...BY, cancelEntries: true });
    await expect(world.during(pause)).rejects.toThrow(/has not confirmed/);
    expect(world.engine.openOrders("AUSDT")).toHaveLength(1);
  });

  test("are sent again when they never arrive", async () => {
    const world = await scene();
    world.setDiskFull(true);
    world.weather.timeout = 1;
    await trade(world, 98);
    world.kill();
    world.weather.timeout = 0;
    await world.start();
    await world.pass(41_000);
    expect(restingOrders(world)).toMatchObject({ exit: "1@102", stop_loss: "1@78.4" });
  });

  test("hold up no restart once the journal has caught up", async () => {
    const world = await killedWhileSending();
    await world.start();
    await world.pass(MINUTE_MS);
    world.kill();
    world.engine.cancel(world.resting("AUSDT").stop_loss.clientId);
    await world.start();
    await world.pass(5_000);
    expect(restingOrders(world)).toMatchObject({ stop_loss: "1@78.4" });
  });

  test("go out even when nothing can be noted of them", async () => {
    const world = await scene();
    world.kill();
    world.parts.journalMark.set = () => {
      throw new Error("EROFS");
    };
    await world.start();
    world.setDiskFull(true);
    await trade(world, 98);
    expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@78.4" });
  });

  test("are noted in the name of one file", () => {
    const folder = mkdtempSync(join(tmpdir(), "burrow-mark-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    expect(journalMarkIn(folder).isSet()).toBe(false);
    for (const isSet of [false, true, true, false]) {
      journalMarkIn(folder).set(isSet);
      expect([journalMarkIn(folder).isSet(), readdirSync(folder).length]).toEqual([isSet, 1]);
    }
  });
});
