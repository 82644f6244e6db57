import type { BrokerFill, Lot } from "./broker.ts";
import type { KeyedOrder } from "./keyed-order.ts";
import { minus, plus, signOf, tidy } from "./quantities.ts";
import type { ExitSettings } from "./settings.ts";
import { MINUTE_MS } from "./time.ts";

export type { Lot };

/** A fill, or without one an adoption, with the position that it left. */
export interface PositionChange {
  serial: number;
  minute: number;
  key: string | null;
  fill: { side: "buy" | "sell"; quantity: number; price: number; endsEntry: boolean } | null;
  size: number;
  entryPrice: number;
}

/** A strategy with keyed orders, as its latest decision left it. */
export interface KeyedMemory {
  /** The strategy and its time frame. */
  owner: string;
  state: unknown;
  /** When the latest bar that it has run closed; 0 before the first. */
  ranUntil: number;
  /** The serial of the latest change that it has seen, and the position after that. */
  seen: number;
  position: Pick<Facts, "size" | "entryPrice" | "openedAt" | "lots">;
  /** The trade that was open when it first decided; else -1. */
  foundTrade: number;
  /** The fills that its next bar is told of. */
  fills: readonly BrokerFill[];
  orders: readonly KeyedOrder[];
  withdrawn: readonly KeyedOrder[];
  /** The units of those orders. */
  tickSize: number;
  stepSize: number;
}

/** What decisions add to the facts. It is plain JSON. */
export interface Memory {
  /** The price has reached the trigger that moves the stop, during this position. */
  stopMoved: boolean;
  keyed?: KeyedMemory | undefined;
}

/** What follows from a pair's fills, in coins and prices. It is plain JSON, and never changed in place. */
export interface Facts {
  /** Negative when short. */
  size: number;
  entryPrice: number;
  /** The minute of the position's first fill. */
  openedAt: number;
  /** Grows whenever the position opens, closes or reverses. */
  trade: number;
  /** Oldest first. They add up to the position, and close first in, first out. */
  lots: readonly Lot[];
  /** By key, what each entry that has filled during this position still lacks: 0 once it has filled in full. */
  entries: Readonly<Record<string, number>>;
  /** Nobody knows which entries made the position, so nothing is added to it. */
  isInherited: boolean;
  /** The latest signal that opened a position, so that none opens two. */
  lastSignal: number;
  /** The worth of the position's entries, and the PnL that it has realised. */
  tradeCost: number;
  tradeGain: number;
  /** A trade's result has set off a pause, which lasts until the bot is played. */
  isHalted: boolean;
  memory: Memory;
  /** Counts the fills and adoptions. */
  serial: number;
  /** Those that `memory.keyed` has not seen, oldest first, and perhaps some that it has. */
  changes: readonly PositionChange[];
}

/** A fill, with what was known of its order. */
export interface KeyedFill {
  /** Null for an order that no strategy placed. */
  key: string | null;
  side: "buy" | "sell";
  quantity: number;
  price: number;
  timeMs: number;
  /** What its order had left to fill afterwards. */
  left: number;
  /** The signal that its order acted on. */
  signal?: number | undefined;
}

export type PauseRules = Pick<
  ExitSettings,
  "pause_trading_after_loss" | "loss_size" | "pause_trading_after_profit" | "profit_size"
>;

export const NO_FACTS: Facts = {
  ...{ size: 0, entryPrice: 0, openedAt: 0, trade: 0, lots: [], entries: {}, isInherited: false },
  ...{ lastSignal: 0, tradeCost: 0, tradeGain: 0, isHalted: false, memory: { stopMoved: false } },
  ...{ serial: 0, changes: [] },
};

/** Whether a trade with this result, in percent of its entries' cost, pauses the bot. */
export function setsOffPause(rules: PauseRules, percent: number): boolean {
  if (percent < 0) return rules.pause_trading_after_loss && -percent >= rules.loss_size - 1e-9;
  return percent > 0 && rules.pause_trading_after_profit && percent >= rules.profit_size - 1e-9;
}

/** How much of a fill reduces the position. */
export function closedBy(
  { size }: Pick<Facts, "size">,
  { side, quantity }: Pick<KeyedFill, "side" | "quantity">,
): number {
  return Math.min(quantity, Math.max(0, -size * signOf(side)));
}

/** Before the fee. */
export function realizedBy(facts: Facts, fill: Pick<KeyedFill, "side" | "quantity" | "price">): number {
  return Math.sign(facts.size) * closedBy(facts, fill) * minus(fill.price, facts.entryPrice) + 0;
}

function withoutOldest(lots: readonly Lot[], quantity: number): Lot[] {
  let left = quantity;
  return lots.flatMap((lot) => {
    const taken = Math.min(left, lot.quantity);
    left = minus(left, taken);
    return taken < lot.quantity ? { ...lot, quantity: minus(lot.quantity, taken) } : [];
  });
}

function flat(facts: Facts): Facts {
  const { lastSignal, isHalted, trade, memory } = facts;
  return { ...NO_FACTS, lastSignal, isHalted, trade: trade + 1, memory: { ...memory, stopMoved: false } };
}

function reduced(facts: Facts, fill: KeyedFill, quantity: number, rules: PauseRules | undefined): Facts {
  const tradeGain = facts.tradeGain + realizedBy(facts, fill);
  const size = plus(facts.size, signOf(fill.side) * quantity);
  if (size !== 0) return { ...facts, size, tradeGain, lots: withoutOldest(facts.lots, quantity) };
  const pauses = rules !== undefined && setsOffPause(rules, (100 * tradeGain) / facts.tradeCost);
  return { ...flat(facts), isHalted: facts.isHalted || pauses };
}

function increased(facts: Facts, fill: KeyedFill, quantity: number): Facts {
  const { key, price } = fill;
  const held = Math.abs(facts.size);
  const minute = Math.floor(fill.timeMs / MINUTE_MS);
  return {
    ...facts,
    ...(held === 0 && { openedAt: minute, trade: facts.trade + 1 }),
    size: plus(facts.size, signOf(fill.side) * quantity),
    entryPrice: tidy((facts.entryPrice * held + price * quantity) / (held + quantity)),
    lots: [...facts.lots, { key, quantity, price, minute }],
    entries: key === null ? facts.entries : { ...facts.entries, [key]: fill.left },
    lastSignal: Math.max(facts.lastSignal, fill.signal ?? 0),
    tradeCost: facts.tradeCost + quantity * price,
  };
}

/** `after`, with the change that led to it. */
function noted(before: Facts, after: Facts, timeMs: number, key: string | null, fill: PositionChange["fill"]): Facts {
  const { keyed } = before.memory;
  const serial = before.serial + 1;
  if (!keyed) return { ...after, serial, changes: [] };
  const change = {
    serial,
    minute: Math.floor(timeMs / MINUTE_MS),
    key,
    fill,
    size: after.size,
    entryPrice: after.entryPrice,
  };
  return { ...after, serial, changes: [...before.changes.filter((each) => each.serial > keyed.seen), change] };
}

/** `rules` are those of the settings that were in force at the fill. */
export function afterFill(facts: Facts, fill: KeyedFill, rules: PauseRules | undefined): Facts {
  const closed = closedBy(facts, fill);
  const left = closed > 0 ? reduced(facts, fill, closed, rules) : facts;
  const { side, quantity, price } = fill;
  const after = closed < quantity ? increased(left, fill, minus(quantity, closed)) : left;
  const endsEntry = closed < quantity && fill.left <= 0;
  return noted(facts, after, fill.timeMs, fill.key, { side, quantity, price, endsEntry });
}

/** An entry's order has ended as filled, though its fills add up to less than burrow expected. */
export function afterEntryDone(facts: Facts, key: string, timeMs: number): Facts {
  if (!facts.entries[key]) return facts;
  const fill = {
    side: facts.size > 0 ? "buy" : "sell",
    quantity: 0,
    price: facts.entryPrice,
    endsEntry: true,
  } as const;
  return noted(facts, { ...facts, entries: { ...facts.entries, [key]: 0 } }, timeMs, key, fill);
}

/** Takes the exchange's word for a position that no fill explains. A trade that it ends has no known result. */
export function afterAdoption(facts: Facts, size: number, entryPrice: number, timeMs: number): Facts {
  const keepsSide = Math.sign(size) === Math.sign(facts.size);
  const kept = keepsSide ? facts : flat(facts);
  if (size === 0) return noted(facts, kept, timeMs, null, null);
  const openedAt = keepsSide ? facts.openedAt : Math.floor(timeMs / MINUTE_MS);
  const lots = [{ key: null, quantity: Math.abs(size), price: entryPrice, minute: openedAt }];
  const tradeCost = Math.max(kept.tradeCost, Math.abs(size) * entryPrice);
  // Even a smaller one on the same side can be a new position, or hold an entry that filled unseen.
  return noted(facts, { ...kept, size, entryPrice, openedAt, lots, tradeCost, isInherited: true }, timeMs, null, null);
}
