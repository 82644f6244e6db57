import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { ExchangeError } from "../../src/exchanges/port.ts";
import { botOf, intercepting, ladder, noticesLike, restingOrders, scene, trade } from "./support/scene.ts";
import { ACCOUNT, BY } from "./support/world.ts";

test("a market order that is out is never told to try again, however many others crowd its pair", async () => {
  const world = await scene();
  const buy = () => world.fleet.marketOrder(ACCOUNT, "AUSDT", { side: "buy", size: 0.1, reduceOnly: false }, BY);
  world.weather.lateRequest = 1;
  const first = buy();
  await world.pass(10_500);
  Object.assign(world.weather, { lateRequest: 0, slow: 1 });
  const crowd = Array.from({ length: 110 }, () => world.fleet.closePositions(botOf(), BY));
  const [ours, ...others] = await world.during(Promise.allSettled([first, ...crowd]));
  expect(others.map(({ reason }) => reason?.status)).toContain(429);
  expect(ours).toMatchObject({ value: { filled: 0.1 } });
});

test("an order that turns up after it was given up for lost is taken up, so that no slot keeps two", async () => {
  let isBlind = true;
  const world = await scene({
    strategies: [],
    wrap: intercepting({
      findOrder: (real, ref) => (isBlind ? Promise.resolve(undefined) : real(ref)),
      openOrders: (real, symbol) => (isBlind ? Promise.resolve([]) : real(symbol)),
    }),
  });
  world.weather.lostEvent = 1;
  world.saveStrategy(ladder());
  await world.pass(70_000);
  isBlind = false;
  await world.pass(2 * MINUTE_MS);
  expect(
    world.engine
      .openOrders("AUSDT")
      .map((order) => order.price)
      .sort(),
  ).toEqual([94, 96, 98]);
});

test("a position gets its stop loss while a long warm-up is still loading", async () => {
  let warmUp = Promise.resolve();
  const world = await scene({
    wrap: ({ prices, ...rest }) => ({
      ...rest,
      prices: { ...prices, candles: (...range) => warmUp.then(() => prices.candles(...range)) },
    }),
  });
  world.kill();
  await trade(world, 98);
  warmUp = new Promise((resolve) => world.clock.after(10 * MINUTE_MS, resolve));
  await world.start();
  await world.pass(40_000);
  expect(restingOrders(world)).toEqual({ stop_loss: "1@78.4" });
  await world.pass(10 * MINUTE_MS);
  expect(restingOrders(world)).toEqual({ long2: "1@96", long3: "1@94", exit: "1@102", stop_loss: "1@78.4" });
});

test("a position gets its exits while the exchange will not list fills, and the fill is counted once afterwards", async () => {
  let isDown = false;
  const fills = (real, ...query) => (isDown ? Promise.reject(new ExchangeError("unavailable", "503")) : real(...query));
  const world = await scene({ wrap: intercepting({ fills }) });
  isDown = true;
  world.weather.lostEvent = 1;
  await trade(world, 98);
  await world.pass(2 * MINUTE_MS);
  expect(restingOrders(world)).toMatchObject({ exit: "1@102", stop_loss: "1@78.4" });
  await world.pass(10 * MINUTE_MS);
  isDown = false;
  await world.pass(MINUTE_MS);
  expect(world.fleet.fills([ACCOUNT], {}).total).toBe(1);
  expect(world.fleet.bots()).toMatchObject([{ position: { size: 1 }, out_of_sync: false }]);
  expect(world.placed("long1")).toHaveLength(1);
});

test("a stop loss at market gets through where the resting exit counts against what can be reduced", async () => {
  let isCrashing = false;
  const place = (real, orders) =>
    Promise.all(
      orders.map(async (order) => {
        const conflicts = isCrashing && order.type === "market" && world.resting("AUSDT").exit;
        return conflicts ? { status: "refused", reason: "reduce-only", message: "-2022" } : (await real([order]))[0];
      }),
    );
  const world = await scene({
    strategies: [ladder("AUSDT", { options: { stop_loss_long: 1 } })],
    wrap: intercepting({ place }),
  });
  isCrashing = true;
  world.weather.lostEvent = 1;
  await trade(world, 96.5);
  await world.pass(30_000);
  expect(world.engine.pair("AUSDT").size).toBe(0);
});

test("a pair that is retrying during every slow pass still learns of a fill that the stream lost", async () => {
  let isSlow = false;
  const world = await scene({
    strategies: [ladder("AUSDT", { basic: { lot_long: 500 } })],
    wrap: intercepting({
      async openOrders(real, symbol) {
        if (isSlow && !symbol) await new Promise((resolve) => world.clock.after(6_000, resolve));
        return real(symbol);
      },
    }),
  });
  isSlow = true;
  world.weather.lostEvent = 1;
  await world.pass(MINUTE_MS);
  await trade(world, 98);
  await world.pass(2 * MINUTE_MS);
  expect(restingOrders(world)).toMatchObject({ exit: "500@102", stop_loss: "500@78.4" });
});

test("a part of an exit that filled while fills could not be listed is not counted twice", async () => {
  let isDown = false;
  const fills = (real, ...query) => (isDown ? Promise.reject(new ExchangeError("unavailable", "503")) : real(...query));
  const world = await scene({ wrap: intercepting({ fills }) });
  await trade(world, 98);
  isDown = true;
  world.weather.lostEvent = 1;
  await trade(world, 102, { volume: 0.6 });
  await trade(world, 100);
  await world.pass(3 * MINUTE_MS);
  isDown = false;
  await world.pass(MINUTE_MS);
  expect(world.placed("exit")).toHaveLength(1);
  expect(restingOrders(world)).toMatchObject({ exit: "0.4@102", stop_loss: "0.4@78.4" });
});

/** A position of 1 on an exchange whose market orders and stops take at most 0.3. */
async function largePosition() {
  const tooLarge = { status: "refused", reason: "other", message: "Quantity greater than max quantity" };
  const place = (real, orders) =>
    Promise.all(
      orders.map(async (one) => (one.type !== "limit" && one.quantity > 0.3 ? tooLarge : (await real([one]))[0])),
    );
  const strategy = ladder("AUSDT", { options: { stop_loss_long: 1 } });
  const world = await scene({ strategies: [strategy], wrap: intercepting({ place, marketMaximum: () => 0.3 }) });
  await trade(world, 98);
  return world;
}

test("a position above the largest market order is closed in several", async () => {
  const world = await largePosition();
  expect(await world.during(world.fleet.closePositions(botOf(), BY))).toBe(1);
  expect(world.placed("manual").map(({ order }) => order.quantity)).toEqual([0.3, 0.3, 0.3, 0.1]);
});

test("its stop loss rests as several orders, which close all of it", async () => {
  const world = await largePosition();
  const stops = world.engine.openOrders("AUSDT").filter(({ type }) => type === "stop");
  expect(stops.map(({ quantity, price }) => `${quantity}@${price}`).sort()).toEqual([
    "0.1@97.02",
    ...Array(3).fill("0.3@97.02"),
  ]);
  await world.pass(2 * MINUTE_MS);
  expect(world.fleet.bots()).toMatchObject([{ unmanaged: false, status_text: "Running" }]);
  world.kill();
  await trade(world, 97);
  expect(world.engine.pair("AUSDT").size).toBe(0);
  expect(world.notices).toEqual([]);
});

test("a position on isolated margin is reported once", async () => {
  const positions = async (real) => (await real()).map((position) => ({ ...position, cross: false }));
  const world = await scene({ wrap: intercepting({ positions }) });
  await trade(world, 98);
  await world.pass(5 * MINUTE_MS);
  expect(noticesLike(world, /isolated margin/)).toHaveLength(1);
});

test("while the stream is silent, a fill is newer than the last candle, so a reversal is not taken back", async () => {
  const basic = { strategy: "dc", symbol: "AUSDT", time_frame: "1h", lot_long: 1, lot_short: 1 };
  const world = await scene({ strategies: [{ name: "AUSDT", basic, dc: { len: 2, exit_len: 2 } }] });
  await trade(world, 101);
  await world.pass(MINUTE_MS);
  world.weather.lostEvent = 1;
  await trade(world, 99);
  await world.pass(30_000);
  expect(world.engine.fills.map((fill) => fill.side)).toEqual(["buy", "sell"]);
  expect(Object.keys(world.resting("AUSDT"))).toEqual(["long1"]);
});

test("an entry and an exit that both fill at once trade once a minute, as in the tester", async () => {
  const average = (multiplier: number) => ({ type: "SMA", source: "close", len: 2, multiplier });
  const mrs3 = {
    ma_long: [{ ...average(1.02), post_only: false }],
    ma_close_long: average(0.98),
    distance_filter: -10,
    allow_close_by_market_order: true,
  };
  const world = await scene({ strategies: [ladder("AUSDT", { mrs3 })] });
  await world.pass(2 * MINUTE_MS + 30_000);
  const buys = world.engine.fills.filter((fill) => fill.side === "buy");
  expect(buys.map((fill) => new Date(fill.timeMs).getUTCMinutes())).toEqual([0, 1, 2]);
});
