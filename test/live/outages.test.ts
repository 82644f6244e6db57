import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { botOf, ladder, noticesLike, restingOrders, scene, trade } from "./support/scene.ts";
import { BY } from "./support/world.ts";

// One endpoint fails for minutes on end, while the rest of the exchange works.

const EXITS = { exit: "1@102", stop_loss: "1@78.4" };

test.each(["balance", "positions", "openOrders", "findOrder"])(
  "while %s is down, a fill that the stream lost still gets its exits, and no risk is added",
  async (endpoint) => {
    const world = await scene();
    world.outages.set(endpoint, "refuses");
    world.weather.lostEvent = 1;
    await trade(world, 98);
    await world.pass(2 * MINUTE_MS);
    expect(restingOrders(world)).toMatchObject(EXITS);
    world.outages.clear();
    await world.pass(2 * MINUTE_MS);
    expect(world.fleet.bots()).toMatchObject([{ state: "running", position: { size: 1 }, out_of_sync: false }]);
    expect(world.actions.filter(({ order }) => !order.reduceOnly)).toHaveLength(3);
  },
);

test("while positions is down, a trade by hand that the stream lost gets its exits, on any of many pairs", async () => {
  const symbols = Array.from({ length: 22 }, (_, index) => `A${index}USDT`);
  const world = await scene({ symbols });
  world.outages.set("positions", "refuses");
  world.weather.lostEvent = 1;
  const traded = ["A0USDT", "A9USDT", "A21USDT"];
  for (const symbol of traded)
    world.engine.place({ clientId: symbol, symbol, side: "buy", type: "market", quantity: 1 });
  await world.pass(2 * MINUTE_MS);
  for (const symbol of traded)
    expect(restingOrders(world, symbol)).toMatchObject({ exit: "1@102", stop_loss: "1@80.01" });
});

test("a start without the balance places exits and no entry, and the position can be closed", async () => {
  const world = await scene();
  world.kill();
  await trade(world, 98);
  world.engine.cancel(world.resting("AUSDT").long2.clientId);
  world.outages.set("balance", "refuses");
  await world.start();
  await world.pass(MINUTE_MS);
  expect(restingOrders(world)).toEqual({ ...EXITS, long3: "1@94" });
  expect(await world.during(world.fleet.closePositions(botOf(), BY))).toBe(1);
});

test("orders are not given up for lost while neither their list nor a look-up answers", async () => {
  const world = await scene();
  await trade(world, 98);
  world.outages.set("openOrders", "refuses").set("findOrder", "refuses");
  await world.pass(5 * MINUTE_MS);
  expect(world.actions).toHaveLength(5);
  expect(world.fleet.holdings()[0].orders).toHaveLength(4);
});

test("exits that cannot grow with the position are reported", async () => {
  const world = await scene();
  await trade(world, 98);
  world.outages.set("amend", "refuses");
  await trade(world, 96);
  await world.pass(2 * MINUTE_MS);
  expect(restingOrders(world)).toMatchObject(EXITS);
  expect(noticesLike(world, /long 2 from 97.*too small/)).toHaveLength(1);
  world.outages.clear();
  await world.pass(MINUTE_MS);
  expect(world.fleet.bots()).toMatchObject([{ unmanaged: false }]);
});

test("a stop that is being replaced does not wait for a leverage that cannot be set", async () => {
  const world = await scene({ likeBinance: true });
  await trade(world, 98);
  world.outages.set("setLeverage", "hangs");
  const changed = ladder("AUSDT", { basic: { leverage: 7 }, options: { stop_loss_long: 10 } });
  changed.mrs3.ma_long.push({ ...changed.mrs3.ma_long[0], multiplier: 0.92 });
  world.saveStrategy(changed);
  await world.pass(1_000);
  expect(restingOrders(world)).toMatchObject({ stop_loss: "1@88.2", long4: "1@92" });
});
