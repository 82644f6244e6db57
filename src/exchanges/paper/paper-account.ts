import { type Instrument, toPrice, toQuantity, toSteps, toTicks } from "../../core/instrument.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { Cancel } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import { slipped } from "../../sim/fills.ts";
import type { MinuteTape } from "../minute-tape.ts";
import {
  type AccountEvent,
  type AccountInfo,
  type Amendment,
  type Balance,
  type CashFlow,
  ExchangeError,
  type Fill,
  type Order,
  type OrderRef,
  type OrderRequest,
  type OrderType,
  type Outcome,
  type Position,
  type PriceFeed,
  type Reason,
  type TradingAccount,
} from "../port.ts";
import { type PaperHost, PaperPair, type PaperRules, publicOrder } from "./paper-pair.ts";
import { PAPER_GRACE_MS, type PaperOrder, type PaperStore, type Wallet } from "./state.ts";

const MAINTENANCE_MARGIN_RATE = 0.005;
const DEFAULT_LEVERAGE = 10;

export interface PaperSetup {
  /** The account's key in the store. */
  id: number;
  store: PaperStore;
  prices: PriceFeed;
  tape: MinuteTape;
  startBalance: number;
  rules(): PaperRules;
}

const refused = (reason: Reason, message: string): Outcome => ({ status: "refused", reason, message });

/** An account that fills its orders with the tester's fill model, on each closed minute of a feed. */
export class PaperAccount implements TradingAccount, PaperHost {
  readonly tape: MinuteTape;
  private readonly setup: PaperSetup;
  private readonly wallet: Wallet;
  private readonly pairs = new Map<string, PaperPair>();
  private readonly listeners = new Set<(event: AccountEvent) => void>();
  /** Kept as pairs move, so that the test for liquidation does not visit them all. */
  private readonly totals = { unrealized: 0, notional: 0 };

  constructor(setup: PaperSetup) {
    const { id, store } = setup;
    this.setup = setup;
    this.tape = setup.tape;
    this.wallet = store.load(id, "wallet").get("") ?? { balance: setup.startBalance, serial: 0 };
    const pasts = store.load(id, "past");
    for (const [symbol, state] of store.load(id, "pair")) {
      const pair = new PaperPair(this, state, pasts.get(symbol));
      this.pairs.set(symbol, pair);
      this.marked(pair);
    }
  }

  /** Replays the minutes that were missed. Throws when their candles cannot be had. */
  async open(): Promise<void> {
    const active = [...this.pairs.values()].filter((pair) => !pair.isEmpty);
    for (const pair of active) pair.follow(pair.state.nextMinute);
    const ignoreDelisting = (error: unknown): void => {
      if (!(error instanceof ExchangeError && error.reason === "unknown-symbol")) throw error;
    };
    await Promise.all(active.map((pair) => this.tape.catchUp(pair.state.symbol).catch(ignoreDelisting)));
  }

  close(): void {
    for (const pair of this.pairs.values()) {
      if (pair.isFollowing && !pair.isEmpty) this.save(pair, false);
      pair.stopFollowing();
    }
    this.listeners.clear();
  }

  async balance(): Promise<Balance> {
    let margin = this.wallet.balance;
    let used = 0;
    for (const { mark, state } of this.pairs.values()) {
      margin += mark.unrealized;
      used += mark.notional / state.leverage;
    }
    return { wallet: this.wallet.balance, margin, available: margin - used };
  }

  async positions(): Promise<Position[]> {
    const open = [...this.pairs.values()].filter((pair) => pair.state.size !== 0);
    return open.map(({ state: { symbol, size, entryPrice, leverage }, mark }) => {
      return { symbol, size, entryPrice, unrealizedPnl: mark.unrealized, leverage, cross: true };
    });
  }

  async openOrders(symbol?: string): Promise<Order[]> {
    const pairs = symbol === undefined ? [...this.pairs.values()] : [this.pairs.get(symbol)];
    return pairs.flatMap((pair) => pair?.state.orders.map(publicOrder) ?? []);
  }

  async fills(sinceMs: number, symbols: readonly string[]): Promise<Fill[]> {
    const fills = symbols.flatMap((symbol) => this.pairs.get(symbol)?.past.fills ?? []);
    return since(fills, sinceMs);
  }

  async cashFlows(sinceMs: number): Promise<CashFlow[]> {
    const payments = [...this.pairs.values()].flatMap((pair) => pair.past.funding);
    return since(payments, sinceMs);
  }

  async findOrder(ref: OrderRef): Promise<Order | undefined> {
    const ended = this.pairs.get(ref.symbol)?.past.orders.find((order) => order.clientId === ref.clientId);
    const order = this.resting(ref) ?? ended;
    return order && publicOrder(order);
  }

  async place(orders: readonly OrderRequest[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const order of orders) outcomes.push(await this.placeOne(order).catch(toRefusal));
    return outcomes;
  }

  async amend(orders: readonly Amendment[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const order of orders) outcomes.push(await this.amendOne(order).catch(toRefusal));
    return outcomes;
  }

  async cancel(orders: readonly OrderRef[]): Promise<Outcome[]> {
    return orders.map((ref) => {
      const order = this.resting(ref);
      if (!order) return refused("not-found", "The order is not open");
      this.pairs.get(ref.symbol)?.finish(order, "cancelled");
      return { status: "accepted", id: order.id };
    });
  }

  canAmend(type: OrderType): boolean {
    return type !== "market";
  }

  async setLeverage(symbol: string, leverage: number): Promise<void> {
    const pair = await this.pair(symbol);
    pair.state.leverage = leverage;
    this.save(pair, false);
  }

  async info(): Promise<AccountInfo> {
    return { accountType: "paper", hedgeMode: false, canTrade: true, canWithdraw: false };
  }

  watch(listener: (event: AccountEvent) => void): Cancel {
    this.listeners.add(listener);
    listener({ type: "connected" });
    return () => this.listeners.delete(listener);
  }

  rules(): PaperRules {
    return this.setup.rules();
  }

  now(): number {
    return this.setup.prices.now();
  }

  nextId(): string {
    this.saveWallet();
    return String(++this.wallet.serial);
  }

  credit(amount: number): void {
    this.wallet.balance += amount;
    this.saveWallet();
  }

  emit(event: AccountEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  save(pair: PaperPair, withPast: boolean): void {
    const { id, store } = this.setup;
    store.save(id, "pair", pair.state.symbol, pair.state);
    if (withPast) store.save(id, "past", pair.state.symbol, pair.past);
  }

  marked(pair: PaperPair, worstPrice?: number): void {
    const { totals, wallet } = this;
    const { mark, state } = pair;
    const unrealized = pair.unrealizedAt(state.lastPrice);
    const notional = Math.abs(state.size) * state.lastPrice;
    totals.unrealized += unrealized - mark.unrealized;
    totals.notional += notional - mark.notional;
    Object.assign(mark, { unrealized, notional });
    if (worstPrice === undefined) return;
    const worstMargin = wallet.balance + totals.unrealized - unrealized + pair.unrealizedAt(worstPrice);
    if (worstMargin <= MAINTENANCE_MARGIN_RATE * totals.notional) this.liquidate(pair, worstPrice);
  }

  private saveWallet(): void {
    this.setup.store.save(this.setup.id, "wallet", "", this.wallet);
  }

  private liquidate(cause: PaperPair, worstPrice: number): void {
    for (const pair of this.pairs.values()) {
      const { size, lastPrice, orders } = pair.state;
      for (const order of orders) pair.finish(order, "cancelled", "other");
      if (size === 0) continue;
      const price = pair === cause ? worstPrice : lastPrice;
      const side = size > 0 ? "sell" : "buy";
      pair.execute({ order: "", side, quantity: Math.abs(size), price, maker: false }, this.now(), "liquidation");
    }
    this.credit(Math.max(0, -this.wallet.balance));
  }

  private resting(ref: OrderRef): PaperOrder | undefined {
    return this.pairs.get(ref.symbol)?.state.orders.find((order) => order.clientId === ref.clientId);
  }

  /** The pair, with its rules as they are now. One that is delisted keeps its last rules, so that it can be closed. */
  private async pair(symbol: string): Promise<PaperPair> {
    const instrument = await this.setup.prices.instrument(symbol);
    const known = this.pairs.get(symbol);
    if (known) {
      known.state.instrument = instrument ?? known.state.instrument;
      return known;
    }
    if (!instrument) throw new ExchangeError("unknown-symbol", `${symbol} is not listed`);
    const empty = { nextMinute: 0, lastPrice: 0, size: 0, entryPrice: 0, leverage: DEFAULT_LEVERAGE, orders: [] };
    const pair = new PaperPair(this, { symbol, instrument, ...empty });
    this.pairs.set(symbol, pair);
    return pair;
  }

  private firstMinute(): number {
    return Math.ceil((this.now() - PAPER_GRACE_MS) / MINUTE_MS);
  }

  private async placeOne(request: OrderRequest): Promise<Outcome> {
    const { clientId, symbol, side, type, quantity, price, reduceOnly = false, hints } = request;
    const pair = await this.pair(symbol);
    // A bot's market order waits for the minute's row, as in the tester, unless that minute is well under way.
    const atOnce = type === "market" && (!hints || this.firstMinute() > this.tape.currentMinute());
    const last = atOnce || !pair.isFollowing ? await this.lastPrice(pair) : pair.state.lastPrice;
    const refusal = this.resting(request) ? refused("duplicate", "The client id is taken") : check(request, pair, last);
    if (refusal) return refusal;
    const needed = (quantity * last) / pair.state.leverage;
    if (!hints && !reduceOnly && needed > (await this.balance()).available) {
      return refused("margin", `It needs ${needed.toFixed(2)} USDT of margin, which is more than the account has free`);
    }

    pair.follow(this.tape.currentMinute());
    pair.state.lastPrice = last;
    const terms = { clientId, symbol, side, type, quantity, price, reduceOnly, hints };
    const order: PaperOrder = {
      ...terms,
      id: this.nextId(),
      status: "open",
      filled: 0,
      fromMinute: this.firstMinute(),
    };
    pair.state.orders.push(order);
    this.save(pair, false);
    if (atOnce) {
      const fillPrice = slipped(last, side === "buy" ? 1 : -1, this.rules());
      const fillable = reduceOnly ? Math.min(quantity, Math.abs(pair.state.size)) : quantity;
      pair.execute({ order, side, quantity: fillable, price: fillPrice, maker: false }, this.now());
      pair.dropUselessOrders();
    }
    return { status: "accepted", id: order.id };
  }

  private async lastPrice(pair: PaperPair): Promise<number> {
    try {
      return (await this.setup.prices.quote(pair.state.symbol)).last;
    } catch (error) {
      const delisted = error instanceof ExchangeError && error.reason === "unknown-symbol";
      if (delisted && pair.state.size !== 0) return pair.state.lastPrice;
      throw error;
    }
  }

  private async amendOne(change: Amendment): Promise<Outcome> {
    const pair = await this.pair(change.symbol);
    const order = this.resting(change);
    if (!order) return refused("not-found", "The order is not open");
    const refusal = check(change, pair, pair.state.lastPrice);
    if (refusal) return refusal;
    const fromMinute = this.firstMinute();
    if (order.fromMinute < fromMinute) order.earlier = { price: order.price ?? 0, fromMinute: order.fromMinute };
    Object.assign(order, { price: change.price, quantity: change.quantity, hints: change.hints, fromMinute });
    if (order.quantity <= order.filled) pair.finish(order, "filled");
    this.save(pair, false);
    return { status: "accepted", id: order.id };
  }
}

function since<Item extends { bookedMs: number; timeMs: number }>(
  items: Item[],
  sinceMs: number,
): Omit<Item, "bookedMs">[] {
  const recent = items.filter((item) => item.bookedMs >= sinceMs).sort((a, b) => a.bookedMs - b.bookedMs);
  return recent.map(({ bookedMs: _, ...item }) => item);
}

function toRefusal(error: unknown): Outcome {
  return refused(error instanceof ExchangeError ? error.reason : "unavailable", messageOf(error));
}

function isOnGrid({ quantity, price }: OrderRequest, instrument: Instrument): boolean {
  const wholeSteps = toQuantity(toSteps(quantity, instrument), instrument) === quantity;
  return wholeSteps && (price === undefined || toPrice(toTicks(price, instrument), instrument) === price);
}

/** A bot has applied the minimums and the crossing rules as the tester does, so only other orders are held to them. */
function check(request: OrderRequest, { state }: PaperPair, last: number): Outcome | undefined {
  const { instrument, size } = state;
  const { quantity, price = last, reduceOnly } = request;
  const sign = request.side === "buy" ? 1 : -1;
  if (!isOnGrid(request, instrument)) return refused("precision", "The price or the quantity is off the pair's grid");
  if (reduceOnly && size * sign >= 0) return refused("reduce-only", "There is no position for it to reduce");
  if (request.hints) return undefined;
  if (quantity <= 0 || (!reduceOnly && (quantity < instrument.min_qty || quantity * price < instrument.min_notional))) {
    return refused(
      "too-small",
      `The minimum is a quantity of ${instrument.min_qty} and ${instrument.min_notional} USDT`,
    );
  }
  if (request.postOnly && sign * (price - last) > 0) return refused("would-cross", "It would take liquidity");
  if (request.type === "stop" && sign * (price - last) <= 0) {
    return refused("trigger-passed", "The price is already beyond the trigger");
  }
  return undefined;
}
