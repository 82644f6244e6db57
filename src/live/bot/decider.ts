import { closedBarAt, emptyBars } from "../../core/bars.ts";
import { explainSlot } from "../../core/explain.ts";
import { Indicators, NO_LEVEL } from "../../core/indicators.ts";
import { type Instrument, toPrice, toQuantity, toTicks } from "../../core/instrument.ts";
import type { Order, Slot } from "../../core/slot.ts";
import { type Alert, Moment } from "../../core/strategy.ts";
import type { TimeFrame } from "../../core/time.ts";
import { Trader } from "../../core/trader.ts";
import type { Balance } from "../../exchanges/port.ts";
import type { AccountSettings, StrategySettings } from "../../settings/index.ts";
import type { Ledger } from "../pair/ledger.ts";
import type { Target } from "../pair/own-order.ts";
import type { History } from "./history.ts";

export interface DeciderSetup {
  settings: StrategySettings;
  frame: TimeFrame;
  instrument: Instrument;
  /** Without one, only the exits that need no bars can be worked out. */
  history: History | undefined;
  fees: AccountSettings["paper_costs"];
  /** Makes the client id for a stop loss that a paper fill sets at once. Absent on a real exchange. */
  stopLossId: (() => string) | undefined;
}

export interface Situation {
  minute: number;
  lastPrice: number;
  balance: Balance | undefined;
  mayAdd: boolean;
  /** The latest, for a strategy that reads them. */
  alert: Alert | undefined;
}

/** The tester's `Trader`, run over a pair's ledger: from what rests to what should. */
export class Decider {
  readonly setup: DeciderSetup;
  readonly trader: Trader;
  private readonly ledger: Ledger;
  private indicators: Indicators;

  constructor(setup: DeciderSetup, ledger: Ledger) {
    const { settings, instrument, history, fees } = setup;
    this.setup = setup;
    this.ledger = ledger;
    this.indicators = new Indicators(history?.bars ?? emptyBars(setup.frame, 0));
    this.trader = new Trader({ settings, instrument, indicators: this.indicators, fees });
    ledger.moveTo(this.trader.position, instrument);
  }

  get hasHeldOrders(): boolean {
    return this.trader.position.slots.some((slot) => slot.held.type !== "none");
  }

  isAlarmed(lastPrice: number): boolean {
    return this.trader.isAlarmed(toTicks(lastPrice, this.setup.instrument));
  }

  decide({ minute, lastPrice, balance, mayAdd, alert }: Situation): Target[] {
    const { trader, ledger } = this;
    const { history, instrument } = this.setup;
    const { first, close } = this.indicators.bars;
    const hasGrown = history !== undefined && history.end !== first + close.length * history.frame.minutes;
    if (hasGrown) this.indicators = new Indicators(history.bars);
    // An alert is acted on as it comes, where the tester waits for the minute's end.
    const alerts = alert ? [{ ...alert, minute: Math.min(alert.minute, minute) }] : [];
    if (hasGrown || trader.strategy.readsAlerts) trader.follow(this.indicators, alerts);
    if (ledger.isInherited) {
      for (const entry of trader.entries) if (entry.side === trader.position.side) entry.slot.filled = true;
    }
    const moment = new Moment();
    moment.minute = minute;
    moment.bar = closedBarAt(this.indicators.bars, minute);
    moment.lastTicks = toTicks(lastPrice, instrument);
    moment.balance = (trader.usesUnrealised ? balance?.margin : balance?.wallet) ?? 0;
    moment.mayAdd = mayAdd;
    ledger.loadSlots();
    trader.decide(moment);
    return this.targets();
  }

  retryHeld(lastPrice: number): Target[] {
    this.ledger.loadSlots();
    this.trader.retryHeld(toTicks(lastPrice, this.setup.instrument));
    return this.targets();
  }

  explain(slot: Slot): string {
    if (slot.reason === "filled" && this.ledger.isInherited)
      return "it is not known which entries made this position, so nothing is added to it";
    return explainSlot(this.trader.position, slot, this.setup.instrument);
  }

  levels(): { name: string; price: number }[] {
    const shown = this.trader.position.slots.filter((slot) => slot.levelTicks !== NO_LEVEL);
    return shown.map((slot) => ({ name: slot.name, price: toPrice(slot.levelTicks, this.setup.instrument) }));
  }

  targetOf(slot: Slot, order: Order): Target | undefined {
    const { type, closes, reduceOnly } = order;
    if (type === "none") return undefined;
    const { instrument } = this.setup;
    const entry = this.trader.entries.find((each) => each.slot === slot);
    // A position that a new step does not divide is closed with a reduce-only order of the next whole step.
    const quantity = toQuantity(reduceOnly ? Math.ceil(order.steps) : Math.floor(order.steps), instrument);
    return {
      ...{ slot: slot.name, side: order.side === 1 ? "buy" : "sell", type, quantity, closes, reduceOnly },
      price: type === "market" ? undefined : toPrice(order.ticks, instrument),
      postOnly: type === "limit" && !reduceOnly && entry?.postOnly === true,
    };
  }

  private targets(): Target[] {
    const { position: book } = this.trader;
    const { stopLossId } = this.setup;
    const targets: Target[] = [];
    for (const [rank, slot] of book.slots.entries()) {
      const target = this.targetOf(slot, slot.resting);
      // The first market order changes the position, so a second would be for one that no longer exists.
      if (!target || (target.type === "market" && targets.some((each) => each.type === "market"))) continue;
      if (stopLossId) {
        const percent = target.side === "buy" ? book.rules.stopLossLong : book.rules.stopLossShort;
        const stopLoss = percent > 0 && !target.reduceOnly ? { percent, clientId: stopLossId() } : undefined;
        target.hints = { rank, taker: slot.resting.taker, stopLoss };
      }
      targets.push(target);
    }
    return targets;
  }
}
