import { STOP_LOSS_KEY } from "../../core/decision.ts";
import { type Instrument, toPrice, toQuantity, toSteps, toTicks } from "../../core/instrument.ts";
import type { KeyedOrder } from "../../core/keyed-order.ts";
import { KeyedOrders } from "../../core/keyed-orders.ts";
import { OPTION_SLOTS, Position } from "../../core/position.ts";
import { signOf } from "../../core/quantities.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { fillRow, LIQUIDATION_KEY } from "../../sim/fills.ts";
import type { FillRules } from "../../sim/run.ts";
import { childClientId } from "../client-id.ts";
import type { Candle, Side } from "../port.ts";
import type { PairState, PaperOrder } from "./state.ts";

export interface Execution {
  /** The resting order, or the client id of one that another's fill put in place within the minute. */
  order: PaperOrder | string;
  /** The key of that second kind. */
  key?: string;
  side: Side;
  quantity: number;
  price: number;
  maker: boolean;
}

/** The pair's position, without orders. */
export function positionOf(pair: PairState, stopLossLong = 0, stopLossShort = 0): Position {
  const { size, entryPrice, instrument } = pair;
  const position = new Position([], { stopLossLong, stopLossShort, dropsRemainder: false });
  position.setPosition(size < 0 ? -1 : 1, toSteps(Math.abs(size), instrument), entryPrice / instrument.tick_size, 0);
  return position;
}

/** The price at which an order rested when the minute opened; undefined when it did not. */
function priceAt(order: PaperOrder, minute: number): number | undefined {
  if (order.isSpent) return undefined;
  if (order.fromMinute <= minute) return order.price ?? 0;
  return order.earlier && order.earlier.fromMinute <= minute ? order.earlier.price : undefined;
}

/** A quick test that errs towards yes, so that most minutes need no fill model. */
function mayFill(order: PaperOrder, candle: Candle, tick: number): boolean {
  const price = priceAt(order, candle.openMs / MINUTE_MS);
  if (price === undefined || order.type === "market") return price !== undefined;
  return (order.type === "limit") === (order.side === "buy") ? candle.low <= price + tick : candle.high >= price - tick;
}

/** What a minute does to a pair. */
export interface PlayedMinute {
  executions: Execution[];
  /** The keyed orders that rested, as the minute has left them: undefined for one that has ended. */
  keyed: Map<PaperOrder, KeyedOrder | undefined>;
}

/** The keyed orders that rest, and those that their fills can bring on, in the order of their ranks. */
function keyedOrdersOf(resting: readonly PaperOrder[], minute: number, instrument: Instrument): KeyedOrder[] {
  const byKey = new Map<string, KeyedOrder>();
  for (const order of resting.flatMap(({ hints }) => hints?.unsent ?? [])) byKey.set(order.key, { ...order });
  for (const order of resting) {
    const { keyed, taker = false } = order.hints ?? {};
    if (!keyed) continue;
    const price = order.type === "market" ? {} : { [order.type]: toTicks(priceAt(order, minute) ?? 0, instrument) };
    // The account's limits may have left only the closing part of a reversal.
    byKey.set(keyed.key, { ...keyed, ...price, taker, mayOpen: !order.reduceOnly });
  }
  return [...byKey.values()].sort((a, b) => a.rank - b.rank);
}

/** What the tester's fill model makes of a closed minute and the orders that rested at its open. Changes nothing. */
export function playMinute(
  pair: PairState,
  candle: Candle,
  rules: FillRules & { maintenance_margin_rate: number },
): PlayedMinute | undefined {
  const { instrument, leverage, isolated } = pair;
  const mayLiquidate = isolated && pair.size !== 0;
  if (!mayLiquidate && !pair.orders.some((order) => mayFill(order, candle, instrument.tick_size))) return undefined;
  const minute = candle.openMs / MINUTE_MS;
  const ticks = (price: number): number => toTicks(price, instrument);
  const rank = (order: PaperOrder): number => order.hints?.rank ?? Number.MAX_SAFE_INTEGER;
  const resting = pair.orders.filter((order) => priceAt(order, minute) !== undefined).sort((a, b) => rank(a) - rank(b));
  const stopLossOf = (side: Side): { percent: number; clientId: string } | undefined =>
    resting.findLast((order) => order.side === side && order.hints?.stopLoss)?.hints?.stopLoss;
  const position = positionOf(pair, stopLossOf("buy")?.percent, stopLossOf("sell")?.percent);
  if (isolated) position.isolated = { leverage, maintenanceRate: rules.maintenance_margin_rate };

  /** By the name of its slot. */
  const named = new Map<string, PaperOrder>();
  for (const order of resting.filter(({ hints }) => !hints?.keyed)) {
    const own = rank(order) < OPTION_SLOTS ? position.slots[rank(order)] : undefined;
    const slot = own?.resting.type === "none" ? own : Object.assign(position.addSlot(), { name: order.clientId });
    const steps = toSteps(order.quantity - order.filled, instrument);
    slot.resting.set(
      order.type,
      signOf(order.side),
      ticks(priceAt(order, minute) ?? 0),
      steps,
      order.reduceOnly,
      order.reduceOnly,
    );
    slot.resting.taker = order.hints?.taker === true;
    named.set(slot.name, order);
  }
  const keyed = new KeyedOrders(position);
  keyed.open = keyedOrdersOf(resting, minute, instrument);
  const played = resting.flatMap((order) => {
    const key = order.hints?.keyed?.key;
    return key === undefined ? [] : [{ order, key, terms: keyed.find(key) }];
  });
  if (keyed.open.length > 0) position.observer = keyed;
  keyed.writeSlots();

  const executions: Execution[] = [];
  /** The order that a fill belongs to or, for one that the account never held, the client id that the fill carries. */
  const ownerOf = (key: string, side: Side): Execution["order"] => {
    const owner = named.get(key) ?? played.find(({ terms }) => terms && terms === keyed.find(key))?.order;
    if (owner || key === LIQUIDATION_KEY) return owner ?? "";
    const setAtOnce = key === STOP_LOSS_KEY ? stopLossOf(side === "buy" ? "sell" : "buy")?.clientId : undefined;
    const cause = executions[0]?.order ?? resting[0] ?? "";
    return setAtOnce ?? childClientId(typeof cause === "string" ? cause : cause.clientId, key);
  };
  const { open, high, low, close } = candle;
  const volume = toSteps(candle.volume, instrument);
  const row = { minute, open: ticks(open), high: ticks(high), low: ticks(low), close: ticks(close), volume };
  fillRow(position, row, rules, {
    onFill(key, sign, steps, fillTicks, maker): void {
      const side = sign === 1 ? "buy" : "sell";
      const [quantity, price] = [toQuantity(steps, instrument), toPrice(fillTicks, instrument)];
      executions.push({ order: ownerOf(key, side), key, side, quantity, price, maker });
    },
  });
  if (executions.length === 0) return undefined;
  return {
    executions,
    keyed: new Map(played.map(({ order, key, terms }) => [order, keyed.find(key) === terms ? terms : undefined])),
  };
}
