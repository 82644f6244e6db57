import { type Instrument, toPrice, toQuantity, toSteps, toTicks } from "../../core/instrument.ts";
import { Position as Book, type PositionMemory } from "../../core/position.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { keyOfClientId } from "../../exchanges/client-id.ts";
import type { Fill, Order, Position } from "../../exchanges/port.ts";
import { minus, nearlyEqual, type OwnOrder, remainingOf, signOf, type Target, tidy } from "./own-order.ts";

/** For a pair whose rules the exchange no longer gives. */
const UNKNOWN_RULES: Instrument = { tick_size: 1e-8, qty_step: 1e-6, min_qty: 0, min_notional: 0 };
const REMEMBERED_ENDINGS = 32;

/** The journal's row for a pair. */
export interface LedgerState {
  instrument: Instrument;
  /** Negative when short. */
  size: number;
  entryPrice: number;
  memory: PositionMemory;
  /** Grows whenever the position opens, closes or reverses. */
  trade: number;
  orders: OwnOrder[];
  /** Every fill before this has been counted. */
  fillsReadMs: number;
  /** When the newest fill that has been counted happened. */
  lastFillMs?: number;
  firstSeenMs: number;
  /** When the position was last taken from the exchange rather than from fills. Earlier fills are already in it. */
  adoptedMs: number;
  /** Nobody knows which entries made the position: it was taken from the exchange, or its fills came out of order. */
  isInherited: boolean;
  leverage: number;
}

function plainBook(names: Iterable<string>): Book {
  const entries = [...new Set(names)].filter((name) => /^(long|short)\d+$/.test(name));
  return new Book(entries, { stopLossLong: 0, stopLossShort: 0, dropsRemainder: false });
}

/** What burrow knows of one pair of an account: the position, its own orders, and which entries have filled. */
export class Ledger {
  /** Holds the position. While a bot runs, it is its trader's. */
  book = plainBook([]);
  instrument = UNKNOWN_RULES;
  orders: OwnOrder[] = [];
  trade = 0;
  fillsReadMs = 0;
  lastFillMs = 0;
  firstSeenMs = 0;
  adoptedMs = 0;
  isInherited = false;
  /** As last set on the exchange. */
  leverage = 0;
  /** Grows with every change that burrow did not ask for. A decision holds for one revision only. */
  revision = 0;
  size = 0;
  entryPrice = 0;
  private readonly endedIds: string[] = [];

  constructor(state?: LedgerState) {
    if (!state) return;
    const { memory, ...rest } = state;
    Object.assign(this, rest);
    const named = [...memory.filled, ...Object.keys({ ...memory.remainderSteps, ...memory.signals })];
    this.book = plainBook([...named, ...state.orders.map((order) => order.slot)]);
    this.placeInBook(0);
    this.book.recall(memory);
  }

  get state(): LedgerState {
    const { instrument, size, entryPrice, trade, orders, fillsReadMs, firstSeenMs, adoptedMs, isInherited } = this;
    const times = { fillsReadMs, firstSeenMs, adoptedMs, lastFillMs: this.lastFillMs };
    return {
      instrument,
      size,
      entryPrice,
      memory: this.book.memory(),
      trade,
      orders,
      ...times,
      isInherited,
      leverage: this.leverage,
    };
  }

  /** Carries the position and its memory over to another book, or to other rules. */
  moveTo(book: Book, instrument: Instrument): void {
    const memory = this.book.memory();
    const { closedPercent } = this.book;
    const stepRatio = this.instrument.qty_step / instrument.qty_step;
    const valueRatio = (stepRatio * this.instrument.tick_size) / instrument.tick_size;
    for (const [slot, steps] of Object.entries(memory.remainderSteps)) {
      memory.remainderSteps[slot] = Math.max(1, Math.floor(steps * stepRatio + 1e-6));
    }
    this.book = book;
    this.instrument = instrument;
    this.placeInBook(0);
    book.recall({ ...memory, tradeCost: memory.tradeCost * valueRatio, tradeGain: memory.tradeGain * valueRatio });
    book.closedPercent = closedPercent;
  }

  find(clientId: string): OwnOrder | undefined {
    return this.orders.find((order) => order.clientId === clientId);
  }

  hasEnded(clientId: string): boolean {
    return this.endedIds.includes(clientId);
  }

  /** It has one of burrow's ids, but the ledger does not know it. */
  isStray({ clientId }: Order): boolean {
    return keyOfClientId(clientId) !== undefined && !this.find(clientId) && !this.hasEnded(clientId);
  }

  closesThisTrade(order: OwnOrder): boolean {
    return order.closesTrade === this.trade;
  }

  /** It was placed to close a position that has since ended. */
  isLeftOver(order: OwnOrder): boolean {
    return order.closesTrade !== undefined && order.closesTrade !== this.trade;
  }

  /** The order as a target that leaves it as it is. */
  asTarget(order: OwnOrder): Target {
    const { slot, side, type, price, reduceOnly, postOnly } = order;
    return {
      slot,
      side,
      type,
      price,
      quantity: remainingOf(order),
      reduceOnly,
      postOnly,
      closes: this.closesThisTrade(order),
    };
  }

  /** Notes what a resting order is now for. */
  assign(order: OwnOrder, target: Target): void {
    order.closesTrade = target.closes ? this.trade : undefined;
  }

  track({ closes, hints: _, ...terms }: Target, clientId: string): OwnOrder {
    const order: OwnOrder = {
      ...terms,
      ...{ clientId, ceiling: terms.quantity, state: "unconfirmed", counted: 0, reported: 0 },
      ...{ closesTrade: closes ? this.trade : undefined, afterAdoptionMs: this.adoptedMs },
    };
    this.orders.push(order);
    return order;
  }

  /** Takes up an open order that has one of burrow's ids but is not in the journal. */
  adoptOrder(found: Order, slot: string): void {
    const { side, type, price, quantity, reduceOnly, filled } = found;
    const closes = reduceOnly || this.size * signOf(side) < 0;
    const postOnly = type === "limit" && !reduceOnly;
    const order = this.track({ slot, side, type, price, quantity, reduceOnly, postOnly, closes }, found.clientId);
    Object.assign(order, { id: found.id, state: "open", counted: filled, reported: filled });
    if (closes && this.size * signOf(side) >= 0) order.closesTrade = -1;
    this.revision++;
  }

  /** Should it turn up on the exchange after all, it is a stray, and is taken up again. */
  forget(order: OwnOrder): void {
    this.orders = this.orders.filter((other) => other !== order);
  }

  /** Takes an accepted amend. The order may have filled at its new terms before the reply came. */
  noteAmended(order: OwnOrder, terms: Pick<OwnOrder, "price" | "quantity" | "closesTrade">): void {
    Object.assign(order, terms, { ceiling: terms.quantity });
    if (this.orders.includes(order)) this.retireIfDone(order);
  }

  /** An entry that has filled in part during this position counts as filled. */
  dropRemainder(order: OwnOrder): void {
    const slot = this.book.entries.find((each) => each.name === order.slot);
    if (!slot || slot.remainderSteps <= 0 || order.filledInTrade !== this.trade) return;
    slot.filled = true;
    slot.remainderSteps = 0;
  }

  /** Takes from a report only what cannot go backwards, since reports can repeat and come out of order. */
  observe(order: OwnOrder, report: Order): void {
    order.id ??= report.id;
    order.reported = Math.max(order.reported, report.filled);
    if (order.state === "unconfirmed" && report.status === "open") order.state = "open";
    if (report.status !== "open" && order.state !== "filled" && order.state !== "cancelled") {
      if (order.state !== "cancelling" || report.status === "filled") this.revision++;
      order.state = report.status;
    }
    this.retireIfDone(order);
  }

  /** Whether a fill is older than the position that was taken from the exchange, and so already part of it. */
  predatesPosition(fill: Fill): boolean {
    return fill.timeMs <= this.adoptedMs && this.find(fill.clientId)?.afterAdoptionMs !== this.adoptedMs;
  }

  /** Counts a fill that has not been seen before, and answers the PnL that it realised. */
  applyFill(fill: Fill): number {
    const order = this.find(fill.clientId);
    const pnl = this.predatesPosition(fill) ? 0 : this.movePosition(fill, order);
    this.lastFillMs = Math.max(this.lastFillMs, fill.timeMs);
    this.revision++;
    if (!order) return pnl;
    const foreseen = Math.min(order.assumed ?? 0, fill.quantity);
    if (foreseen > 0) order.assumed = minus(order.assumed ?? 0, foreseen);
    order.counted = tidy(order.counted + minus(fill.quantity, foreseen));
    order.filledInTrade = this.trade;
    this.retireIfDone(order);
    return pnl;
  }

  holds(position: Position | undefined): boolean {
    return nearlyEqual(this.size, position?.size ?? 0);
  }

  /** Takes the exchange's word for the position, as of `atMs`. */
  adoptPosition(position: Position | undefined, atMs: number): void {
    const size = position?.size ?? 0;
    const changesSide = Math.sign(size) !== Math.sign(this.size);
    if (changesSide) this.trade++;
    // Even a smaller one on the same side can be a new position, or hold an entry that filled unseen.
    this.isInherited = size !== 0;
    for (const order of this.orders) if (size * signOf(order.side) > 0) this.spendSignal(order);
    this.size = size;
    this.adoptedMs = atMs;
    this.correctEntryPrice(position?.entryPrice ?? 0, atMs);
    // Its result is unknown, so no option may judge it.
    if (changesSide) this.book.closedPercent = Number.NaN;
  }

  /** Takes the exchange's word for what an order has filled, when its fills never came. */
  assumeFills(order: OwnOrder): void {
    const unseen = minus(order.reported, order.counted);
    if (unseen <= 0) return;
    order.assumed = tidy((order.assumed ?? 0) + unseen);
    order.counted = order.reported;
    this.spendSignal(order);
    // The size can agree by chance, as when an exit and an entry of one size have both filled.
    if (!order.reduceOnly && this.size * signOf(order.side) > 0) this.isInherited = true;
  }

  correctEntryPrice(entryPrice: number, atMs: number): void {
    this.entryPrice = entryPrice;
    this.placeInBook(Math.floor(atMs / MINUTE_MS));
    this.revision++;
  }

  /** Puts what really rests into the book's slots, for a trader to start from. */
  loadSlots(): void {
    for (const slot of this.book.slots) {
      const order = this.orders.find((each) => each.slot === slot.name && !this.isLeftOver(each));
      const steps = order ? toSteps(remainingOf(order), this.instrument) : 0;
      if (!order || steps <= 0) slot.resting.set("none", 1, 0, 0, false, false);
      else {
        const ticks = toTicks(order.price ?? 0, this.instrument);
        slot.resting.set(order.type, signOf(order.side), ticks, steps, this.closesThisTrade(order), order.reduceOnly);
      }
    }
  }

  private movePosition(fill: Fill, order: OwnOrder | undefined): number {
    const { book, instrument } = this;
    const side = signOf(fill.side);
    const steps = this.stepsOf(fill.quantity);
    const ticks = tidy(fill.price / instrument.tick_size);
    const slotName = keyOfClientId(fill.clientId);
    const slot = book.slots.find((each) => each.name === slotName);
    if (slot) slot.resting.steps = order ? this.stepsOf(remainingOf(order)) : steps;

    const pnl = book.gainAt(ticks, book.closedBy(side, steps)) * instrument.tick_size * instrument.qty_step;
    const sideBefore = Math.sign(this.size);
    const minute = Math.floor(fill.timeMs / MINUTE_MS);
    book.fill(slot, side, steps, ticks, minute);
    this.size = minus(this.size, -side * fill.quantity);
    this.entryPrice = this.size === 0 ? 0 : toPrice(book.entryTicks, instrument);
    if (toQuantity(book.side * book.steps, instrument) !== this.size) this.placeInBook(minute);
    if (Math.sign(this.size) !== sideBefore) {
      this.trade++;
      this.isInherited = false;
    }
    return pnl + 0;
  }

  /** A market entry that filled unseen has used its signal, which must not open a second position. */
  private spendSignal(order: OwnOrder): void {
    const { book } = this;
    const slot = book.entries.find((each) => each.name === order.slot);
    if (slot && order.type === "market" && !order.reduceOnly) book.lastSignal = Math.max(book.lastSignal, slot.signal);
  }

  private retireIfDone(order: OwnOrder): void {
    const hasEnded = order.state === "filled" || order.state === "cancelled";
    if (order.counted < order.ceiling && !(hasEnded && order.counted >= order.reported)) return;
    this.forget(order);
    if (this.endedIds.push(order.clientId) > REMEMBERED_ENDINGS) this.endedIds.shift();
    // An amend that the fill overtook can leave an entry filled for less than the size that burrow knew.
    if (order.state === "filled" || order.counted >= order.ceiling) this.dropRemainder(order);
  }

  /** Whole, unless the exchange has changed the step under an open position. */
  private stepsOf(quantity: number): number {
    const steps = quantity / this.instrument.qty_step;
    return Math.abs(steps - Math.round(steps)) < 1e-4 ? Math.round(steps) : steps;
  }

  private placeInBook(minute: number): void {
    const entryTicks = tidy(this.entryPrice / this.instrument.tick_size);
    this.book.setPosition(this.size < 0 ? -1 : 1, this.stepsOf(Math.abs(this.size)), entryTicks, minute);
  }
}
