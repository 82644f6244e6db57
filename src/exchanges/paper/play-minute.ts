import { toPrice, toQuantity, toSteps, toTicks } from "../../core/instrument.ts";
import { Position } from "../../core/position.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { fillRow } from "../../sim/fills.ts";
import type { FillRules } from "../../sim/run.ts";
import type { Candle, Side } from "../port.ts";
import type { PairState, PaperOrder } from "./state.ts";

/** A bot gives its stop loss this rank. */
const STOP_LOSS_RANK = 0;

export interface Execution {
  /** The resting order, or the client id of a stop loss that an entry set within the minute. */
  order: PaperOrder | string;
  side: Side;
  quantity: number;
  price: number;
  maker: boolean;
}

/** The pair's position, with a slot for each name. */
export function positionOf(pair: PairState, names: string[] = [], stopLossLong = 0, stopLossShort = 0): Position {
  const { size, entryPrice, instrument } = pair;
  const position = new Position(names, { stopLossLong, stopLossShort, dropsRemainder: false });
  position.setPosition(size < 0 ? -1 : 1, toSteps(Math.abs(size), instrument), entryPrice / instrument.tick_size, 0);
  return position;
}

/** The price at which an order rested when the minute opened; undefined when it did not. */
function priceAt(order: PaperOrder, minute: number): number | undefined {
  if (order.fromMinute <= minute) return order.price ?? 0;
  return order.earlier && order.earlier.fromMinute <= minute ? order.earlier.price : undefined;
}

/** A quick test that errs towards yes, so that most minutes need no fill model. */
function mayFill(order: PaperOrder, candle: Candle, tick: number): boolean {
  const price = priceAt(order, candle.openMs / MINUTE_MS);
  if (price === undefined || order.type === "market") return price !== undefined;
  return (order.type === "limit") === (order.side === "buy") ? candle.low <= price + tick : candle.high >= price - tick;
}

/** What the tester's fill model makes of a closed minute and the orders that rested at its open. Changes nothing. */
export function playMinute(pair: PairState, candle: Candle, rules: FillRules): Execution[] {
  if (!pair.orders.some((order) => mayFill(order, candle, pair.instrument.tick_size))) return [];
  const { instrument } = pair;
  const minute = candle.openMs / MINUTE_MS;
  const ticks = (price: number): number => toTicks(price, instrument);
  const rank = (order: PaperOrder): number => order.hints?.rank ?? Number.MAX_SAFE_INTEGER;
  const resting = pair.orders.filter((order) => priceAt(order, minute) !== undefined).sort((a, b) => rank(a) - rank(b));
  const stopLossOf = (side: Side): { percent: number; clientId: string } | undefined =>
    resting.findLast((order) => order.side === side && order.hints?.stopLoss)?.hints?.stopLoss;

  const names = resting.map((order) => order.clientId);
  const position = positionOf(pair, names, stopLossOf("buy")?.percent, stopLossOf("sell")?.percent);
  const slots = resting.map((order, index) => {
    const slot = rank(order) === STOP_LOSS_RANK ? position.stopLoss : (position.entries[index] ?? position.exit);
    const side = order.side === "buy" ? 1 : -1;
    const price = priceAt(order, minute) ?? 0;
    const steps = toSteps(order.quantity - order.filled, instrument);
    slot.resting.set(order.type, side, ticks(price), steps, order.reduceOnly, order.reduceOnly);
    slot.resting.taker = order.hints?.taker === true;
    return slot;
  });

  const executions: Execution[] = [];
  const { open, high, low, close } = candle;
  const volume = toSteps(candle.volume, instrument);
  const row = { minute, open: ticks(open), high: ticks(high), low: ticks(low), close: ticks(close), volume };
  fillRow(position, row, rules, {
    onFill(slot, side, steps, fillTicks, maker): void {
      executions.push({
        order: resting[slots.indexOf(slot)] ?? stopLossOf(side === 1 ? "sell" : "buy")?.clientId ?? "",
        side: side === 1 ? "buy" : "sell",
        quantity: toQuantity(steps, instrument),
        price: toPrice(fillTicks, instrument),
        maker,
      });
    },
  });
  return executions;
}
