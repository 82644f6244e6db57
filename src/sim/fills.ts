import type { Book } from "../core/book.ts";
import type { Order, Side, Slot } from "../core/slot.ts";
import type { FillRules } from "./run.ts";

/** One minute's candle in ticks and steps. A minute without a row fills nothing, so it is never passed in. */
export interface Row {
  minute: number;
  open: number;
  high: number;
  low: number;
  close: number;
  volume: number;
}

export interface FillListener {
  /** Called before the book changes, so `closedBy` and `gainAt` still describe the position that the fill meets. */
  onFill(slot: Slot, side: Side, steps: number, ticks: number, maker: boolean): void;
}

/** The price moves down (-1) or up (1). */
type Leg = Side;

/** The price of a market order at a reference price, made worse by slippage. It is not rounded. */
export function slipped(ticks: number, side: Side, rules: Pick<FillRules, "SlippagePercent">): number {
  return ticks * (1 + side * rules.SlippagePercent);
}

/** Buy limits and sell stops wait below the price; sell limits and buy stops above it. */
export function legOf(order: Order): Leg {
  return (order.type === "limit") === (order.side === 1) ? -1 : 1;
}

/** The order that the price meets next on a leg. */
function nextTouched(book: Book, row: Row, leg: Leg, rules: FillRules, volumeLeft: number): Slot | undefined {
  const reach = leg === 1 ? row.high : row.low;
  const limitMargin = rules.order_limit_fill_plus_tick ? 1 : 0;
  let next: Slot | undefined;
  for (const slot of book.slots) {
    const order = slot.resting;
    if (order.type === "none" || legOf(order) !== leg) continue;
    const isLimit = order.type === "limit";
    if (isLimit && volumeLeft <= 0) continue;
    if (leg * (reach - order.ticks) < (isLimit && !takesAtOpen(order, row) ? limitMargin : 0)) continue;
    if (order.reduceOnly && order.side !== -book.side) continue;
    const ahead = next ? leg * (next.resting.ticks - order.ticks) : 1;
    if (ahead > 0 || (ahead === 0 && !isLimit && next?.resting.type === "limit")) next = slot;
  }
  return next;
}

function takesAtOpen(order: Order, row: Row): boolean {
  return order.taker && order.side * (order.ticks - row.open) >= 0;
}

function firstLeg(book: Book, row: Row): Leg {
  if (book.side !== 0) return book.side === 1 ? -1 : 1;
  // An entry sent across the market has filled before the price moves either way.
  for (const { resting } of book.entries)
    if (resting.type === "limit" && takesAtOpen(resting, row)) return legOf(resting);
  return row.close >= row.open ? -1 : 1;
}

function priceOf(order: Order, row: Row, rules: FillRules): number {
  const { side, ticks } = order;
  const worse = side === 1 ? Math.max : Math.min;
  if (order.type === "market") return slipped(rules.order_market_delay ? row.close : row.open, side, rules);
  if (order.type === "stop") {
    return slipped(rules.order_trigger_fill_worst ? worse(row.high, row.low) : worse(ticks, row.open), side, rules);
  }
  if (!takesAtOpen(order, row)) return ticks;
  const price = slipped(row.open, side, rules);
  return side * (price - ticks) > 0 ? ticks : price;
}

function execute(book: Book, slot: Slot, most: number, row: Row, rules: FillRules, listener: FillListener): number {
  const order = slot.resting;
  const steps = Math.min(order.steps, most, order.reduceOnly ? book.steps : order.steps);
  const ticks = priceOf(order, row, rules);
  listener.onFill(slot, order.side, steps, ticks, order.type === "limit" && !takesAtOpen(order, row));
  book.fill(slot, order.side, steps, ticks, row.minute);
  return steps;
}

function fillLeg(book: Book, row: Row, leg: Leg, rules: FillRules, listener: FillListener): boolean {
  const unlimited = Number.POSITIVE_INFINITY;
  let volumeLeft = rules.LimitOrderVolumeCheck ? row.volume : unlimited;
  let slot = nextTouched(book, row, leg, rules, volumeLeft);
  if (!slot) return false;
  while (slot) {
    const sideBefore = book.side;
    if (slot.resting.type === "limit") volumeLeft -= execute(book, slot, volumeLeft, row, rules, listener);
    else execute(book, slot, unlimited, row, rules, listener);
    if (sideBefore !== 0 && book.side !== sideBefore) break;
    slot = nextTouched(book, row, leg, rules, volumeLeft);
  }
  return true;
}

/**
 * The fill model of the tester and of paper accounts: fills what one minute's row touches, and says whether anything
 * did. A candle hides the order of its prices, so only one leg fills, and the adverse one goes first.
 */
export function fillRow(book: Book, row: Row, rules: FillRules, listener: FillListener, adverseOnly = false): boolean {
  for (const slot of book.slots) {
    const order = slot.resting;
    if (order.type !== "market" || (order.reduceOnly && order.side !== -book.side)) continue;
    execute(book, slot, order.steps, row, rules, listener);
    return true;
  }
  const first = firstLeg(book, row);
  let filled = fillLeg(book, row, first, rules, listener);
  if (!filled && adverseOnly) return false;
  filled ||= fillLeg(book, row, first === 1 ? -1 : 1, rules, listener);
  for (const slot of book.entries) slot.resting.taker = false;
  return filled;
}
