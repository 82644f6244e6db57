import { expect, onTestFinished } from "vitest";
import { MINUTE_MS } from "../../../src/core/time.ts";
import { ACCOUNT, World, type WorldOptions } from "./world.ts";

export const RULES = { tick_size: 0.01, qty_step: 0.01, min_qty: 0.01, min_notional: 5 };

const average = (multiplier: number) => ({ type: "SMA", source: "close", len: 2, multiplier });

/** At a steady price of 100: buys of 1 at 98, 96 and 94, an exit at 102, and a stop loss 20% below the entry. */
export function ladder(symbol = "AUSDT", changes = {}) {
  const { basic, ...rest } = changes;
  return {
    name: symbol,
    basic: { strategy: "mrs3", symbol, time_frame: "1h", use_short: false, lot_long: 1, ...basic },
    options: { stop_loss_long: 20 },
    mrs3: { ma_long: [0.98, 0.96, 0.94].map(average), ma_close_long: average(1.02) },
    ...rest,
  };
}

export function flatPast(world: World, minutes: number, price = 100) {
  return Array.from({ length: minutes }, (_, index) => {
    const openMs = world.clock.now() - (minutes - index) * MINUTE_MS;
    return { openMs, open: price, high: price, low: price, close: price, volume: 1 };
  });
}

/** A running fleet on pairs that have stood at 100, with a ladder on each unless `strategies` says otherwise. */
export async function scene(options: WorldOptions & { symbols?: string[]; strategies?: object[] } = {}) {
  const { symbols = ["AUSDT"], strategies = symbols.map((symbol) => ladder(symbol)) } = options;
  const world = new World(options);
  onTestFinished(() => expect(noticesLike(world, /invariant/i)).toEqual([]));
  for (const symbol of symbols) world.engine.list(symbol, { ...RULES }, 100, flatPast(world, 240));
  await world.start();
  for (const strategy of strategies) world.saveStrategy(strategy);
  await world.pass(1_000);
  return world;
}

export const botOf = (symbol = "AUSDT") => ({ account: ACCOUNT, strategy: symbol });

/** What rests on the exchange, as `slot: unfilled@price`. */
export function restingOrders(world: World, symbol = "AUSDT") {
  const orders = Object.entries(world.resting(symbol));
  return Object.fromEntries(
    orders.map(([slot, order]) => [slot, `${+(order.quantity - order.filled).toFixed(8)}@${order.price}`]),
  );
}

export async function trade(world: World, price: number, { symbol = "AUSDT", volume = undefined } = {}) {
  world.engine.trade(symbol, price, volume);
  await world.pass(1_000);
}

/** For `wrap`: replaces methods of the account. Each is given the real one first. */
export const intercepting = (methods) => (connection) => {
  const replaced = Object.entries(methods).map(([name, method]) => [
    name,
    (...args) => method(connection.account[name], ...args),
  ]);
  return { ...connection, account: { ...connection.account, ...Object.fromEntries(replaced) } };
};

export const noticesLike = (world: World, pattern: RegExp) => world.notices.filter((text) => pattern.test(text));
