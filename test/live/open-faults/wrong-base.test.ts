import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../../src/core/time.ts";
import { botOf, ladder, noticesLike, restingOrders, trade } from "../support/scene.ts";
import { ACCOUNT, BY, type World } from "../support/world.ts";
import { buyEntries, checkedScene, ENTRIES, HOUR_MS, held, ordersOf, preparedScene, restart } from "./support.ts";

describe("a daily loss limit of 5% chains the returns between transfers", () => {
  /** A step is a transfer, or the loss that a position of 10, bought at 100 without a fee, has made so far. */
  async function haltsAfter(wallet: number, steps: ({ transfer: number } | { down: number } | "restart")[]) {
    const prepare = ({ engine }: World) => Object.assign(engine, { wallet, makerFee: 0, takerFee: 0 });
    const strategy = ladder("AUSDT", { is_runing: false });
    const world = await preparedScene(prepare, { strategy, account: { limits: { max_daily_loss_percent: 5 } } });
    const { engine } = world;
    const halts = [];
    for (const step of steps) {
      if (step === "restart") await restart(world);
      else if ("transfer" in step) engine.transfer(step.transfer);
      else {
        const order = { clientId: "web", symbol: "AUSDT", side: "buy", type: "limit", quantity: 10, price: 100 };
        if (engine.fills.length === 0) engine.place(order);
        engine.trade("AUSDT", 100);
        engine.trade("AUSDT", 100 - step.down / 10);
      }
      await world.pass(2 * MINUTE_MS);
      halts.push(world.fleet.limits(ACCOUNT).daily_loss_reached);
    }
    expect(engine.pair("AUSDT").size).toBe(10);
    return halts;
  }

  test.each([
    ["9,000 of 10,000 are withdrawn: at 950", 10_000, [{ transfer: -9_000 }, { down: 49 }, { down: 51 }]],
    ["also across a restart", 10_000, [{ transfer: -9_000 }, { down: 30 }, "restart", { down: 49 }, { down: 51 }]],
    ["10,000 join 0.50: at 500 lost", 0.5, [{ transfer: 10_000 }, { down: 0.03 }, { down: 490 }, { down: 510 }]],
    ["10,000 join nothing: at 500 lost", 0, [{ transfer: 10_000 }, { down: 490 }, { down: 510 }]],
    // 0.97 × (1 − 190 / 9,970) is 0.9515, and with 220 it is 0.9486.
    ["a deposit hides no loss before it", 1_000, [{ down: 30 }, { transfer: 9_000 }, { down: 220 }, { down: 250 }]],
    // 0.97 × (1 − 19 / 1,000) is 0.9516, and with 22 it is 0.9487.
    ["a withdrawal swells none", 10_000, [{ down: 300 }, { transfer: -8_700 }, { down: 319 }, { down: 322 }]],
    ["all leaves and comes back", 10_000, [{ transfer: -10_000 }, { transfer: 10_000 }, { down: 490 }, { down: 510 }]],
  ])("%s", async (_, wallet, steps) => {
    expect(await haltsAfter(wallet, steps)).toEqual(steps.map((_, index) => index === steps.length - 1));
  });
});

describe("only_profit on a live account uses the account's own fee rates", () => {
  const { mrs3 } = ladder();
  const exitAtEntry = { ...mrs3.ma_close_long, multiplier: 0.98 };
  const strategy = ladder("AUSDT", {
    mrs3: { ma_long: [mrs3.ma_long[0]], ma_close_long: exitAtEntry, distance_filter: 0, only_profit: true },
  });
  /** The first tick at which selling pays back 98 and both maker fees. */
  const breakEven = (fee: number) => Math.ceil((100 * 98 * (1 + fee)) / (1 - fee) - 1e-9) / 100;

  test.each([
    ["dearer than paper_costs", 0.002, 0.0002],
    ["cheaper than paper_costs", 0.0001, 0.005],
  ])("%s", async (_, makerFee, MakerFee) => {
    const prepare = ({ engine }: World) => Object.assign(engine, { makerFee, takerFee: 0.004 });
    const world = await preparedScene(prepare, { strategy, account: { paper_costs: { MakerFee } } });
    await trade(world, 98);
    expect(ordersOf(world, "exit")).toMatchObject([{ price: breakEven(makerFee) }]);
  });

  test("that could not be read at first", async () => {
    const prepare = (world: World) => {
      world.engine.makerFee = 0.002;
      world.outages.set("feeRates", "refuses");
    };
    const world = await preparedScene(prepare, { strategy });
    world.outages.clear();
    await world.pass(20 * MINUTE_MS);
    await trade(world, 98);
    expect(ordersOf(world, "exit")).toMatchObject([{ price: breakEven(0.002) }]);
  });
});

describe("the loss limits fire on a real loss", () => {
  const limits = { max_daily_loss_percent: 5 };
  const strategy = ladder("AUSDT", { basic: { lot_long: 20 }, options: { stop_loss_long: 50 } });
  const isHalted = (world: World) => world.fleet.limits(ACCOUNT).daily_loss_reached;

  /** Long 60 from 96, on a wallet of 10,000. */
  async function holding(account: object = { limits }) {
    const world = await preparedScene(() => {}, { strategy, account });
    await buyEntries(world, 3);
    await world.pass(MINUTE_MS);
    return world;
  }

  test("after midnight, while funding cannot be read", async () => {
    const world = await holding();
    world.kill();
    await world.pass(23.8 * HOUR_MS);
    await restart(world);
    world.outages.set("cashFlows", "refuses");
    world.engine.payFunding("AUSDT", 0.001);
    await world.pass(20 * MINUTE_MS);
    await trade(world, 80);
    await world.pass(20_000);
    expect(isHalted(world)).toBe(true);
  });

  test.each(["openOrders", "positions"])("while %s cannot be read", async (endpoint) => {
    const world = await holding({ limits, close_by_margin: { enabled: true, loss_balance: 9_500 } });
    world.outages.set(endpoint, "refuses");
    await world.pass(2 * MINUTE_MS);
    await trade(world, 80);
    await world.pass(2 * MINUTE_MS);
    expect([isHalted(world), held(world)]).toEqual([true, 0]);
  });

  test.each([
    ["a deposit does not hide a loss of 6.6% before it", 85, 20_000, true],
    ["a withdrawal does not swell a loss of 2.4% before it", 92, -8_000, false],
  ])("in downtime, %s", async (_, price, amount, halts) => {
    const world = await holding();
    world.kill();
    await trade(world, price);
    const closing = { clientId: "web", symbol: "AUSDT", side: "sell", type: "market", quantity: 60 };
    for (const order of world.engine.openOrders()) world.engine.cancel(order.clientId);
    world.engine.place(closing);
    await world.pass(HOUR_MS);
    world.engine.transfer(amount);
    await world.pass(MINUTE_MS);
    await restart(world, 2 * MINUTE_MS);
    expect(isHalted(world)).toBe(halts);
  });
});

test("close_by_margin ends although a delisted position cannot be closed", async () => {
  const account = { close_by_margin: { enabled: true, loss_balance: 9_990 } };
  const world = await checkedScene({ symbols: ["AUSDT", "BUSDT"], account });
  await trade(world, 94, { symbol: "BUSDT" });
  world.engine.trade("BUSDT", 85);
  world.engine.delist("BUSDT");
  await world.pass(10 * MINUTE_MS);
  expect(noticesLike(world, /close_by_margin fired.*bots are paused/)).toHaveLength(1);
  world.saveAccount();
  await world.during(world.fleet.play(botOf(), BY));
  await world.pass(MINUTE_MS);
  expect(restingOrders(world)).toEqual(ENTRIES);
});
