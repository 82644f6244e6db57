import { toPrice, toQuantity, toSteps } from "../../core/instrument.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { Cancel } from "../../platform/clock.ts";
import { LIQUIDATION_KEY } from "../../sim/fills.ts";
import type { FillRules } from "../../sim/run.ts";
import type { Follower, MinuteFeed } from "../minute-feed.ts";
import type { AccountEvent, Candle, Fill, Order, Reason } from "../port.ts";
import { type Execution, type PlayedMinute, playMinute, positionOf } from "./play-minute.ts";
import type { PairPast, PairState, PaperOrder } from "./state.ts";

const KEPT_ORDERS = 20;
const KEPT_FILLS = 40;
const KEPT_PAYMENTS = 40;

export interface PaperRules extends FillRules {
  FundingRate: number;
  FundingIntervalHours: number;
  maintenance_margin_rate: number;
}

/** What a pair needs of its account. */
interface Wallet {
  readonly minuteFeed: MinuteFeed;
  rules(): PaperRules;
  now(): number;
  nextId(): string;
  credit(amount: number): void;
  emit(event: AccountEvent): void;
  save(pair: PaperPair, withPast: boolean): void;
  marked(pair: PaperPair, worstPrice?: number): void;
}

export function publicOrder(order: PaperOrder | Order): Order {
  const { id, clientId, symbol, side, type, status, quantity, filled, price, reduceOnly, cancelReason } = order;
  return { id, clientId, symbol, side, type, status, quantity, filled, price, reduceOnly, cancelReason };
}

function keep<Item>(list: Item[], item: Item, most: number): void {
  if (list.push(item) > most) list.shift();
}

/** One pair of a paper account: its position and orders, played minute by minute. */
export class PaperPair implements Follower {
  readonly state: PairState;
  readonly past: PairPast;
  nextMinute: number;
  /** What the account's running totals hold of this pair. */
  readonly mark = { unrealized: 0, notional: 0, backing: 0, crossNotional: 0 };
  private readonly wallet: Wallet;
  private unfollow: Cancel | undefined;

  constructor(wallet: Wallet, state: PairState, past: PairPast = { orders: [], fills: [], funding: [] }) {
    this.wallet = wallet;
    this.state = state;
    this.past = past;
    this.nextMinute = state.nextMinute;
  }

  get isEmpty(): boolean {
    return this.state.size === 0 && this.state.orders.length === 0;
  }

  get isFollowing(): boolean {
    return this.unfollow !== undefined;
  }

  unrealizedAt(price: number): number {
    return this.state.size * (price - this.state.entryPrice);
  }

  follow(fromMinute: number): void {
    if (this.unfollow) return;
    this.nextMinute = this.state.nextMinute = fromMinute;
    this.unfollow = this.wallet.minuteFeed.follow(this.state.symbol, this);
  }

  stopFollowing(): void {
    this.unfollow?.();
    this.unfollow = undefined;
  }

  onMinute(minute: number, candle: Candle | undefined): void {
    const { state, wallet } = this;
    const rules = wallet.rules();
    // A minute that changes nothing is not saved: replaying it after a restart changes nothing again.
    state.nextMinute = minute + 1;
    const endMs = state.nextMinute * MINUTE_MS;
    if (candle) {
      const played = playMinute(state, candle, rules);
      if (played) this.settle(played, endMs - 1);
      for (const { hints, fromMinute } of state.orders) if (hints?.taker && fromMinute <= minute) hints.taker = false;
      state.lastPrice = candle.close;
      if (state.size !== 0) wallet.marked(this, state.size > 0 ? candle.low : candle.high);
    }
    if (state.size !== 0 && state.nextMinute % (rules.FundingIntervalHours * 60) === 0) {
      this.payFunding(rules.FundingRate, endMs);
    }
    if (this.isEmpty) this.stopFollowing();
  }

  private settle({ executions, keyed }: PlayedMinute, timeMs: number): void {
    for (const execution of executions) {
      const isLiquidation = execution.key === LIQUIDATION_KEY;
      if (isLiquidation) for (const order of this.state.orders) this.finish(order, "cancelled", "other");
      this.execute(execution, timeMs, isLiquidation ? "liquidation" : "trade");
    }
    this.dropUselessOrders();
    // The bot may be down, so the next minute cannot count on it to cancel or reduce the rest of a group.
    for (const order of this.state.orders.filter((each) => keyed.has(each))) {
      const terms = keyed.get(order);
      if (!terms) order.isSpent = true;
      else if (order.hints) order.hints = { ...order.hints, keyed: terms };
    }
    this.wallet.save(this, false);
  }

  execute(execution: Execution, timeMs: number, kind: Fill["kind"] = "trade"): void {
    const { state, wallet } = this;
    const { instrument, symbol } = state;
    const { order, side, quantity, price, maker } = execution;
    const position = positionOf(state);
    const sign = side === "buy" ? 1 : -1;
    const steps = toSteps(quantity, instrument);
    const ticks = price / instrument.tick_size;
    const fee = quantity * price * (maker ? wallet.rules().MakerFee : wallet.rules().TakerFee);
    wallet.credit(
      position.gainAt(ticks, position.closedBy(sign, steps)) * instrument.tick_size * instrument.qty_step - fee,
    );
    position.fill(undefined, sign, steps, ticks, 0);
    state.size = toQuantity(position.side * position.steps, instrument);
    state.entryPrice = toPrice(position.entryTicks, instrument);
    wallet.marked(this);

    const id = wallet.nextId();
    const names =
      typeof order === "string"
        ? { orderId: id, clientId: order, ...(order !== "" && { key: execution.key }) }
        : { orderId: order.id, clientId: order.clientId };
    const fill = { id, ...names, symbol, side, quantity, price, fee, maker, timeMs, kind };
    keep(this.past.fills, { ...fill, bookedMs: wallet.now() }, KEPT_FILLS);
    wallet.save(this, true);
    wallet.emit({ type: "fill", fill });

    if (typeof order !== "string") {
      order.filled = toQuantity(toSteps(order.filled, instrument) + steps, instrument);
      // A stop loss grows with an entry that fills in the same minute.
      order.quantity = Math.max(order.quantity, order.filled);
      if (order.filled === order.quantity || order.type !== "limit") this.finish(order, "filled");
    }
  }

  /** Cancels the reduce-only orders that have nothing left to reduce. */
  dropUselessOrders(): void {
    const { orders, size } = this.state;
    const useless = orders.filter((order) => order.reduceOnly && size * (order.side === "buy" ? 1 : -1) >= 0);
    for (const order of useless) this.finish(order, "cancelled", "reduce-only");
  }

  finish(order: PaperOrder, status: "filled" | "cancelled", cancelReason?: Reason): void {
    this.state.orders = this.state.orders.filter((other) => other !== order);
    const ended = { ...publicOrder(order), status, cancelReason };
    keep(this.past.orders, ended, KEPT_ORDERS);
    this.wallet.save(this, true);
    this.wallet.emit({ type: "order", order: ended });
  }

  private payFunding(rate: number, timeMs: number): void {
    const { state, wallet } = this;
    const amount = -state.size * state.lastPrice * rate;
    if (amount === 0) return;
    wallet.credit(amount);
    const payment = { id: wallet.nextId(), kind: "funding", amount, symbol: state.symbol, timeMs } as const;
    keep(this.past.funding, { ...payment, bookedMs: wallet.now() }, KEPT_PAYMENTS);
    wallet.save(this, true);
  }
}
