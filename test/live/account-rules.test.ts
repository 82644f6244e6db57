import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { botOf, ladder, noticesLike, restingOrders, scene, trade } from "./support/scene.ts";
import { ACCOUNT, BY } from "./support/world.ts";

const symbols = ["AUSDT", "BUSDT", "CUSDT"];
const order = (world, symbol, side, size, reduceOnly = false) =>
  world.fleet.marketOrder(ACCOUNT, symbol, { side, size, reduceOnly }, BY);

test("at the open_positions_limiter, flat bots want no entries until a position closes", async () => {
  const world = await scene({ symbols, account: { open_positions_limiter: 1 } });
  await trade(world, 98);
  expect([restingOrders(world, "BUSDT"), restingOrders(world, "CUSDT")]).toEqual([{}, {}]);
  expect(restingOrders(world)).toHaveProperty("long2");
  await trade(world, 102);
  expect(restingOrders(world, "BUSDT")).toHaveProperty("long1");
  expect(world.notices).toEqual([]);

  world.engine.trade("BUSDT", 98);
  await trade(world, 98, { symbol: "CUSDT" });
  expect(noticesLike(world, /2 positions are open, past the open_positions_limiter of 1/)).toHaveLength(1);
});

test("close_by_margin pauses the bots and closes everything, a position without a bot too", async () => {
  const close_by_margin = { enabled: true, loss_balance: 9_900 };
  const world = await scene({ symbols, strategies: [ladder("AUSDT"), ladder("BUSDT")], account: { close_by_margin } });
  await trade(world, 98);
  world.engine.place({ clientId: "web", symbol: "CUSDT", side: "buy", type: "market", quantity: 20 });
  await trade(world, 94, { symbol: "CUSDT" });
  await world.pass(MINUTE_MS);
  expect(world.engine.positions()).toEqual([]);
  expect(world.engine.openOrders()).toEqual([]);
  expect(world.fleet.bots().map((bot) => bot.state)).toEqual(["paused", "paused"]);
  expect(noticesLike(world, /close_by_margin fired at a margin balance of 9878.\d\d USDT. The bots/)).toHaveLength(1);
  expect(world.fleet.balances()[0].problem).toBeNull();
});

describe("max_daily_loss_percent", () => {
  const losing = () =>
    scene({
      symbols,
      strategies: symbols.map((symbol) => ladder(symbol, { basic: { lot_long: 100 } })),
      account: { limits: { max_daily_loss_percent: 1 } },
    });

  test("cancels entries, keeps exits, tells the owner, and holds across a restart until the next day", async () => {
    const world = await losing();
    await world.fleet.pause(botOf("CUSDT"), BY);
    await trade(world, 96.5);
    await world.pass(20_000);
    expect(Object.keys(restingOrders(world)).sort()).toEqual(["exit", "stop_loss"]);
    expect([restingOrders(world, "BUSDT"), restingOrders(world, "CUSDT")]).toEqual([{}, {}]);
    expect(world.notices).toEqual([expect.stringMatching(/lost 1.52% of 10000.00 USDT today/)]);

    await trade(world, 100);
    world.kill();
    await world.start();
    await world.pass(MINUTE_MS);
    expect(restingOrders(world, "BUSDT")).toEqual({});
    await expect(order(world, "BUSDT", "buy", 1)).rejects.toMatchObject({
      status: 403,
      message: expect.stringMatching(/max_daily_loss_percent/),
    });
    expect(await order(world, "AUSDT", "sell", 100)).toMatchObject({ filled: 100 });

    world.kill();
    await world.pass(24 * 60 * MINUTE_MS);
    await world.start();
    await world.pass(MINUTE_MS);
    expect(restingOrders(world, "BUSDT")).toHaveProperty("long1");
  });

  test("is net of transfers", async () => {
    const world = await losing();
    world.engine.transfer(-2_000);
    await world.pass(20_000);
    expect(world.fleet.limits(ACCOUNT)).toMatchObject({
      daily_loss_reached: false,
      max_daily_loss_percent: { used: 0 },
    });
    world.engine.transfer(7_000);
    await trade(world, 96.5);
    await world.pass(90_000);
    expect(world.fleet.limits(ACCOUNT).daily_loss_reached).toBe(true);
  });
});

describe("no sequence of calls takes an account past its limits, and closing always works", () => {
  const limit = (least: number, most: number) => fc.oneof(fc.constant(0), fc.integer({ min: least, max: most }));
  const limits = fc.record({
    max_order_notional: limit(100, 3_000),
    max_position_notional: limit(200, 5_000),
    max_total_notional: limit(200, 9_000),
    max_leverage: fc.constantFrom(0, 0.2, 0.6),
    allowed_symbols: fc.constantFrom([], ["AUSDT", "BUSDT"]),
  });
  const call = fc.record({
    kind: fc.constantFrom(
      "buy",
      "buy",
      "sell",
      "sell",
      "save",
      "save",
      "delete",
      "pause",
      "play",
      "close",
      "reduce",
      "cancel",
    ),
    symbol: fc.constantFrom(...symbols),
    size: fc.integer({ min: 1, max: 40 }),
  });

  function perform(world, { kind, symbol, size }) {
    const { fleet, parts } = world;
    const basic = { lot_long: size / 2, lot_short: size / 3, use_short: true };
    const actions = {
      buy: () => order(world, symbol, "buy", size),
      sell: () => order(world, symbol, "sell", size),
      save: () => world.saveStrategy(ladder(symbol, { basic })),
      delete: () => parts.settings.strategies.delete(symbol),
      pause: () => fleet.pause(botOf(symbol), BY),
      play: () => fleet.play(botOf(symbol), BY),
      close: () => fleet.closePositions(botOf(symbol), BY),
      reduce: () => fleet.reducePositions(ACCOUNT, size * 2, BY),
      cancel: () => fleet.cancelOrders({ account: ACCOUNT }, BY),
    };
    return actions[kind]();
  }

  /** Worked out from the exchange alone: the most that each pair would hold if one side's orders all filled. */
  function excess({ engine }, set) {
    const most = [...engine.pairs.values()].map(({ symbol, size, open, price }) => {
      const entries = (side) =>
        open
          .filter((each) => !each.reduceOnly && each.side === side)
          .reduce((sum, each) => sum + each.quantity - each.filled, 0);
      return {
        symbol,
        notional: price * Math.max(Math.abs(size), Math.abs(size + entries("buy")), Math.abs(size - entries("sell"))),
      };
    });
    const total = most.reduce((sum, pair) => sum + pair.notional, 0);
    const over = (amount: number, name: string, scale = 1) =>
      set[name] > 0 && amount > set[name] * scale + 1e-6 ? [name] : [];
    return [
      ...most.flatMap(({ notional }) => over(notional, "max_position_notional")),
      ...over(total, "max_total_notional"),
      // Against the starting balance, since fees lower the margin after an order has passed.
      ...over(total, "max_leverage", 10_000),
      ...most.filter(
        ({ symbol, notional }) =>
          notional > 0 && set.allowed_symbols.length > 0 && !set.allowed_symbols.includes(symbol),
      ),
    ];
  }

  test("one by one or at once, on a slow exchange", async () => {
    let added = 0;
    const property = fc.asyncProperty(
      limits,
      fc.array(fc.array(call, { minLength: 1, maxLength: 4 }), { minLength: 4, maxLength: 10 }),
      async (set, rounds) => {
        const world = await scene({ symbols, account: { limits: set } });
        const excesses = [];
        let position = 0;
        world.weather.slow = 0.2;
        world.engine.subscribe((event) => {
          if (event.type !== "order") return;
          excesses.push(...excess(world, set));
          const { status, reduceOnly, quantity, price = 100, side, symbol } = event.order;
          position = world.engine.pair(symbol).size * (side === "buy" ? 1 : -1);
          if (status !== "open" || reduceOnly) return;
          added++;
          if (set.max_order_notional > 0 && (quantity + Math.min(0, position)) * price > set.max_order_notional + 1e-6)
            excesses.push("max_order_notional");
        });
        for (const calls of rounds)
          await world.during(Promise.allSettled(calls.map(async (each) => perform(world, each))));
        await world.during(world.fleet.closePositions({ account: ACCOUNT }, BY));
        expect(excesses).toEqual([]);
        expect(world.engine.positions()).toEqual([]);
        expect(world.violations).toEqual([]);
        world.kill();
      },
    );
    await fc.assert(property, { numRuns: Number(process.env.BURROW_LIVE_SEEDS ?? 100), seed: 1 });
    expect(added).toBeGreaterThan(500);
  });

  test("an account far past limits that were lowered can still reduce and close", async () => {
    const world = await scene();
    await order(world, "AUSDT", "buy", 50);
    world.saveAccount({ limits: { max_order_notional: 10, max_total_notional: 10, allowed_symbols: ["BUSDT"] } });
    await world.pass(1_000);
    expect(Object.keys(restingOrders(world)).sort()).toEqual(["exit", "stop_loss"]);
    expect(await order(world, "AUSDT", "sell", 20)).toMatchObject({ filled: 20 });
    await expect(order(world, "AUSDT", "sell", 31)).rejects.toMatchObject({ status: 403 });
    expect(await world.fleet.closePositions(botOf(), BY)).toBe(1);
  });
});
