import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { LOST_REQUEST_MS } from "../../src/exchanges/port.ts";
import { botOf, intercepting, ladder, noticesLike, RULES, restingOrders, scene, trade } from "./support/scene.ts";
import { ACCOUNT, BY } from "./support/world.ts";

const LADDER = { long1: "1@98", long2: "1@96", long3: "1@94" };
const AFTER_ONE = { long2: "1@96", long3: "1@94", exit: "1@102", stop_loss: "1@78.4" };
const AFTER_TWO = { long3: "1@94", exit: "2@102", stop_loss: "2@77.6" };
const refusal = (reason: string) => ({ status: "refused", reason, message: reason });

test("a lost reply, and look-ups that first say unknown, still make one order", async () => {
  let journalled = "";
  let isBlind = true;
  const world = await scene({
    strategies: [],
    wrap: intercepting({
      async place(real, orders) {
        journalled = world.parts.database.prepare("SELECT json FROM live_pairs").get().json;
        return (await real(orders)).map(() => ({ status: "unknown", message: "Timed out" }));
      },
      findOrder: (real, ref) => (isBlind ? Promise.resolve(undefined) : real(ref)),
      openOrders: (real, symbol) => (isBlind ? Promise.resolve([]) : real(symbol)),
    }),
  });
  world.saveStrategy(ladder());
  await world.pass(25_000);
  isBlind = false;
  await world.pass(2 * MINUTE_MS);
  expect(world.actions).toHaveLength(3);
  for (const { order } of world.actions) expect(journalled).toContain(order.clientId);
  expect(world.fleet.holdings()[0].orders.map((order) => order.Status)).toEqual(["New", "New", "New"]);
});

test("an order that never arrived is placed again, under a new id, only once it no longer can", async () => {
  const world = await scene({ strategies: [] });
  world.weather.timeout = 1;
  world.saveStrategy(ladder());
  await world.pass(1_000);
  world.weather.timeout = 0;
  await world.pass(40_000);
  expect(restingOrders(world)).toEqual({});
  await world.pass(20_000);
  expect(restingOrders(world)).toEqual(LADDER);
});

test("killed with a ladder resting while entry 2 fills: adopts its orders, resizes the exit, repeats nothing", async () => {
  const world = await scene();
  await trade(world, 98);
  const before = world.resting("AUSDT");
  world.kill();
  await trade(world, 96);
  await trade(world, 99);
  await world.start();
  await world.pass(1_000);
  expect(restingOrders(world)).toEqual(AFTER_TWO);
  expect(world.resting("AUSDT").long3).toBe(before.long3);
  expect(world.resting("AUSDT").exit).toBe(before.exit);
  expect(world.placed("long2")).toHaveLength(1);
});

test("an entry that fills while it is cancelled for replacement is counted, and not replaced", async () => {
  const world = await scene({
    wrap: intercepting({
      canAmend: () => false,
      cancel(real, orders) {
        world.weather.lostEvent = 1;
        world.engine.trade("AUSDT", 98);
        world.engine.trade("AUSDT", 100);
        return real(orders);
      },
    }),
  });
  world.saveStrategy(ladder("AUSDT", { basic: { lot_long: 2 } }));
  await world.pass(2_000);
  expect(restingOrders(world)).toEqual({ long2: "2@96", long3: "2@94", exit: "1@102", stop_loss: "1@78.4" });
  expect(world.placed("long1")).toHaveLength(1);
});

test("3% of an entry, worth less than the minimum, gets its exit and its stop loss", async () => {
  const world = await scene();
  await trade(world, 98, { volume: 0.03 });
  expect(restingOrders(world)).toEqual({ ...LADDER, long1: "0.97@98", exit: "0.03@102", stop_loss: "0.03@78.4" });
});

test("an exit that the exchange finds too small is reported once, retried slowly, and placed when the position grows", async () => {
  let tries = 0;
  const isTiny = (order) => order.reduceOnly && order.quantity < 0.1;
  const place = (real, orders) =>
    Promise.all(
      orders.map(async (order) => (isTiny(order) && ++tries ? refusal("too-small") : (await real([order]))[0])),
    );
  const world = await scene({ wrap: intercepting({ place }) });
  await trade(world, 98, { volume: 0.03 });
  await world.pass(30 * MINUTE_MS);
  expect(noticesLike(world, /exit \(.*did not rest/)).toHaveLength(1);
  expect(noticesLike(world, /lacks an exit/)).toHaveLength(1);
  expect(world.fleet.bots()[0].unmanaged).toBe(true);
  expect(tries).toBeLessThan(25);
  await trade(world, 98);
  expect(restingOrders(world)).toEqual(AFTER_ONE);
});

test("a silent socket: fills and candles are recovered by asking", async () => {
  const world = await scene();
  world.weather.silentUntilMs = Number.POSITIVE_INFINITY;
  await trade(world, 98);
  await world.pass(15_000);
  expect(restingOrders(world)).toEqual(AFTER_ONE);
  await world.pass(60 * MINUTE_MS);
  // The closes are now 100 and 98.
  expect(restingOrders(world)).toMatchObject({ long2: "1@95.04", exit: "1@100.98" });
});

test("stale prices withdraw the entries and keep the exits, and say so", async () => {
  const world = await scene();
  await trade(world, 98);
  await world.pass(4 * MINUTE_MS, { candles: false });
  expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@78.4" });
  expect(world.fleet.bots()[0]).toMatchObject({ state: "exits_only", is_live: false, unmanaged: false });
  expect(noticesLike(world, /prices are stale/)).toHaveLength(1);
  await world.pass(MINUTE_MS + 5_000);
  expect(restingOrders(world)).toEqual(AFTER_ONE);
});

test("a fill that comes by stream, by REST and again after a restart counts once", async () => {
  const world = await scene();
  world.weather.repeatedEvent = 1;
  await trade(world, 98);
  await world.pass(2 * MINUTE_MS);
  world.kill();
  await world.start();
  await world.pass(1_000);
  await trade(world, 102);
  await world.pass(2 * MINUTE_MS);
  const { fills } = world.fleet.fills([ACCOUNT], {});
  expect(fills.map((fill) => [fill.slot, fill.position_after, fill.realized_pnl, fill.fee])).toEqual([
    ["exit", 0, 4, 0.0204],
    ["long1", 1, 0, 0.0196],
  ]);
});

test("the owner closes on the exchange's site and places an order: the stop goes, the order stays", async () => {
  const world = await scene();
  await trade(world, 98);
  await trade(world, 100);
  const byHand = { symbol: "AUSDT", quantity: 1 };
  world.engine.place({ ...byHand, clientId: "", side: "sell", type: "market" });
  const foreign = world.engine.place({ ...byHand, clientId: "web1", side: "buy", type: "limit", price: 50 });
  await world.pass(5 * MINUTE_MS);
  expect(restingOrders(world)).toEqual(LADDER);
  expect(foreign.status).toBe("open");
  expect(world.placed("exit")).toHaveLength(1);
  expect(world.fleet.fills([ACCOUNT], {}).fills[0].cause).toBe("foreign");

  await world.during(world.fleet.cancelOrders({ account: ACCOUNT }, BY));
  expect(foreign.status).toBe("open");
  await world.during(world.fleet.cancelOrder(botOf(), foreign.id, BY));
  expect(foreign.status).toBe("cancelled");
});

test.each([
  ["leaves the list", (world) => world.engine.delist("AUSDT")],
  ["reads 0", (world) => Object.assign(world.engine.pair("AUSDT"), { price: 0 })],
])("a pair that %s stops its bot and nothing else", async (_, delist) => {
  const world = await scene({ symbols: ["AUSDT", "BUSDT"] });
  await trade(world, 98);
  delist(world);
  await world.pass(4 * MINUTE_MS);
  const stopped = { state: "stopped", status_text: expect.stringMatching(/not listed/), unmanaged: true };
  expect(world.fleet.bots()).toMatchObject([{ ...stopped, last_price: 98 }, { state: "running" }]);
  expect(noticesLike(world, /has stopped/)).toHaveLength(1);
  world.kill();
  await world.start();
  await world.pass(MINUTE_MS);
  expect(world.fleet.bots()).toMatchObject([stopped, { state: "running" }]);
  world.parts.settings.strategies.delete("AUSDT");
  expect(world.fleet.bots()).toHaveLength(1);
});

test("a tick that goes from 0.01 to 0.1 is rounded to at once", async () => {
  const world = await scene();
  world.engine.pair("AUSDT").instrument = { ...RULES, tick_size: 0.1 };
  await trade(world, 99.1);
  await world.pass(60 * MINUTE_MS);
  // The average is 99.55.
  expect(restingOrders(world)).toEqual({ long1: "1@97.6", long2: "1@95.6", long3: "1@93.6" });
  expect(world.notices).toEqual([]);
});

test("during a ban nothing is lost, the account says that it is out of sync, and exits go first afterwards", async () => {
  const world = await scene();
  world.weather.bannedUntilMs = world.clock.now() + 3 * MINUTE_MS;
  await trade(world, 98);
  await world.pass(2 * MINUTE_MS);
  expect(world.fleet.bots()[0].out_of_sync).toBe(true);
  await world.pass(2 * MINUTE_MS);
  expect(restingOrders(world)).toEqual(AFTER_ONE);
  expect(world.actions.slice(3).map(({ order }) => order.reduceOnly)).toEqual([true, true]);
  expect(noticesLike(world, /out of sync/i)).toHaveLength(1);
  expect(noticesLike(world, /in sync again/)).toHaveLength(1);
});

test.each([true, false])(
  "a post-only entry that would cross is held, never sent as a taker (refused: %s)",
  async (likeBinance) => {
    const world = await scene({ strategies: [], likeBinance });
    // The book has moved, and burrow has not heard.
    world.engine.pair("AUSDT").price = 97;
    world.saveStrategy(ladder());
    await world.pass(30_000);
    expect(restingOrders(world)).toEqual({ long2: "1@96", long3: "1@94" });
    expect(world.fleet.botState(botOf()).slots.find(({ slot }) => slot === "long1").held).toMatchObject({ price: 98 });
    await trade(world, 99);
    await world.pass(MINUTE_MS);
    expect(restingOrders(world)).toEqual(LADDER);
    expect(world.placed("long1").map(({ order }) => order.postOnly)).toEqual([true, true]);
  },
);

test("a stop loss that the price has passed by the time it is sent closes at market", async () => {
  const world = await scene({ strategies: [ladder("AUSDT", { options: { stop_loss_long: 1 } })] });
  world.weather.lostEvent = 1;
  await trade(world, 96.5);
  await world.pass(16_000);
  expect(world.placed("stop_loss").map(({ order }) => order.type)).toEqual(["stop", "market"]);
  expect(world.engine.pair("AUSDT").size).toBe(0);
});

test("an entry refused for margin is reported once and backs off, and exits are unaffected", async () => {
  const world = await scene({ strategies: [ladder("AUSDT", { basic: { lot_long: 500 } })] });
  await trade(world, 98);
  await world.pass(50 * MINUTE_MS);
  expect(restingOrders(world)).toEqual({ long2: "500@96", exit: "500@102", stop_loss: "500@78.4" });
  expect(noticesLike(world, /margin/)).toHaveLength(1);
  expect(world.placed("long3").length).toBeLessThan(10);
});

test.each(["liquidation", "adl"])("a %s is recorded, pauses that bot without entries, and alerts", async (kind) => {
  const world = await scene({ symbols: ["AUSDT", "BUSDT"] });
  await trade(world, 98);
  world.engine.liquidate("AUSDT", kind);
  await world.pass(MINUTE_MS);
  world.kill();
  await world.start();
  await world.pass(MINUTE_MS);
  expect(restingOrders(world)).toEqual({});
  expect(world.fleet.bots()).toMatchObject([
    { state: "paused", is_runing: false, position: null },
    { state: "running" },
  ]);
  expect(world.fleet.fills([ACCOUNT], {}).fills[0]).toMatchObject({ cause: kind, size: 1 });
  expect(noticesLike(world, /The bot is paused and its entries are withdrawn/)).toHaveLength(1);
});

test("a full disk withdraws entries and still sends exits, which a restart then finds", async () => {
  const world = await scene();
  world.setDiskFull(true);
  await trade(world, 98);
  expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@78.4" });
  expect(noticesLike(world, /journal cannot be written/)).toHaveLength(1);
  const buy = world.fleet.marketOrder(ACCOUNT, "AUSDT", { side: "buy", size: 1, reduceOnly: false }, BY);
  await expect(world.during(buy)).rejects.toThrow(/journal cannot be written/);
  world.kill();
  await world.start();
  await world.pass(5_000);
  expect(restingOrders(world)).toEqual({ exit: "1@102", stop_loss: "1@78.4" });
  await world.pass(LOST_REQUEST_MS);
  expect(restingOrders(world)).toEqual(AFTER_ONE);
  expect(world.placed("exit")).toHaveLength(1);
  expect(world.fleet.fills([ACCOUNT], {}).total).toBe(1);
});

test("once the disk has room again, what waited is written and entries come back", async () => {
  const world = await scene();
  world.setDiskFull(true);
  await trade(world, 98);
  world.setDiskFull(false);
  await world.pass(20_000);
  expect(restingOrders(world)).toEqual(AFTER_ONE);
  expect(world.parts.database.prepare("SELECT count(*) AS fills FROM live_fills").get().fills).toBe(1);
});

test("a caller's order whose reply is lost is found, not repeated", async () => {
  const world = await scene();
  world.weather.lostReply = 1;
  const buy = world.fleet.marketOrder(ACCOUNT, "AUSDT", { side: "buy", size: 2, reduceOnly: false }, BY);
  expect(await world.during(buy)).toMatchObject({ filled: 2 });
  expect(world.engine.pair("AUSDT").size).toBe(2);
});

test("a close that the exchange refuses is an error, never a success", async () => {
  const place = (real, orders) => (orders[0].type === "market" ? Promise.resolve([refusal("other")]) : real(orders));
  const world = await scene({ wrap: intercepting({ place }) });
  await trade(world, 98);
  await expect(world.during(world.fleet.closePositions({ account: ACCOUNT }, BY))).rejects.toMatchObject({
    status: 500,
    details: {
      count: 0,
      failed: [{ account: ACCOUNT, strategy: "AUSDT", error: expect.stringMatching(/refused to close/) }],
    },
  });
  expect(restingOrders(world)).toEqual(AFTER_ONE);
});

describe("an exit and the other side's entry both fill, and the entry is learned of first", () => {
  /** Long 1 with its exit at 101, and a short entry at 102 that could not be cancelled. */
  async function longWithShortEntry(methods) {
    const average = (multiplier: number) => ({ type: "SMA", source: "close", len: 2, multiplier });
    const levels = { ma_long: 0.98, ma_short: 1.02, ma_close_long: 1.01, ma_close_short: 0.99 };
    const strategy = {
      name: "AUSDT",
      basic: { strategy: "mrs2", symbol: "AUSDT", time_frame: "1h", lot_long: 1, lot_short: 1 },
      mrs2: Object.fromEntries(Object.entries(levels).map(([key, multiplier]) => [key, average(multiplier)])),
    };
    const world = await scene({ strategies: [strategy], wrap: intercepting(methods) });
    world.outages.set("cancel", "refuses");
    await trade(world, 98);
    expect(restingOrders(world)).toEqual({ exit: "1@101", short1: "1@102" });
    return world;
  }

  async function expectNoSecondEntry(world) {
    world.outages.clear();
    await trade(world, 100);
    await world.pass(MINUTE_MS);
    expect(restingOrders(world)).toEqual({ exit: "1@99" });
    expect(world.placed("short1")).toHaveLength(1);
  }

  const isExit = ({ clientId }) => clientId.endsWith("exit");

  test("from the stream", async () => {
    const watch = (real, listener) =>
      real((event) => (event.type !== "connected" && isExit(event.fill ?? event.order)) || listener(event));
    const world = await longWithShortEntry({ watch });
    await trade(world, 102);
    await expectNoSecondEntry(world);
  });

  test("from the list of fills", async () => {
    let isLate = true;
    const fills = async (real, ...query) => (await real(...query)).filter((fill) => !(isLate && isExit(fill)));
    const world = await longWithShortEntry({ fills });
    world.weather.lostEvent = 1;
    world.engine.trade("AUSDT", 101);
    world.clock.jump(1);
    await trade(world, 102);
    await world.pass(6_000);
    isLate = false;
    await expectNoSecondEntry(world);
  });
});
