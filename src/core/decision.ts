import { type Bars, closedBarAt } from "./bars.ts";
import { explainSlot } from "./explain.ts";
import type { Facts, Memory } from "./facts.ts";
import { Indicators, NO_LEVEL, toLevel } from "./indicators.ts";
import { type Instrument, toPrice, toQuantity, toSteps, toTicks } from "./instrument.ts";
import type { PositionMemory } from "./position.ts";
import { signOf, tidy } from "./quantities.ts";
import type { TradingSettings } from "./settings.ts";
import { crosses, type Order, type Slot } from "./slot.ts";
import { type Alert, Moment } from "./strategy.ts";
import { Trader } from "./trader.ts";

// The tester's trader as a pure function of plain values, for bots on exchanges and on paper.

export const STOP_LOSS_KEY = "stop_loss";

/** An order as an exchange has it, in coins and prices. */
export interface OrderTerms {
  /** The strategy's name for it. At most one order is wanted under a key. */
  key: string;
  side: "buy" | "sell";
  type: "limit" | "stop" | "market";
  price?: number | undefined;
  /** What is still to fill. */
  quantity: number;
  reduceOnly: boolean;
  postOnly: boolean;
  /** It closes or reverses the position, and must not outlive it. */
  closes: boolean;
}

/** What a paper account needs besides an order's terms, to fill a minute as the tester does. */
export interface FillHints {
  /** Orders at one price fill in ascending rank. */
  rank: number;
  /** A limit sent across the market, which takes at the next open. */
  taker?: boolean;
}

export interface WantedOrder extends OrderTerms {
  /** It fills at most once during a position. */
  fillsOnce?: boolean | undefined;
  /** The signal that a market entry acts on. */
  signal?: number | undefined;
  /** Its one-cancels-other group. */
  group?: string | undefined;
  /** The stop loss that its fill calls for: its distance in percent, and its price were this the only entry. */
  stopLoss?: { percent: number; price: number } | undefined;
  hints?: FillHints | undefined;
}

export interface Situation {
  settings: TradingSettings;
  instrument: Instrument;
  fees: { MakerFee: number; TakerFee: number };
  /** The closed bars. Indicators are cached for as long as this object lives. */
  bars: Bars;
  /** The closed minutes from `minutesWantedFrom` on, oldest first. */
  minutes: readonly { openMs: number; open: number; high: number; low: number; close: number }[];
  minute: number;
  lastPrice: number;
  balance: { wallet: number; margin: number } | undefined;
  /** False wants nothing that adds risk: entries are withdrawn and a reversal only closes. */
  mayAdd: boolean;
  /** The latest, for a strategy that reads them. */
  alert: Alert | undefined;
  facts: Facts;
  /** What rests on the exchange now, one order for each key. */
  resting: readonly OrderTerms[];
}

/** Why a key is as it is after a decision. */
export interface KeyReason {
  key: string;
  isEntry: boolean;
  reason: Slot["reason"];
  text: string;
  level: number | undefined;
}

export interface Decision {
  /** In the order that breaks ties. */
  orders: WantedOrder[];
  /** Wanted, but across the market. Each takes its key's place once it no longer is. */
  held: WantedOrder[];
  reasons: KeyReason[];
  /** A price in profit at which the next closed minute calls for a decision. */
  alarm: number | undefined;
  /** The same object as in the facts, unless the decision has changed it. */
  memory: Memory;
}

const INHERITED = "it is not known which entries made this position, so nothing is added to it";

const cachedIndicators = new WeakMap<Bars, Indicators>();

/** Whole, unless the exchange has changed the step under an open position. */
function stepsOf(quantity: number, { qty_step }: Instrument): number {
  const steps = quantity / qty_step;
  return Math.abs(steps - Math.round(steps)) < 1e-4 ? Math.round(steps) : steps;
}

/** The facts in ticks and steps, as the tester keeps them. */
export function inTicks(facts: Facts, instrument: Instrument): PositionMemory {
  const unit = instrument.tick_size * instrument.qty_step;
  const entries = Object.entries(facts.entries);
  const lacking = entries.filter(([, left]) => left > 0);
  return {
    ...{ openedAt: facts.openedAt, lastSignal: facts.lastSignal, signals: {} },
    filled: entries.filter(([, left]) => left <= 0).map(([key]) => key),
    remainderSteps: Object.fromEntries(lacking.map(([key, left]) => [key, Math.max(1, toSteps(left, instrument))])),
    ...{ stopMoved: facts.memory.stopMoved, halted: facts.isHalted },
    ...{ tradeCost: facts.tradeCost / unit, tradeGain: facts.tradeGain / unit },
  };
}

function traderFor(situation: Situation): Trader {
  const { settings, instrument, fees, bars, alert, minute, facts, resting } = situation;
  const indicators = cachedIndicators.get(bars) ?? new Indicators(bars);
  cachedIndicators.set(bars, indicators);
  // An alert is acted on as it comes, where the tester waits for the minute's end.
  const alerts = alert ? [{ ...alert, minute: Math.min(alert.minute, minute) }] : [];
  const trader = new Trader({ settings, instrument, indicators, fees, alerts });
  const { position } = trader;
  const entryTicks = tidy(facts.entryPrice / instrument.tick_size);
  position.setPosition(facts.size < 0 ? -1 : 1, stepsOf(Math.abs(facts.size), instrument), entryTicks, facts.openedAt);
  position.recall(inTicks(facts, instrument));
  for (const { slot, side } of trader.entries) {
    slot.filled ||=
      (facts.isInherited && side === position.side) || (position.rules.dropsRemainder && slot.remainderSteps > 0);
  }
  for (const { key, type, side, price = 0, quantity, closes, reduceOnly } of resting) {
    const steps = toSteps(quantity, instrument);
    const slot = steps > 0 ? position.slots.find(({ name }) => name === key) : undefined;
    slot?.resting.set(type, signOf(side), toTicks(price, instrument), steps, closes, reduceOnly);
  }
  return trader;
}

function wantedOf(trader: Trader, slot: Slot, order: Order, { instrument, lastPrice }: Situation): WantedOrder[] {
  const { type, side, closes, reduceOnly, taker } = order;
  if (type === "none") return [];
  const { rules, slots } = trader.position;
  const entry = trader.entries.find((each) => each.slot === slot);
  const percent = reduceOnly ? 0 : side === 1 ? rules.stopLossLong : rules.stopLossShort;
  const ticks = type === "market" ? toTicks(lastPrice, instrument) : order.ticks;
  const stopTicks = percent > 0 ? toLevel(ticks * (1 - (side * percent) / 100)) : NO_LEVEL;
  return [
    {
      key: slot.name,
      side: side === 1 ? "buy" : "sell",
      type,
      price: type === "market" ? undefined : toPrice(order.ticks, instrument),
      // A position that a new step does not divide is closed with a reduce-only order of the next whole step.
      quantity: toQuantity(reduceOnly ? Math.ceil(order.steps) : Math.floor(order.steps), instrument),
      reduceOnly,
      postOnly: type === "limit" && !reduceOnly && entry?.postOnly === true,
      closes,
      fillsOnce: !reduceOnly,
      signal: type === "market" && !reduceOnly ? slot.signal : undefined,
      stopLoss: stopTicks === NO_LEVEL ? undefined : { percent, price: toPrice(stopTicks, instrument) },
      hints: { rank: slots.indexOf(slot), taker },
    },
  ];
}

/** Due when a bar opens, after a fill, at an alert, and when `isDueAt` says so. Any other minute calls `retryHeld`. */
export function decide(situation: Situation): Decision {
  const { instrument, facts, balance } = situation;
  const trader = traderFor(situation);
  const { position } = trader;
  const moment = new Moment();
  moment.minute = situation.minute;
  moment.bar = closedBarAt(situation.bars, situation.minute);
  moment.lastTicks = toTicks(situation.lastPrice, instrument);
  moment.balance = (trader.usesUnrealised ? balance?.margin : balance?.wallet) ?? 0;
  moment.mayAdd = situation.mayAdd;
  trader.decide(moment);

  const priceOf = (ticks: number): number | undefined => (ticks === NO_LEVEL ? undefined : toPrice(ticks, instrument));
  const orders = position.slots.flatMap((slot) => wantedOf(trader, slot, slot.resting, situation));
  // The first market order changes the position, so a second would be for one that no longer exists.
  const market = orders.find(({ type }) => type === "market");
  return {
    orders: orders.filter((order) => order.type !== "market" || order === market),
    held: position.slots.flatMap((slot) => wantedOf(trader, slot, slot.held, situation)),
    reasons: position.slots.map((slot) => ({
      key: slot.name,
      isEntry: position.entries.includes(slot),
      reason: slot.reason,
      text: slot.reason === "filled" && facts.isInherited ? INHERITED : explainSlot(position, slot, instrument),
      level: priceOf(slot.levelTicks),
    })),
    alarm: priceOf(trader.alarmTicks()),
    memory:
      position.stopMoved === facts.memory.stopMoved ? facts.memory : { ...facts.memory, stopMoved: position.stopMoved },
  };
}

/** Whether a minute that has closed at this price, inside a bar, calls for a decision. */
export function isDueAt({ alarm }: Decision, facts: Facts, lastPrice: number): boolean {
  return minutesWantedFrom(facts) !== undefined || (alarm !== undefined && facts.size * (lastPrice - alarm) >= 0);
}

/** The first closed minute that the next decision must be given; undefined while no order is judged by the minute. */
export function minutesWantedFrom(_facts: Facts): number | undefined {
  return undefined;
}

/** The decision with each held order in its key's place, where it no longer crosses. The same object when none is. */
export function retryHeld(decision: Decision, lastPrice: number, instrument: Instrument): Decision {
  const lastTicks = toTicks(lastPrice, instrument);
  const freed = decision.held.filter(
    ({ type, side, price = 0 }) => !crosses(type, signOf(side), toTicks(price, instrument), lastTicks),
  );
  if (freed.length === 0) return decision;
  const isFreed = ({ key }: { key: string }): boolean => freed.some((order) => order.key === key);
  // An order that was sent across the market has had its chance to take.
  const kept = decision.orders
    .filter((order) => !isFreed(order))
    .map((order) => (order.hints?.taker ? { ...order, hints: { ...order.hints, taker: false } } : order));
  return {
    ...decision,
    orders: [...kept, ...freed].sort((a, b) => (a.hints?.rank ?? 0) - (b.hints?.rank ?? 0)),
    held: decision.held.filter((order) => !isFreed(order)),
    reasons: decision.reasons.map((each) =>
      isFreed(each) ? { ...each, reason: "placed", text: `wanted at ${each.level}` } : each,
    ),
  };
}
