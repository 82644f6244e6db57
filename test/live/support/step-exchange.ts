import { emptyBars } from "../../../src/core/bars.ts";
import { MINUTE_MS } from "../../../src/core/time.ts";
import type { Input } from "../../../src/live/engine/events.ts";
import type { Random } from "../../../src/platform/random.ts";
import { MatchingEngine } from "../../stand-ins/matching-engine.ts";
import { pickFrom } from "./strategy-file.ts";

export const SYMBOL = "AUSDT";
const RULES = { tick_size: 0.01, qty_step: 0.01, min_qty: 0.01, min_notional: 5 };
const BARS = 12;
const REFUSALS = ["margin", "rate-limit", "other", "reduce-only", "precision", "not-amendable", "duplicate"];

/** Answers the engine's requests at once from a matching engine, with failures and wrong replies at given odds. */
export class StepExchange {
  readonly engine: MatchingEngine;
  /** In ticks. */
  closes: number[] = Array(BARS).fill(10_000);
  odds = 0;
  random: Random;
  private readonly clock: { now(): number };

  constructor(clock: { now(): number }, original?: StepExchange) {
    this.clock = clock;
    this.engine = new MatchingEngine({ clock });
    if (original) {
      const { clock: _, listeners: __, ...held } = original.engine;
      Object.assign(this.engine, structuredClone(held));
      this.closes = original.closes;
    } else this.engine.list(SYMBOL, { ...RULES }, 100);
  }

  get price(): number {
    return this.engine.pair(SYMBOL).price;
  }

  candles(span) {
    const nextMinute = Math.floor(this.clock.now() / MINUTE_MS);
    const bars = emptyBars(span.frame, nextMinute - BARS, BARS);
    for (const column of [bars.open, bars.high, bars.low, bars.close]) column.set(this.closes);
    return { span, bars, nextMinute, lastClose: this.closes.at(-1) / 100 };
  }

  answer(request): Input {
    const { engine } = this;
    const { type, symbol, ask, orders } = request;
    const prices = new Map([[SYMBOL, this.price]]);
    switch (type) {
      case "read-account":
        return {
          type: "account-read",
          ask,
          prices,
          balance: this.balance(),
          positions: this.positions(),
          orders: this.orders(),
        };
      case "read-balance":
        return { type: "balance-read", ask, prices, balance: this.balance() };
      case "read-cash-flows":
        return { type: "cash-flows-read", askedMs: request.askedMs, flows: this.reply([...engine.cashFlows], []) };
      case "search-fills":
        return { type: "fills-searched", fills: this.fills(request.sinceMs).value ?? [] };
      case "read-pair":
        return this.readPair(request);
      case "read-rules": {
        const rules = { instrument: RULES, marketMaximum: this.chance() ? 1.5 : undefined };
        return { type: "rules-read", symbol, rules: this.reply(rules, { instrument: undefined }) };
      }
      case "read-quote":
        return { type: "quote-read", symbol, quote: this.reply(engine.quote(symbol)) };
      case "load-candles":
        return { type: "candles-loaded", symbol, candles: this.reply(this.candles(request.span)), closed: [] };
      case "set-margining":
        return { type: "margining-set", symbol, asked: request.asked, found: {}, modeFailure: this.reply(0).failure };
      case "place":
        return { type: "placed", symbol, orders, outcomes: this.act(orders, (order) => engine.place(order)) };
      case "amend":
        return {
          type: "amended",
          symbol,
          orders,
          outcomes: this.act(orders, (order) => engine.amend(order.clientId, order)),
        };
      default: {
        const outcomes = this.act(orders, (order) => engine.cancel(order.clientId));
        return {
          type: "cancelled",
          symbol,
          orders,
          outcomes,
          reports: orders.flatMap((ref) => this.lookUp(ref).value ?? []),
        };
      }
    }
  }

  private chance(): boolean {
    return this.random() < this.odds;
  }

  private reply(value, ...wrong) {
    if (!this.chance()) return { value };
    return wrong.length > 0 && this.random() < 0.6 ? { value: pickFrom(this.random, wrong) } : { failure: "Timed out" };
  }

  private balance() {
    const balance = this.engine.balance();
    return this.reply(balance, { wallet: 0, margin: 0, available: 0 }, { ...balance, margin: balance.margin * 9 });
  }

  private positions() {
    const list = this.engine.positions();
    const sized = (size: number) => [
      { symbol: SYMBOL, entryPrice: 99, unrealizedPnl: 0, cross: true, ...list[0], size },
    ];
    return this.reply(list, [], sized(7), sized(-0.5));
  }

  private orders() {
    const open = this.engine.openOrders().map((order) => ({ ...order }));
    return this.reply(open, [], open.slice(1));
  }

  private fills(sinceMs = Number.POSITIVE_INFINITY) {
    const fills = this.engine.fills.filter((fill) => fill.timeMs >= sinceMs);
    return this.reply(fills, [], fills.slice(0, -1));
  }

  private lookUp({ clientId }) {
    const order = this.engine.find(clientId);
    return this.reply(order && { ...order }, undefined);
  }

  private readPair({ symbol, orders: refs, fillsSinceMs }): Input {
    const orders = this.orders();
    const missing = refs.filter((ref) => !orders.value?.some(({ clientId }) => clientId === ref.clientId));
    const lookups = new Map(missing.map((ref) => [ref.clientId, this.lookUp(ref)]));
    const { value, failure } = this.positions();
    const position = failure ? { failure } : { value: value[0] };
    return { type: "pair-read", symbol, orders, lookups, fills: this.fills(fillsSinceMs), position };
  }

  private act(orders, perform) {
    return orders.map((order) => {
      const unknown = { status: "unknown", message: "Timed out" };
      const refused = (reason) => ({ status: "refused", reason, message: reason });
      if (this.chance()) return this.random() < 0.5 ? unknown : refused(pickFrom(this.random, REFUSALS));
      const result = perform(order);
      if (this.chance()) return unknown;
      return typeof result === "string" ? refused(result) : { status: "accepted", id: result.id };
    });
  }
}
