import { walletCoinOf } from "../../core/settlement.ts";
import type { Cancel } from "../../platform/clock.ts";
import { money } from "../../platform/wording.ts";
import { slipped } from "../../sim/fills.ts";
import type { MinuteFeed } from "../minute-feed.ts";
import {
  type AccountEvent,
  type AccountInfo,
  type Amendment,
  type Balance,
  type Capabilities,
  type CashFlow,
  ExchangeError,
  type FeeRates,
  type Fill,
  type Margining,
  type MarginMode,
  type Order,
  type OrderRef,
  type OrderRequest,
  type OrderType,
  type Outcome,
  type Position,
  type PriceFeed,
  type TradingAccount,
} from "../port.ts";
import { type PaperPair, publicOrder } from "./paper-pair.ts";
import { refusalOf, refused, toRefusal } from "./refusals.ts";
import { effectiveMinute, type PaperOrder } from "./state.ts";
import { type PaperSetup, PaperWallet } from "./wallet.ts";

/** An account that fills its orders with the tester's fill model, on each closed minute of a feed. */
export class PaperAccount implements TradingAccount {
  readonly capabilities: Capabilities = {
    attachesStopLoss: false,
    fillsOnClosedMinutes: true,
    marginModeScope: "pair",
  };
  private readonly wallet: PaperWallet;
  private readonly prices: PriceFeed;
  private readonly minuteFeed: MinuteFeed;
  private readonly pairs: ReadonlyMap<string, PaperPair>;

  constructor(setup: PaperSetup) {
    this.wallet = new PaperWallet(setup);
    this.prices = setup.prices;
    this.minuteFeed = setup.minuteFeed;
    this.pairs = this.wallet.pairs;
  }

  /** Replays the minutes that were missed. Throws when their candles cannot be had. */
  async open(): Promise<void> {
    const active = [...this.pairs.values()].filter((pair) => !pair.isEmpty);
    for (const pair of active) pair.follow(pair.state.nextMinute);
    const ignoreDelisting = (error: unknown): void => {
      if (!(error instanceof ExchangeError && error.reason === "unknown-symbol")) throw error;
    };
    await Promise.all(active.map((pair) => this.minuteFeed.catchUp(pair.state.symbol).catch(ignoreDelisting)));
  }

  close(): void {
    for (const pair of this.pairs.values()) {
      if (pair.isFollowing && !pair.isEmpty) this.wallet.save(pair, false);
      pair.stopFollowing();
    }
    this.wallet.listeners.clear();
  }

  async balance(): Promise<Balance> {
    return this.wallet.balance();
  }

  async positions(): Promise<Position[]> {
    const open = [...this.pairs.values()].filter((pair) => pair.state.size !== 0);
    return open.map(({ state: { symbol, size, entryPrice, leverage, isolated }, mark }) => {
      return { symbol, size, entryPrice, unrealizedPnl: mark.unrealized, leverage, cross: !isolated };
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

  async feeRates(): Promise<FeeRates> {
    const { MakerFee, TakerFee } = this.wallet.rules();
    return { maker: MakerFee, taker: TakerFee };
  }

  async margining(symbol: string): Promise<Margining> {
    const { leverage, isolated } = (await this.wallet.pair(symbol)).state;
    return { leverage, mode: isolated ? "isolated" : "cross" };
  }

  async setMarginMode(symbol: string, mode: MarginMode): Promise<void> {
    const pair = await this.wallet.pair(symbol);
    const isolated = mode === "isolated";
    if (isolated === (pair.state.isolated ?? false)) return;
    if (pair.state.size !== 0) {
      throw new ExchangeError("other", `The margin mode of ${symbol} cannot change while it has a position`);
    }
    pair.state.isolated = isolated;
    this.wallet.save(pair, false);
  }

  async setLeverage(symbol: string, leverage: number): Promise<void> {
    const pair = await this.wallet.pair(symbol);
    pair.state.leverage = leverage;
    this.wallet.marked(pair);
    this.wallet.save(pair, false);
  }

  async info(): Promise<AccountInfo> {
    return { accountType: "paper", hedgeMode: false, canTrade: true, canWithdraw: false };
  }

  watch(listener: (event: AccountEvent) => void): Cancel {
    this.wallet.listeners.add(listener);
    listener({ type: "connected" });
    return () => this.wallet.listeners.delete(listener);
  }

  private resting(ref: OrderRef): PaperOrder | undefined {
    return this.pairs.get(ref.symbol)?.state.orders.find((order) => order.clientId === ref.clientId);
  }

  private firstMinute(): number {
    return effectiveMinute(this.prices.now());
  }

  private async placeOne(request: OrderRequest): Promise<Outcome> {
    const { clientId, symbol, side, type, quantity, price, reduceOnly = false, hints } = request;
    const pair = await this.wallet.pair(symbol);
    // A bot's market order waits for the minute's row, as in the tester, unless that minute is well under way.
    const atOnce = type === "market" && (!hints || this.firstMinute() > this.minuteFeed.currentMinute());
    const last = atOnce || !pair.isFollowing ? await this.lastPrice(pair) : pair.state.lastPrice;
    const refusal = this.resting(request)
      ? refused("duplicate", "The client id is taken")
      : refusalOf(request, pair.state, last);
    if (refusal) return refusal;
    const needed = (quantity * last) / pair.state.leverage;
    if (!hints && !reduceOnly && needed > this.wallet.balance().available) {
      const amount = money(needed, walletCoinOf(symbol));
      return refused("margin", `It needs ${amount} of margin, which is more than the account has free`);
    }

    pair.follow(this.minuteFeed.currentMinute());
    pair.state.lastPrice = last;
    const terms = { clientId, symbol, side, type, quantity, price, reduceOnly, hints };
    const order: PaperOrder = {
      ...terms,
      id: this.wallet.nextId(),
      status: "open",
      filled: 0,
      fromMinute: this.firstMinute(),
    };
    pair.state.orders.push(order);
    this.wallet.save(pair, false);
    if (atOnce) {
      const fillPrice = slipped(last, side === "buy" ? 1 : -1, this.wallet.rules());
      const fillable = reduceOnly ? Math.min(quantity, Math.abs(pair.state.size)) : quantity;
      pair.execute({ order, side, quantity: fillable, price: fillPrice, maker: false }, this.prices.now());
      pair.dropUselessOrders();
    }
    return { status: "accepted", id: order.id };
  }

  private async lastPrice(pair: PaperPair): Promise<number> {
    try {
      return (await this.prices.quote(pair.state.symbol)).last;
    } catch (error) {
      const delisted = error instanceof ExchangeError && error.reason === "unknown-symbol";
      if (delisted && pair.state.size !== 0) return pair.state.lastPrice;
      throw error;
    }
  }

  private async amendOne(change: Amendment): Promise<Outcome> {
    const pair = await this.wallet.pair(change.symbol);
    const order = this.resting(change);
    if (!order) return refused("not-found", "The order is not open");
    const refusal = refusalOf(change, pair.state, pair.state.lastPrice);
    if (refusal) return refusal;
    const fromMinute = this.firstMinute();
    if (order.fromMinute < fromMinute) order.earlier = { price: order.price ?? 0, fromMinute: order.fromMinute };
    Object.assign(order, {
      price: change.price,
      quantity: change.quantity,
      hints: change.hints,
      fromMinute,
      isSpent: false,
    });
    if (order.quantity <= order.filled) pair.finish(order, "filled");
    this.wallet.save(pair, false);
    return { status: "accepted", id: order.id };
  }
}

function since<Item extends { bookedMs: number }>(items: Item[], sinceMs: number): Omit<Item, "bookedMs">[] {
  const recent = items.filter((item) => item.bookedMs >= sinceMs).sort((a, b) => a.bookedMs - b.bookedMs);
  return recent.map(({ bookedMs: _, ...item }) => item);
}
