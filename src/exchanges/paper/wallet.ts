import type { MinuteFeed } from "../minute-feed.ts";
import { type AccountEvent, type Balance, ExchangeError, type PriceFeed } from "../port.ts";
import { PaperPair, type PaperRules } from "./paper-pair.ts";
import type { PairState, PaperStore, WalletState } from "./state.ts";

const DEFAULT_LEVERAGE = 10;

function isolatedMargin({ size, entryPrice, leverage }: PairState): number {
  return (Math.abs(size) * entryPrice) / leverage;
}

export interface PaperSetup {
  /** The account's key in the store. */
  id: number;
  store: PaperStore;
  prices: PriceFeed;
  minuteFeed: MinuteFeed;
  startBalance: number;
  rules(): PaperRules;
}

/** What a paper account's pairs share: the wallet, the margin and its liquidation, the store and the listeners. */
export class PaperWallet {
  readonly minuteFeed: MinuteFeed;
  readonly pairs = new Map<string, PaperPair>();
  readonly listeners = new Set<(event: AccountEvent) => void>();
  private readonly setup: PaperSetup;
  private readonly state: WalletState;
  /** Kept as pairs move, so that the test for liquidation does not visit them all. */
  private readonly totals = { backing: 0, crossNotional: 0 };

  constructor(setup: PaperSetup) {
    const { id, store } = setup;
    this.setup = setup;
    this.minuteFeed = setup.minuteFeed;
    this.state = store.load(id, "wallet").get("") ?? { balance: setup.startBalance, serial: 0 };
    const pasts = store.load(id, "past");
    for (const [symbol, state] of store.load(id, "pair")) {
      const pair = new PaperPair(this, state, pasts.get(symbol));
      this.pairs.set(symbol, pair);
      this.marked(pair);
    }
  }

  /** The pair, with its rules as they are now. One that is delisted keeps its last rules, so that it can be closed. */
  async pair(symbol: string): Promise<PaperPair> {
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

  balance(): Balance {
    let margin = this.state.balance;
    let used = 0;
    for (const { mark, state } of this.pairs.values()) {
      margin += mark.unrealized;
      used += state.isolated ? isolatedMargin(state) + mark.unrealized : mark.notional / state.leverage;
    }
    return { wallet: this.state.balance, margin, available: margin - used };
  }

  rules(): PaperRules {
    return this.setup.rules();
  }

  now(): number {
    return this.setup.prices.now();
  }

  nextId(): string {
    this.saveWallet();
    return String(++this.state.serial);
  }

  credit(amount: number): void {
    this.state.balance += amount;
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

  /** The pair's position or price has moved. `worstPrice` is the minute's extreme against the position. */
  marked(pair: PaperPair, worstPrice?: number): void {
    const { totals } = this;
    const { mark, state } = pair;
    const unrealized = pair.unrealizedAt(state.lastPrice);
    const notional = Math.abs(state.size) * state.lastPrice;
    // An isolated position's margin is set aside, and its profit supports no other position.
    const backing = state.isolated ? -isolatedMargin(state) : unrealized;
    const crossNotional = state.isolated ? 0 : notional;
    totals.backing += backing - mark.backing;
    totals.crossNotional += crossNotional - mark.crossNotional;
    Object.assign(mark, { unrealized, notional, backing, crossNotional });
    if (worstPrice === undefined || state.isolated) return;
    const worstMargin = this.state.balance + totals.backing - unrealized + pair.unrealizedAt(worstPrice);
    if (worstMargin <= this.rules().maintenance_margin_rate * totals.crossNotional) this.liquidate(pair, worstPrice);
  }

  private saveWallet(): void {
    this.setup.store.save(this.setup.id, "wallet", "", this.state);
  }

  private liquidate(cause: PaperPair, worstPrice: number): void {
    for (const pair of this.pairs.values()) {
      const { size, lastPrice, orders, isolated } = pair.state;
      if (isolated) continue;
      for (const order of orders) pair.finish(order, "cancelled", "other");
      if (size === 0) continue;
      const price = pair === cause ? worstPrice : lastPrice;
      const side = size > 0 ? "sell" : "buy";
      pair.execute({ order: "", side, quantity: Math.abs(size), price, maker: false }, this.now(), "liquidation");
    }
    this.credit(Math.max(0, -this.state.balance - this.totals.backing));
  }
}
