import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../../src/core/time.ts";
import { botOf, ladder, noticesLike, restingOrders, trade } from "../support/scene.ts";
import { BY, type World } from "../support/world.ts";
import {
  bot,
  buyEntries,
  checkedScene,
  covered,
  ENTRIES,
  HOUR_MS,
  held,
  ordersOf,
  preparedScene,
  restart,
} from "./support.ts";

const { mrs3 } = ladder();
const oneEntry = (changes = {}) =>
  ladder("AUSDT", { options: { stop_loss_long: 10 }, mrs3: { ...mrs3, ma_long: [mrs3.ma_long[0]] }, ...changes });

describe("a close has no share in another order's back-off", () => {
  test.each([
    ["four times", "other", 4],
    ["seven times", "other", 7],
    ["with a code that nobody knows", "unlisted", 2],
    ["as one too many", "too-many-orders", 4],
  ])("the stop at 88.2 is refused %s, then the price is 85", async (_, reason, times) => {
    const world = await checkedScene({ strategies: [oneEntry()] });
    world.refusals.set("stop", reason);
    await trade(world, 98);
    for (let seconds = 0; world.placed("stop_loss").length < times && seconds < 1_800; seconds++)
      await world.pass(1_000);
    expect(world.placed("stop_loss")).toHaveLength(times);
    await trade(world, 85);
    expect(held(world)).toBe(0);
  });

  test("the limit exit is refused for minutes, then the market take profit is reached", async () => {
    const options = { market_tp_long: true, market_tp_long_value: 2 };
    const world = await checkedScene({ strategies: [oneEntry({ options })] });
    world.refusals.set("limit", "other");
    await trade(world, 98);
    await world.pass(5 * MINUTE_MS);
    await trade(world, 101);
    // The rule is judged at a minute's close.
    await world.pass(MINUTE_MS);
    expect(held(world)).toBe(0);
  });

  test("stops and limits are refused for minutes, then the owner closes", async () => {
    const world = await checkedScene({ strategies: [oneEntry()] });
    world.refusals.set("stop", "other").set("limit", "other");
    await trade(world, 98);
    await world.pass(5 * MINUTE_MS);
    expect(bot(world).unmanaged).toBe(true);
    const closing = world.fleet.closePositions(botOf(), BY);
    await world.pass(1_000);
    expect(held(world)).toBe(0);
    await world.during(closing);
  });
});

describe("a refusal is retried as its kind deserves", () => {
  test("an exit that is refused for the moment rests within seconds, and nobody is alerted", async () => {
    const world = await checkedScene({ strategies: [oneEntry()] });
    world.refusals.set("stop", "busy");
    await trade(world, 98);
    world.refusals.clear();
    await world.pass(2_000);
    expect(covered(world, "stop_loss")).toBe(held(world));
    expect(noticesLike(world, /did not rest/)).toEqual([]);
  });

  test("a code that nobody knows, with no order behind it, is a refusal in the exchange's words", async () => {
    const world = await checkedScene({ strategies: [oneEntry()] });
    world.refusals.set("stop", "unlisted");
    await trade(world, 98);
    await world.pass(30_000);
    expect(world.placed("stop_loss")).toHaveLength(1);
    await world.pass(10 * MINUTE_MS);
    expect(noticesLike(world, /did not rest: Not today \(code 987654\)/)).toHaveLength(1);
    expect(world.placed("stop_loss").length).toBeLessThan(9);
    world.refusals.clear();
    await world.pass(6 * MINUTE_MS);
    expect(covered(world, "stop_loss")).toBe(held(world));
  });

  test("a stop whose amend meets such a code is replaced", async () => {
    const world = await checkedScene({ strategies: [ladder("AUSDT", { options: { stop_loss_long: 10 } })] });
    await trade(world, 98);
    world.refusals.set("stop", "unlisted");
    const stopListening = world.engine.subscribe(({ order }) => {
      if (order?.type === "stop" && order.status === "cancelled") world.refusals.clear();
    });
    await trade(world, 96);
    await world.pass(5_000);
    stopListening();
    expect([held(world), covered(world, "stop_loss")]).toEqual([2, 2]);
  });
});

describe("several orders cover a position that is above the largest one", () => {
  async function holdingSix(maxima: object, options = {}) {
    const prepare = ({ engine }: World) => Object.assign(engine.pair("AUSDT"), maxima);
    const world = await preparedScene(prepare, { strategy: ladder("AUSDT", { basic: { lot_long: 2 } }), ...options });
    await buyEntries(world, 3);
    return world;
  }
  const cover = (world: World) => [held(world), covered(world, "exit"), covered(world, "stop_loss")];

  describe.each([
    ["limit orders of 5", { limitMaximum: 5 }],
    ["market orders of 5", { marketMaximum: 5 }],
    ["both of 2.5", { limitMaximum: 2.5, marketMaximum: 2.5 }],
  ])("%s", (_, maxima) => {
    test.each([false, true])("through a new bar and a restart; stops cannot be amended: %s", async (likeBinance) => {
      const world = await holdingSix(maxima, { likeBinance });
      expect(cover(world)).toEqual([6, 6, 6]);
      await world.pass(HOUR_MS);
      expect(new Set(ordersOf(world, "exit").map((order) => order.price))).toEqual(new Set([101.49]));
      const sent = world.actions.length;
      await restart(world, 2 * MINUTE_MS);
      expect([cover(world), world.actions.length]).toEqual([[6, 6, 6], sent]);
      expect(bot(world)).toMatchObject({ state: "running", unmanaged: false });
    });

    test.each([102, 70])("all of it closes at %i while burrow is dead", async (price) => {
      const world = await holdingSix(maxima);
      world.kill();
      await trade(world, price);
      expect(held(world)).toBe(0);
    });

    test("they shrink with the position", async () => {
      const world = await holdingSix(maxima);
      await trade(world, 102, { volume: 4.5 });
      expect(cover(world)).toEqual([1.5, 1.5, 1.5]);
    });
  });

  test("a stop that is already passed closes all of it at once", async () => {
    const world = await holdingSix({ marketMaximum: 2.5 });
    await trade(world, 90);
    world.saveStrategy(ladder("AUSDT", { basic: { lot_long: 2 }, options: { stop_loss_long: 1 } }));
    await world.pass(2_000);
    expect(held(world)).toBe(0);
  });
});

describe("where the exchange can attach a stop to an entry", () => {
  const attaching = (options = {}) => checkedScene({ attachesStopLoss: true, ...options });
  const attachedStops = (world: World) => world.engine.openOrders().map((order) => order.stopLoss?.price);

  test("entries that fill while burrow is dead are stopped out", async () => {
    const world = await attaching();
    world.kill();
    await trade(world, 96);
    expect(ordersOf(world, "entry_stop").map((order) => [order.quantity, order.price])).toEqual([
      [1, 78.4],
      [1, 76.8],
    ]);
    await trade(world, 94, { volume: 0.5 });
    world.engine.trade("AUSDT", 75, 0);
    expect(held(world)).toBe(0);
  });

  test("so is a short", async () => {
    const ma_short = [{ ...mrs3.ma_long[0], multiplier: 1.02 }];
    const short = ladder("AUSDT", {
      basic: { use_long: false, use_short: true, lot_short: 1 },
      options: { stop_loss_short: 10 },
      mrs3: { ma_short, ma_close_short: mrs3.ma_long[0] },
    });
    const world = await attaching({ strategies: [short] });
    world.kill();
    await trade(world, 102);
    expect(ordersOf(world, "entry_stop")).toMatchObject([{ side: "buy", price: 112.2, quantity: 1 }]);
  });

  test("the bot's own stop replaces it, and only once that rests", async () => {
    const world = await attaching();
    world.refusals.set("stop", "other");
    await buyEntries(world, 2);
    await world.pass(MINUTE_MS);
    expect(covered(world, "entry_stop")).toBe(2);
    world.refusals.clear();
    await world.pass(5 * MINUTE_MS);
    expect(restingOrders(world)).toEqual({ long3: "1@94", exit: "2@102", stop_loss: "2@77.6" });
  });

  test("it follows the entry's price and the setting", async () => {
    const world = await attaching();
    await trade(world, 99);
    await world.pass(HOUR_MS);
    expect(attachedStops(world)).toEqual([78.01, 76.42, 74.82]);
    world.saveStrategy(ladder("AUSDT", { options: { stop_loss_long: 10 } }));
    await world.pass(1_000);
    expect(attachedStops(world).sort()).toEqual([84.18, 85.97, 87.76]);
    world.saveStrategy(ladder("AUSDT", { options: {} }));
    await world.pass(1_000);
    expect(attachedStops(world)).toEqual([undefined, undefined, undefined]);
  });

  test("its fill is the bot's own, and none outlives the position", async () => {
    const options = { stop_loss_long: 1, pause_trading_after_loss: true };
    const world = await attaching({ strategies: [ladder("AUSDT", { options })] });
    world.kill();
    for (const price of [98, 97, 100]) await trade(world, price);
    await restart(world);
    expect(world.fleet.fills(["main"], {}).fills.map((fill) => fill.cause)).toEqual(["bot", "bot"]);
    expect([restingOrders(world), noticesLike(world, /pause/).length]).toEqual([{}, 1]);
  });

  test("one that fires and comes back smaller, for the rest of its entry, is not taken for overfilled", async () => {
    const world = await attaching({ strategies: [oneEntry({ options: { stop_loss_long: 1 } })] });
    const sellByHand = (quantity: number) =>
      world.engine.place({ clientId: `web${quantity}`, symbol: "AUSDT", side: "sell", type: "market", quantity });
    world.refusals.set("stop", "other");
    await trade(world, 97.9, { volume: 0.8 });
    await world.pass(MINUTE_MS);
    world.kill();
    sellByHand(0.1);
    await trade(world, 97, { volume: 0 });
    await trade(world, 97.9);
    expect(ordersOf(world, "entry_stop")).toMatchObject([{ quantity: 0.2 }]);
    sellByHand(0.2);
    await trade(world, 100);
    world.refusals.clear();
    await restart(world, 5 * MINUTE_MS);
    expect([ordersOf(world, "entry_stop"), noticesLike(world, /Out of sync/)]).toEqual([[], []]);
  });

  test("one that is left after a close by hand is cancelled", async () => {
    const world = await attaching();
    world.kill();
    await buyEntries(world, 1);
    world.engine.place({ clientId: "web", symbol: "AUSDT", side: "sell", type: "market", quantity: 1 });
    await restart(world);
    expect(restingOrders(world)).toEqual(ENTRIES);
  });
});

test("an exchange that cannot attach a stop is sent none", async () => {
  const world = await checkedScene();
  expect(world.actions.map(({ order }) => order.stopLoss)).toEqual([undefined, undefined, undefined]);
});

test("a stop that the list leaves out is not replaced for look-ups that failed only with the whole exchange", async () => {
  const world = await checkedScene({ strategies: [oneEntry()] });
  await buyEntries(world, 1);
  const stops = () => ordersOf(world, "stop_loss").map((order) => order.clientId);
  const before = stops();
  world.wrongReadings.set("openOrders", (rows) => rows.filter((row) => row.type !== "stop"));
  world.outages.set("openOrders", "refuses").set("findOrder", "refuses");
  await world.pass(4 * MINUTE_MS);
  world.outages.delete("openOrders");
  await world.pass(55_000);
  world.outages.clear();
  await world.pass(MINUTE_MS);
  expect([stops(), before.length]).toEqual([before, 1]);
});

test("a position that the fills have spoken against is not believed once they fail", async () => {
  const world = await checkedScene({ strategies: [oneEntry()] });
  await buyEntries(world, 1);
  const before = restingOrders(world);
  world.wrongReadings.set("positions", (rows) => rows.map((row) => ({ ...row, size: -row.size })));
  await world.pass(2 * MINUTE_MS);
  world.outages.set("fills", "refuses");
  await world.pass(5 * MINUTE_MS);
  expect([restingOrders(world), noticesLike(world, /follows the exchange/)]).toEqual([before, []]);
  expect(before).toHaveProperty("stop_loss");
});
