import type { AccountEvent, Fill, Order, Position, Reason } from "../../exchanges/port.ts";
import type { Cancel } from "../../platform/clock.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import type { Logger } from "../../platform/logs.ts";
import type { Account } from "../account/account.ts";
import { exposureOf, type Resting } from "../account/limits.ts";
import type { Bot } from "../bot/bot.ts";
import { SerialQueue } from "../serial-queue.ts";
import type { Happening } from "../store/records.ts";
import type { Venue } from "../venues.ts";
import { describeOrder } from "../wording.ts";
import { MANUAL_SLOT } from "./client-id.ts";
import { recordFill } from "./fills.ts";
import { Ledger, type LedgerState } from "./ledger.ts";
import { isSteady, minus, type OwnOrder, signOf, type Target } from "./own-order.ts";
import { Reconciler } from "./reconciler.ts";
import { OrderSender } from "./sender.ts";
import { admit, keepClosing, makeWayForClose, restingTargets } from "./steering.ts";
import { Watch } from "./watch.ts";

const MAX_WAITING_ACTIONS = 100;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;
const SAVE_FILL_CURSOR_MS = 6 * 3_600_000;

/** One pair of an account. Everything that acts on it, the bot or a caller, takes its turn in one queue. */
export class Pair {
  readonly account: Account;
  readonly symbol: string;
  readonly ledger: Ledger;
  readonly sender = new OrderSender(this);
  readonly reconciler = new Reconciler(this);
  readonly watch = new Watch(this);
  bot: Bot | undefined;
  /** Something may have been missed, so the next cycle reads the pair from the exchange first. */
  needsCheck = true;
  /** It has been read from the exchange since burrow started. Until then nothing is sent. */
  isChecked = false;
  /** The latest reading: the position, the orders that are not in the ledger, and when. */
  seen: { position: Position | undefined; foreign: Order[]; atMs: number | undefined };
  /** The most that it can hold while admitted orders are on their way, in coins. */
  private reserved = 0;
  private readonly queue = new SerialQueue();
  private isWoken = false;
  private retries = 0;
  private cancelRetry: Cancel | undefined;
  private lastFillMs = 0;
  private savedCursorMs = 0;

  constructor(account: Account, symbol: string, state?: LedgerState) {
    this.account = account;
    this.symbol = symbol;
    this.ledger = new Ledger(state);
    this.seen = { position: undefined, foreign: [], atMs: undefined };
  }

  get log(): Logger {
    return this.bot?.log ?? this.account.log;
  }

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  /** Differs once anything has run on the pair. */
  get activity(): number {
    return this.isBusy ? Number.NaN : this.queue.ended;
  }

  /** The latest cycle left something undone. */
  get isRetrying(): boolean {
    return this.retries > 0;
  }

  /** The exchange's word where the ledger has not caught up with it. */
  get position(): { size: number; entryPrice: number } {
    const { mismatch } = this.reconciler;
    if (mismatch) return mismatch.position ?? { size: 0, entryPrice: 0 };
    if (this.isChecked || this.seen.atMs === undefined) return this.ledger;
    return this.seen.position ?? { size: 0, entryPrice: 0 };
  }

  /** A position, or orders of burrow's. */
  get holdsAnything(): boolean {
    return this.position.size !== 0 || this.ledger.size !== 0 || this.ledger.orders.length > 0;
  }

  /** An order of burrow's that could add risk. */
  get hasEntries(): boolean {
    return this.ledger.orders.some((order) => !order.reduceOnly);
  }

  now(): number {
    return this.account.parts.clock.now();
  }

  price(): number | undefined {
    const { position } = this.seen;
    const marked = position && position.entryPrice + position.unrealizedPnl / position.size;
    return this.account.link.venue?.tape.price(this.symbol) ?? this.bot?.lastClose ?? marked;
  }

  /** Foreign orders that could add risk, and those of its own that pass the filter. */
  restingEntries(counts: (order: OwnOrder) => boolean = () => true): Resting[] {
    const own = this.ledger.orders.filter((order) => !order.reduceOnly && counts(order));
    const foreign = this.seen.foreign.filter((order) => !order.reduceOnly);
    return [
      ...own.map(({ side, ceiling, counted }) => ({ side, quantity: minus(ceiling, counted) })),
      ...foreign.map(({ side, quantity, filled }) => ({ side, quantity: minus(quantity, filled) })),
    ];
  }

  /** The position plus the larger side's entries, at the last price. */
  notional(): number {
    const price =
      this.price() ?? (this.ledger.entryPrice || this.ledger.orders[0]?.price || this.seen.foreign[0]?.price);
    return (price ?? 0) * Math.max(this.reserved, exposureOf(this.position.size, this.restingEntries()));
  }

  /** The ledger may be wrong about an order or the position. */
  isInDoubt(): boolean {
    const marketsWait = this.account.link.venue?.isPaper === true;
    const isSure = (order: OwnOrder): boolean => isSteady(order) && (order.type !== "market" || marketsWait);
    return this.needsCheck || this.reconciler.mismatch !== undefined || !this.ledger.orders.every(isSure);
  }

  /** Only exits are placed or moved. Resting entries stay, since the trouble is usually over in seconds. */
  isCautious(): boolean {
    return this.isInDoubt() || this.account.link.isOutOfSync || this.bot?.isBehind() === true;
  }

  /** Another burrow may be trading a pair that no bot here is playing. */
  adoptsOrders(): boolean {
    return this.bot?.isPlaying === true;
  }

  /** Runs an action when all earlier ones on the pair have ended. One that has begun is never turned away. */
  exclusive<Result>(action: () => Promise<Result>, { hasBegun = false } = {}): Promise<Result> {
    if (!hasBegun && this.queue.length >= MAX_WAITING_ACTIONS) {
      return Promise.reject(
        new AppError(429, `Too many actions are waiting on ${this.symbol}. Try again when they have ended`),
      );
    }
    return this.queue.run(action);
  }

  /** Asks for a cycle. Any number of calls before it starts make one. */
  wake(): void {
    if (this.isWoken || this.account.isClosed) return;
    this.isWoken = true;
    void this.queue.run(() => this.cycle());
  }

  requestCheck(): void {
    this.needsCheck = true;
    this.wake();
  }

  /** Resolves when the actions that are waiting now have ended. */
  idle(): Promise<void> {
    return this.queue.idle();
  }

  async settled(): Promise<void> {
    while (this.queue.length > 0 || this.bot?.loading) await (this.bot?.loading ?? this.idle());
  }

  close(): void {
    this.cancelRetry?.();
    this.reconciler.close();
    this.bot?.close();
  }

  /** Reads the pair from the exchange, inside the queue. Throws when it cannot. */
  async check(venue: Venue, adoptsOrders = this.adoptsOrders()): Promise<void> {
    this.needsCheck = false;
    try {
      const fillsFailure = await this.reconciler.run(venue, adoptsOrders);
      this.isChecked = true;
      if (fillsFailure) throw fillsFailure;
    } catch (error) {
      this.needsCheck = true;
      throw error;
    } finally {
      this.save();
      this.account.guards.countPositions();
    }
  }

  /** Takes its share of a reading of the whole account, which can be out of date by now and so only raises suspicion. */
  compare(position: Position | undefined, open: readonly Order[], exchangeMs: number): void {
    const { ledger } = this;
    this.noteReading(position, open);
    if (!this.isChecked || !this.reconciler.agrees(position, open)) this.requestCheck();
    else if (!this.isInDoubt()) {
      ledger.fillsReadMs = exchangeMs;
      if (exchangeMs - this.savedCursorMs > SAVE_FILL_CURSOR_MS) this.save();
    }
  }

  noteReading(position: Position | undefined, open: readonly Order[]): void {
    const foreign = open.filter(({ clientId }) => !this.ledger.find(clientId) && !this.ledger.hasEnded(clientId));
    this.seen = { position, foreign, atMs: this.now() };
  }

  hear(event: AccountEvent): void {
    const { ledger } = this;
    if (event.type === "order") {
      const order = ledger.find(event.order.clientId);
      const { revision } = ledger;
      if (order) this.takeOrder(order, event.order);
      else if (!ledger.hasEnded(event.order.clientId)) this.noteForeign(event.order);
      if (order && (ledger.revision !== revision || order.reported > order.counted)) this.wake();
    } else if (event.type === "fill" && this.followsOn(event.fill)) {
      this.takeFill(event.fill);
      this.wake();
    } else {
      this.requestCheck();
    }
  }

  takeOrder(order: OwnOrder, report: Order): void {
    const isNews = report.status === "cancelled" && (order.state === "open" || order.state === "unconfirmed");
    this.ledger.observe(order, report);
    if (!isNews || this.ledger.isLeftOver(order)) return;
    this.save();
    this.noteRefusal(order, report.cancelReason ?? "not-amendable", "it was cancelled on the exchange");
  }

  /** Counts a fill once, however often it comes. Answers whether it was new. */
  takeFill(fill: Fill): boolean {
    const { account, ledger } = this;
    const isOlderThanBurrow = fill.timeMs <= ledger.firstSeenMs && !ledger.find(fill.clientId);
    if (isOlderThanBurrow || account.parts.journal.hasFill(account.id, this.symbol, fill.id)) return false;
    const { trade } = ledger;
    const isLate = fill.timeMs < this.lastFillMs;
    this.lastFillMs = Math.max(this.lastFillMs, fill.timeMs);
    recordFill(this, fill, ledger.applyFill(fill));
    // Counted out of order across a reversal, fills give the right size but not the entries that made it.
    if (isLate && ledger.trade !== trade && ledger.size !== 0) ledger.isInherited = true;
    this.sender.backoff.retryExits();
    this.save();
    account.funds.outdate();
    account.guards.countPositions();
    return true;
  }

  noteRefusal(order: Omit<Target, "closes">, reason: Reason, message: string): void {
    if (reason === "reduce-only") this.needsCheck = true;
    const text = `${describeOrder(order)} did not rest: ${message}`;
    // A caller hears of its own order's refusal in the reply.
    const isWorthAnAlert = order.slot !== MANUAL_SLOT && this.sender.backoff.note(order, reason, message, this.now());
    if (isWorthAnAlert) this.alert(`${text}. It is tried again at growing intervals`);
    else this.log.info(text);
    this.bot?.noteRefusal(order.side, reason);
  }

  save(): void {
    const { account, ledger } = this;
    if (account.isClosed || ledger.firstSeenMs === 0) return;
    this.savedCursorMs = ledger.fillsReadMs;
    account.parts.journal.savePair(account.id, this.symbol, () => {
      const current = account.pairs.get(this.symbol)?.ledger;
      return current?.firstSeenMs ? current.state : undefined;
    });
  }

  record(happening: Happening): void {
    const { account, ledger } = this;
    if (account.isClosed) return;
    const { size, entryPrice } = ledger;
    const moment = {
      timeMs: (account.link.venue?.prices ?? account.parts.clock).now(),
      size,
      entryPrice,
      memory: ledger.book.memory(),
    };
    const event = { ...happening, ...moment, wallet: account.funds.balance?.wallet };
    account.parts.journal.addEvent(account.id, this.symbol, this.bot?.name, event);
  }

  alert(text: string): void {
    this.log.error(text);
    this.notify(text);
  }

  notify(text: string): void {
    const name = this.bot ? `${this.bot.name} ${this.symbol}` : this.symbol;
    this.account.notify(`${name}: ${text}`, this.bot?.settings.tg_notification.id_chat);
  }

  /**
   * Whether a streamed fill can be counted as it comes. Order matters where a position ends, since that frees its filled
   * entries; so when an earlier fill could have been missed, the exchange's list is read instead.
   */
  private followsOn(fill: Fill): boolean {
    const { ledger, account } = this;
    if (!this.isChecked || this.needsCheck) return false;
    if (account.link.venue?.isPaper) return true;
    const order = ledger.find(fill.clientId);
    if (!order) return account.parts.journal.hasFill(account.id, this.symbol, fill.id);
    if (fill.timeMs < this.lastFillMs) return false;
    const reducible = Math.max(0, -ledger.size * signOf(fill.side));
    if (order.reduceOnly && fill.quantity > reducible) return false;
    // An entry that meets the other side's position has most likely come ahead of the fill that closed it.
    if (reducible > 0 && !order.reduceOnly && !ledger.closesThisTrade(order)) return false;
    const endsPosition = reducible > 0 && fill.quantity >= reducible;
    return !endsPosition || !ledger.orders.some((other) => other.side !== fill.side);
  }

  private noteForeign(order: Order): void {
    const others = this.seen.foreign.filter((each) => each.id !== order.id);
    this.seen.foreign = order.status === "open" ? [...others, order] : others;
  }

  private async cycle(): Promise<void> {
    this.isWoken = false;
    this.cancelRetry?.();
    const { account } = this;
    const { venue } = account.link;
    if (!venue || !account.link.isReady || account.isClosed) return;
    let isDone = false;
    try {
      if (this.isInDoubt()) await this.check(venue).catch((error: unknown) => this.watch.noteFailedCheck(error));
      this.bot?.prepare(venue);
      isDone = this.isChecked && !this.reconciler.mismatch && (await this.steer(venue));
    } catch (error) {
      // One pair's fault must not reach the others, nor end this one's retries.
      this.log.error(`The cycle failed and is tried again: ${messageOf(error)}`, error);
      this.needsCheck = true;
    } finally {
      this.reserved = 0;
    }
    if (account.isClosed) return;
    if (isDone && !this.isInDoubt()) this.retries = 0;
    else {
      const delayMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.retries++);
      this.cancelRetry = account.parts.clock.after(delayMs, () => this.wake());
    }
    this.watch.review();
    account.afterCycle(this);
  }

  /** Answers whether all that should rest now does. */
  private async steer(venue: Venue): Promise<boolean> {
    const { bot, ledger, account } = this;
    if (!bot?.isSteering) {
      const withdraws = account.withdrawsEntries || bot?.withdrawsEntries === true;
      return this.sender.match(venue.account, restingTargets(ledger, withdraws));
    }
    if (!bot.isDue()) return true;
    const inputs = await bot.gather(venue);
    if (!bot.isSteering || this.bot !== bot) return false;

    // From the decision to the first request nothing else runs, so that no two pairs share the same room under a limit.
    const wanted = bot.decide(venue, inputs);
    const sendable = wanted.map((target) => keepClosing(this, target));
    const { targets, refused, exposure } = admit(this, makeWayForClose(this, sendable));
    this.reserved = exposure;
    bot.diary.noteLimits(refused);
    const isDone =
      (await this.sender.match(venue.account, targets)) && sendable.every((each, at) => each === wanted[at]);
    if (!isDone) bot.decideAgain();
    return isDone;
  }
}
