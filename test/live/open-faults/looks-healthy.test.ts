import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../../src/core/time.ts";
import { ladder, restingOrders } from "../support/scene.ts";
import type { World } from "../support/world.ts";
import { bot, buyEntries, checkedScene, ENTRIES, HOUR_MS, preparedScene, restingEntries } from "./support.ts";

const nothing = () => {};
const limited = (limits: object) => ({ account: { limits } });
const byPercent = { strategy: ladder("AUSDT", { basic: { lot_long: 0 } }) };
const noWallet = ({ engine }: World) => Object.assign(engine, { wallet: 0 });

describe("a bot that can place no entry is not running, says why, and runs again once it can", () => {
  const deposit = (world: World) => world.engine.transfer(10_000);
  const liftLimits = (world: World) => world.saveAccount();
  const restore = (world: World) => world.saveStrategy(ladder());

  test.each([
    ["no USDT, and sizes in percent", noWallet, byPercent, /wallet|balance|USDT/i, deposit],
    ["no USDT, and fixed lots", noWallet, {}, /margin|wallet|balance|USDT/i, deposit],
    ["max_order_notional", nothing, limited({ max_order_notional: 50 }), /max_order_notional/, liftLimits],
    ["max_total_notional", nothing, limited({ max_total_notional: 50 }), /max_total_notional/, liftLimits],
    ["max_leverage", nothing, limited({ max_leverage: 0.001 }), /max_leverage/, liftLimits],
    ["allowed_symbols", nothing, limited({ allowed_symbols: ["BUSDT"] }), /allowed_symbols/, liftLimits],
    [
      "entries below the pair's minimum",
      nothing,
      { strategy: ladder("AUSDT", { basic: { lot_long: 0.01 } }) },
      /minimum|too small|least/i,
      restore,
    ],
    [
      "an exchange that refuses every limit order",
      (world: World) => world.refusals.set("limit", "other"),
      {},
      /No limit orders for now/,
      (world: World) => world.refusals.clear(),
    ],
    [
      "a wallet that reads as empty from the start, beside a margin balance",
      (world: World) => world.wrongReadings.set("balance", (balance) => ({ ...balance, wallet: 0 })),
      {},
      /no USDT/,
      (world: World) => world.wrongReadings.clear(),
    ],
    [
      "an account in hedge mode",
      ({ engine }: World) => Object.assign(engine, { hedgeMode: true }),
      {},
      /hedge/i,
      ({ engine }: World) => Object.assign(engine, { hedgeMode: false }),
    ],
  ])("%s", async (_, prepare, options, why, mend) => {
    const world = await preparedScene(prepare, options);
    for (let minutes = 0; minutes < 10; minutes++) {
      await world.pass(MINUTE_MS + 7_000);
      expect(restingOrders(world)).toEqual({});
      expect(bot(world).state).not.toBe("running");
      expect(bot(world).status_text).toMatch(why);
    }
    mend(world);
    await world.pass(HOUR_MS);
    expect([bot(world).state, restingEntries(world)]).toEqual(["running", Object.keys(ENTRIES)]);
  });
});

test.each(["unavailable", "clock", "rate-limit"])(
  "a refusal that should pass (%s) but lasts is shown, and told once",
  async (reason) => {
    const world = await preparedScene((world) => world.refusals.set("limit", reason));
    await world.pass(5 * MINUTE_MS);
    expect(bot(world)).toMatchObject({ state: "exits_only", status_text: expect.stringContaining(reason) });
    expect(world.notices).toHaveLength(1);
  },
);

test("a bot with only some entries blocked is running", async () => {
  const world = await checkedScene(limited({ max_total_notional: 250 }));
  await world.pass(2 * MINUTE_MS);
  expect([bot(world).state, restingEntries(world).length]).toEqual(["running", 2]);
});

test("so is one whose ladder is full", async () => {
  const world = await checkedScene();
  await buyEntries(world, 3);
  await world.pass(2 * MINUTE_MS);
  expect([bot(world).state, restingEntries(world)]).toEqual(["running", []]);
});
