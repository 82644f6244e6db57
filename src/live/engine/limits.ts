import type { Side } from "../../exchanges/port.ts";
import type { Message } from "../../platform/messages.ts";
import type { AccountLimits, AccountSettings } from "../../settings/index.ts";
import { say } from "./messages.ts";

/** The unfilled part of an order that is not reduce-only. */
export interface Resting {
  side: Side;
  quantity: number;
}

/** How an account would stand with one more order, in its settlement coin. */
export interface Standing {
  symbol: string;
  /** The part of the order that opens or adds. */
  order: number;
  position: number;
  total: number;
  margin: number;
}

/** Lets an order of exactly the limit pass despite binary dust. */
const SLACK = 1 + 1e-12;

/** The position plus the larger side's entries, in coins. What would first close the position is not an entry. */
export function exposureOf(size: number, orders: readonly Resting[]): number {
  let buys = Math.min(0, size);
  let sells = Math.min(0, -size);
  for (const { side, quantity } of orders) {
    if (side === "buy") buys += quantity;
    else sells += quantity;
  }
  return Math.abs(size) + Math.max(0, buys, sells);
}

export function hasNotionalLimits(limits: AccountLimits): boolean {
  const { max_order_notional, max_position_notional, max_total_notional, max_leverage, allowed_symbols } = limits;
  return max_order_notional + max_position_notional + max_total_notional + max_leverage + allowed_symbols.length > 0;
}

/** The limit that an order which adds risk would pass, in words. */
export function breachOf(
  { limits, settlement_coin: coin }: AccountSettings,
  { symbol, order, position, total, margin }: Standing,
): Message | undefined {
  const { max_order_notional, max_position_notional, max_total_notional, max_leverage, allowed_symbols } = limits;
  const passes = (amount: number, limit: number): boolean => limit > 0 && !(amount <= limit * SLACK);
  if (allowed_symbols.length > 0 && !allowed_symbols.some((allowed) => allowed.toUpperCase() === symbol)) {
    return say.pair_not_allowed({ symbol, allowed: allowed_symbols });
  }
  if (passes(order, max_order_notional)) {
    return say.over_order_limit({ amount: order, coin, limit: max_order_notional });
  }
  if (passes(position, max_position_notional)) {
    return say.over_position_limit({ symbol, amount: position, coin, limit: max_position_notional });
  }
  if (passes(total, max_total_notional)) {
    return say.over_total_limit({ amount: total, coin, limit: max_total_notional });
  }
  if (passes(margin > 0 ? total / margin : Number.POSITIVE_INFINITY, max_leverage)) {
    return say.over_leverage_limit({ amount: total, margin, coin, limit: max_leverage });
  }
  return undefined;
}
