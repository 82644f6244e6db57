import { keyOfClientId } from "../../exchanges/client-id.ts";
import type { Order, Position } from "../../exchanges/port.ts";
import { AppError } from "../../platform/errors.ts";
import type { Logger } from "../../platform/logs.ts";
import type { Account } from "../account/account.ts";
import { exposureOf, type Resting } from "../account/limits.ts";
import type { Bot } from "../bot/bot.ts";
import { SerialQueue } from "../serial-queue.ts";
import type { Happening } from "../store/records.ts";
import type { Venue } from "../venues.ts";
import { Cycle } from "./cycle.ts";
import { Inbox } from "./inbox.ts";
import { Ledger, type LedgerState } from "./ledger.ts";
import { isSteady, minus, type OwnOrder } from "./own-order.ts";
import { Reconciler } from "./reconciler.ts";
import { OrderSender } from "./sender.ts";
import { Watch } from "./watch.ts";

const MAX_WAITING_ACTIONS = 100;
const SAVE_FILL_CURSOR_MS = 6 * 3_600_000;

/** One pair of an account. Everything that acts on it, the bot or a caller, takes its turn in one queue. */
export class Pair {
  readonly account: Account;
  readonly symbol: string;
  readonly ledger: Ledger;
  readonly sender = new OrderSender(this);
  readonly reconciler = new Reconciler(this);
  readonly watch = new Watch(this);
  readonly inbox = new Inbox(this);
  private readonly queue = new SerialQueue();
  readonly cycle = new Cycle(this, this.queue);
  bot: Bot | undefined;
  /** Something may have been missed, so the next cycle reads the pair from the exchange first. */
  needsCheck = true;
  /** It has been read from the exchange since burrow started. Until then nothing is sent. */
  isChecked = false;
  /** At its latest reading, an order that the last run could not journal may still have been on its way. */
  private awaitsUnjournalled = false;
  /** The latest reading: the position, the orders that are not in the ledger, and when. */
  seen: { position: Position | undefined; foreign: Order[]; atMs: number | undefined };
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
    return (price ?? 0) * Math.max(this.cycle.reserved, exposureOf(this.position.size, this.restingEntries()));
  }

  /** The ledger may be wrong about an order or the position. */
  isInDoubt(): boolean {
    const marketsWait = this.account.link.venue?.isPaper === true;
    const isSure = (order: OwnOrder): boolean => isSteady(order) && (order.type !== "market" || marketsWait);
    if (this.needsCheck || this.awaitsUnjournalled) return true;
    if (this.adoptsOrders() && this.strays().length > 0) return true;
    return this.reconciler.mismatch !== undefined || !this.ledger.orders.every(isSure);
  }

  /** An order that the ledger lacks may hold this slot. None was ever sent to a slot in which another still rested. */
  mayHideOrder(slot: string): boolean {
    if (this.ledger.orders.some((order) => order.slot === slot && isSteady(order))) return false;
    return this.awaitsUnjournalled || this.strays().some(({ clientId }) => keyOfClientId(clientId) === slot);
  }

  /** The orders with one of burrow's ids that have been seen, but not taken up. */
  strays(): Order[] {
    return this.seen.foreign.filter((order) => this.ledger.isStray(order));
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
    this.cycle.request();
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
    this.cycle.close();
    this.reconciler.close();
    this.bot?.close();
  }

  /** Reads the pair from the exchange, inside the queue. Throws when it cannot. */
  async check(venue: Venue, adoptsOrders = this.adoptsOrders()): Promise<void> {
    this.needsCheck = false;
    const awaitsUnjournalled = !venue.isPaper && this.account.parts.unjournalled.areAwaited;
    try {
      const failure = await this.reconciler.run(venue, adoptsOrders);
      this.isChecked = true;
      this.awaitsUnjournalled = awaitsUnjournalled;
      if (failure) throw failure;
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
    this.seen = { ...this.seen, position, atMs: this.now() };
    this.noteOrders(open);
  }

  noteOrders(open: readonly Order[]): void {
    this.seen.foreign = open.filter(({ clientId }) => !this.ledger.find(clientId) && !this.ledger.hasEnded(clientId));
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
}
