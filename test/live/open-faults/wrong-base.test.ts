import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../../src/core/time.ts";
import { ladder, trade } from "../support/scene.ts";
import { ACCOUNT, type World } from "../support/world.ts";
import { ordersOf, preparedScene, restart } from "./support.ts";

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
