import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../../src/core/time.ts";
import { ladder, restingOrders, trade } from "../support/scene.ts";
import type { World } from "../support/world.ts";
import { bot, checkedScene, ENTRIES, HOUR_MS, preparedScene } from "./support.ts";

const changeRules = (world: World, rules: object) => Object.assign(world.engine.pair("AUSDT").instrument, rules);
/** Long enough to read the rules again and to decide on the next bar. */
const REREAD_MS = HOUR_MS + MINUTE_MS;

describe("a pair's rules are read again, though no order is refused", () => {
  test.each([false, true])("the tick goes from 0.01 to 0.0001 at 0.2149; reads fail at first: %s", async (fails) => {
    const world = await preparedScene(() => {}, {
      price: 0.2149,
      strategy: ladder("AUSDT", { basic: { lot_long: 100 } }),
    });
    changeRules(world, { tick_size: 0.0001 });
    if (fails) world.outages.set("instrument", "refuses");
    await world.pass(20 * MINUTE_MS);
    world.outages.clear();
    await world.pass(REREAD_MS - 20 * MINUTE_MS);
    expect(restingOrders(world)).toEqual({ long1: "100@0.2106", long2: "100@0.2063", long3: "100@0.202" });
  });

  test("the step goes from 1 to 0.01", async () => {
    const strategy = ladder("AUSDT", { basic: { lot_long: 1.75 } });
    const world = await preparedScene(() => {}, { strategy, rules: { qty_step: 1 } });
    expect(restingOrders(world)).toEqual(ENTRIES);
    changeRules(world, { qty_step: 0.01 });
    await world.pass(REREAD_MS);
    expect(restingOrders(world)).toEqual({ long1: "1.75@98", long2: "1.75@96", long3: "1.75@94" });
  });

  test("the least notional falls to where the entries fit", async () => {
    const world = await preparedScene(() => {}, { rules: { min_notional: 100 } });
    expect(restingOrders(world)).toEqual({});
    changeRules(world, { min_notional: 5 });
    await world.pass(REREAD_MS);
    expect([bot(world).state, restingOrders(world)]).toEqual(["running", ENTRIES]);
  });

  test("the tick and the step change under a position, which keeps its size and its exits", async () => {
    const world = await checkedScene({ strategies: [ladder("AUSDT", { basic: { time_frame: "2h" } })] });
    await trade(world, 98);
    await trade(world, 96, { volume: 0.4 });
    await trade(world, 99);
    changeRules(world, { tick_size: 0.001, qty_step: 0.001 });
    await world.pass(16 * MINUTE_MS);
    world.fleet.decideNow("AUSDT");
    await world.pass(MINUTE_MS);
    expect(restingOrders(world)).toEqual({ long2: "0.6@96", long3: "1@94", exit: "1.4@102", stop_loss: "1.4@77.943" });
  });
});

describe("the owner changes the pair's margin on the exchange's site", () => {
  const large = ladder("AUSDT", { basic: { lot_long: 60 } });

  test.each([1, 50])("a leverage of %i is set back within the hour", async (leverage) => {
    const world = await checkedScene();
    world.engine.pair("AUSDT").leverage = leverage;
    await world.pass(REREAD_MS);
    expect(world.engine.pair("AUSDT").leverage).toBe(10);
  });

  test("a leverage of 1 is set back after a refusal for margin", async () => {
    const world = await checkedScene();
    world.engine.pair("AUSDT").leverage = 1;
    world.saveStrategy(large);
    await world.pass(3 * MINUTE_MS);
    expect(restingOrders(world)).toEqual({ long1: "60@98", long2: "60@96", long3: "60@94" });
  });

  test("one that cannot be set back is named as the cause", async () => {
    const world = await checkedScene();
    world.engine.pair("AUSDT").leverage = 1;
    world.outages.set("setLeverage", "refuses");
    world.saveStrategy(large);
    await world.pass(3 * MINUTE_MS);
    expect([bot(world).status_text, ...world.notices].join("\n")).toMatch(/leverage/i);
  });

  test("isolated margin is set back or named within the hour", async () => {
    const world = await checkedScene();
    world.engine.pair("AUSDT").isolated = true;
    await world.pass(REREAD_MS);
    const told = [bot(world).status_text, ...world.notices].join("\n");
    expect(!world.engine.pair("AUSDT").isolated || /isolated|margin mode/i.test(told), told).toBe(true);
  });
});
