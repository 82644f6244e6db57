import { MINUTE_MS } from "../../core/time.ts";
import type { AccountEvent, Balance, Order } from "../../exchanges/port.ts";
import { type Cancel, sleep } from "../../platform/clock.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import type { Logger } from "../../platform/logs.ts";
import type { AccountSettings } from "../../settings/index.ts";
import { Pair } from "../pair/pair.ts";
import type { LiveParts } from "../parts.ts";
import type { Venue } from "../venues.ts";
import { type GuardState, Guards } from "./guards.ts";
import { Turns } from "./turns.ts";

/** Without a stream, or after a failure, the account is read this often. */
const QUICK_PASS_MS = 5_000;
const SLOW_RETRY_MS = MINUTE_MS;
const OUT_OF_SYNC_AFTER_PASSES = 3;
const SLOW_AFTER_PASSES = 24;
/** Bots that decide together share one reading of the balance. */
const FUNDS_FRESH_MS = 2_000;
/** An exit must not wait long for a balance that only sizes entries. */
const FUNDS_WAIT_MS = 1_500;
const PARALLEL_DOWNLOADS = 8;
const WITHDRAW_POLL_MS = 250;

/** The journal's row for an account. */
export interface AccountState extends GuardState {
  /** The last good settings, without the keys. */
  settings: AccountSettings;
  /** When burrow was last known to be running it. */
  aliveMs?: number | undefined;
}

/** What an account tells the one who assigns its bots. */
export interface AccountOwner {
  afterCycle(pair: Pair): void;
}

function connectionOf({ api_key, api_secret, api_passphrase, url_settings }: AccountSettings): string {
  return JSON.stringify([api_key, api_secret, api_passphrase, url_settings]);
}

/** One exchange account: its one connection, its pairs, and the periodic pass that checks them all. */
export class Account {
  readonly id: number;
  readonly parts: LiveParts;
  readonly pairs = new Map<string, Pair>();
  readonly guards: Guards;
  readonly downloads = new Turns(PARALLEL_DOWNLOADS);
  settings: AccountSettings;
  log: Logger;
  /** Why its file cannot be traded by. Bots keep their exits. */
  fault: string | undefined;
  /** Why its keys cannot be used. */
  keyFault: string | undefined;
  /** Why the latest pass failed. */
  problem: string | undefined;
  venue: Venue | undefined;
  balance: Balance | undefined;
  lastSyncMs: number | undefined;
  missedPasses = 0;
  isStopping = false;
  isClosed = false;
  private readonly owner: AccountOwner;
  private aliveMs: number | undefined;
  private isStreaming = false;
  private unwatch: Cancel | undefined;
  private cancelPass: Cancel | undefined;
  private passes: Promise<unknown> = Promise.resolve();
  private nextPass: Promise<void> | undefined;
  private passesUnderWay = 0;
  private fundsRead: { atMs: number; done: Promise<void> } | undefined;

  constructor(id: number, state: AccountState, parts: LiveParts, owner: AccountOwner) {
    this.id = id;
    this.parts = parts;
    this.owner = owner;
    this.settings = state.settings;
    this.aliveMs = state.aliveMs;
    this.log = parts.logs.account(this.name);
    this.guards = new Guards(this, state);
    for (const [symbol, ledger] of parts.journal.pairs(id)) this.pairs.set(symbol, new Pair(this, symbol, ledger));
  }

  get name(): string {
    return this.settings.name;
  }

  /** The balance and every position have been read, so sizes and limits can be worked out. */
  get isReady(): boolean {
    return this.lastSyncMs !== undefined;
  }

  get isOutOfSync(): boolean {
    return this.missedPasses >= OUT_OF_SYNC_AFTER_PASSES;
  }

  get isBusy(): boolean {
    return this.passesUnderWay > 0;
  }

  /** Even paused bots' entries go. */
  get withdrawsEntries(): boolean {
    return this.isStopping || this.guards.withdrawsEntries;
  }

  get holdsAnything(): boolean {
    return [...this.pairs.values()].some((pair) => pair.holdsAnything);
  }

  /** Why no bot of the account may add risk. The limiter only binds one that is flat. */
  restriction(isFlat: boolean): string | undefined {
    return this.isStopping ? "burrow is stopping" : (this.fault ?? this.guards.restriction(isFlat));
  }

  exchangeNow(): number {
    return (this.venue?.prices ?? this.parts.clock).now();
  }

  pair(symbol: string): Pair {
    const pair = this.pairs.get(symbol) ?? new Pair(this, symbol);
    this.pairs.set(symbol, pair);
    return pair;
  }

  holds(pair: Pair): boolean {
    return this.pairs.has(pair.symbol);
  }

  /** Of all pairs, or of all but one. */
  notional(except?: Pair): number {
    let total = 0;
    for (const pair of this.pairs.values()) if (pair !== except) total += pair.notional();
    return total;
  }

  /** Connects in the background; nothing waits for the network. */
  start(): void {
    const fromMs = this.aliveMs;
    if (fromMs !== undefined)
      for (const pair of this.pairs.values()) if (pair.bot) pair.record({ kind: "downtime", fromMs });
    this.save();
    this.passInBackground();
  }

  use(settings: AccountSettings): void {
    const reconnects = connectionOf(settings) !== connectionOf(this.settings);
    this.settings = settings;
    this.log = this.parts.logs.account(this.name);
    if (reconnects && (this.venue || this.isBusy)) {
      this.inPassQueue(() => this.disconnect()).catch(() => {});
      this.nextPass = undefined;
    }
  }

  /** Acts at once on a change of its settings. */
  refresh(): void {
    this.save();
    this.passInBackground();
    for (const pair of this.pairs.values()) pair.bot?.decideAgain();
    this.wakeAll();
  }

  /** Reads the whole account, starting after this call. Throws when it cannot. */
  pass(): Promise<void> {
    this.nextPass ??= this.inPassQueue(() => {
      this.nextPass = undefined;
      return this.runPass();
    });
    return this.nextPass;
  }

  /** The venue, once the account has been read. */
  async ready(): Promise<Venue> {
    if (!this.venue || !this.isReady) await this.pass();
    if (!this.venue) throw new AppError(503, `The account ${this.name} is closing. Try again in a moment`);
    return this.venue;
  }

  async settled(): Promise<void> {
    while (this.isBusy) await this.passes;
  }

  /** The balance, read anew unless it is fresh and nothing has filled since. The last known when the exchange is slow. */
  async funds(): Promise<Balance | undefined> {
    const { venue, parts } = this;
    const atMs = parts.clock.now();
    if (venue && (!this.fundsRead || Math.abs(atMs - this.fundsRead.atMs) > FUNDS_FRESH_MS)) {
      const done = new Promise<void>((resolve) => {
        const cancel = parts.clock.after(FUNDS_WAIT_MS, resolve);
        const take = (balance: Balance): void => {
          if (this.fundsRead?.done === done) this.balance = balance;
        };
        // A failure shows in the next pass.
        void venue.account
          .balance()
          .then(take, () => {})
          .finally(cancel)
          .finally(resolve);
      });
      this.fundsRead = { atMs, done };
    }
    const read = this.fundsRead;
    await read?.done;
    return read === this.fundsRead || !venue ? this.balance : this.funds();
  }

  noteFill(): void {
    this.fundsRead = undefined;
    this.countPositions();
  }

  countPositions(): void {
    this.guards.countPositions();
  }

  /** Whether the journal holds everything so far. */
  async commit(): Promise<boolean> {
    const isWritten = await this.parts.journal.batch.commit();
    this.guards.noteJournal();
    return isWritten;
  }

  wakeAll(): void {
    for (const pair of this.pairs.values()) pair.wake();
  }

  afterCycle(pair: Pair): void {
    this.owner.afterCycle(pair);
    this.parts.changes.announce("bots");
  }

  notify(text: string, chatId = 0): void {
    this.parts.telegram.notify(`${this.name} · ${text}`, { chatId: chatId || this.settings.telegram_id || undefined });
  }

  alert(text: string): void {
    this.log.error(text);
    this.notify(text);
  }

  save(): void {
    if (this.isClosed) return;
    this.aliveMs = this.parts.clock.now();
    this.parts.journal.saveAccount(this.id, () => {
      const settings = { ...this.settings, api_key: "", api_secret: "", api_passphrase: "" };
      return { ...this.guards.state, settings, aliveMs: this.aliveMs };
    });
  }

  /** Withdraws the entries and leaves the exits, giving up when the signal aborts. */
  async withdraw(signal: AbortSignal): Promise<void> {
    this.isStopping = true;
    const pairs = [...this.pairs.values()];
    this.wakeAll();
    while (!signal.aborted && this.isReady && pairs.some((pair) => pair.isBusy || pair.hasEntries)) {
      await Promise.all(pairs.map((pair) => pair.idle()));
      if (pairs.some((pair) => !pair.isBusy && pair.hasEntries))
        await sleep(this.parts.clock, WITHDRAW_POLL_MS, signal);
    }
  }

  async close(): Promise<void> {
    this.save();
    this.isClosed = true;
    this.cancelPass?.();
    for (const pair of this.pairs.values()) pair.close();
    await this.disconnect();
  }

  private inPassQueue(task: () => Promise<void>): Promise<void> {
    this.passesUnderWay++;
    const result = this.passes.then(task);
    const leave = (): void => {
      this.passesUnderWay--;
    };
    this.passes = result.then(leave, leave);
    return result;
  }

  private passInBackground(): void {
    // The pass has reported its own failure.
    this.pass().catch(() => {});
  }

  private async disconnect(): Promise<void> {
    const { venue } = this;
    this.unwatch?.();
    this.venue = undefined;
    this.isStreaming = false;
    await venue?.close();
  }

  private async connect(): Promise<Venue> {
    if (this.venue) return this.venue;
    if (this.keyFault) throw new AppError(409, this.keyFault);
    const venue = await this.parts.venues.open(this);
    if (this.isClosed) {
      await venue.close();
      throw new AppError(503, `The account ${this.name} is closed`);
    }
    this.venue = venue;
    for (const pair of this.pairs.values()) pair.needsCheck = true;
    this.unwatch = venue.account.watch((event) => this.hear(event));
    return venue;
  }

  private hear(event: AccountEvent): void {
    if (event.type === "connected") {
      this.isStreaming = true;
      if (this.isReady) for (const pair of this.pairs.values()) pair.requestCheck();
    } else if (event.type === "disconnected") {
      if (this.isStreaming)
        this.log.warn(`The stream has dropped, so the account is polled until it is back: ${event.why}`);
      this.isStreaming = false;
      if (!this.isBusy) this.schedulePass();
    } else {
      const { symbol } = event.type === "order" ? event.order : event.type === "fill" ? event.fill : event;
      // A pair that is new here is picked up by the next pass.
      this.pairs.get(symbol)?.hear(event);
    }
  }

  private schedulePass(): void {
    const { clock, passIntervalMs } = this.parts;
    const troubledMs = this.missedPasses >= SLOW_AFTER_PASSES ? SLOW_RETRY_MS : QUICK_PASS_MS;
    const delayMs = this.isStreaming && this.missedPasses === 0 ? passIntervalMs : troubledMs;
    this.cancelPass?.();
    if (!this.isClosed) this.cancelPass = clock.after(delayMs, () => this.passInBackground());
  }

  private async runPass(): Promise<void> {
    if (this.isClosed) return;
    try {
      await this.read(await this.connect());
    } catch (error) {
      this.noteFailedPass(error);
      throw new AppError(500, `The account ${this.name} cannot be read from its exchange: ${messageOf(error)}`);
    } finally {
      if (!this.isClosed) this.endPass();
    }
  }

  private async read(venue: Venue): Promise<void> {
    const { account, prices } = venue;
    const startedMs = prices.now();
    const quiet = new Map([...this.pairs.values()].map((pair) => [pair, pair.isBusy ? -1 : pair.cycles]));
    const [balance, positions, orders] = await Promise.all([
      account.balance(),
      account.positions(),
      account.openOrders(),
    ]);
    if (this.isClosed) return;
    const wasOutOfSync = this.isOutOfSync;
    const isFirst = !this.isReady;
    this.balance = balance;
    await this.guards.weigh(venue, balance);
    Object.assign(this, { lastSyncMs: this.parts.clock.now(), missedPasses: 0, problem: undefined });
    if (wasOutOfSync) this.notify("The account is in sync again");
    if (wasOutOfSync || isFirst)
      this.log.info(`In sync: wallet ${balance.wallet}, ${positions.length} positions, ${orders.length} orders`);

    const open = new Map<string, Order[]>();
    for (const order of orders) open.set(order.symbol, [...(open.get(order.symbol) ?? []), order]);
    const held = new Map(positions.map((position) => [position.symbol, position]));
    for (const symbol of [...open.keys(), ...held.keys()]) this.pair(symbol);
    for (const pair of this.pairs.values()) {
      // The reading says nothing reliable of a pair that has acted since it began.
      const isUntouched = !pair.isBusy && (quiet.get(pair) ?? pair.cycles) === pair.cycles;
      if (isUntouched || !pair.isChecked) pair.compare(held.get(pair.symbol), open.get(pair.symbol) ?? [], startedMs);
      if (wasOutOfSync || isFirst || pair.bot?.market.failure) pair.wake();
      if (!pair.bot && !pair.isBusy && !pair.holdsAnything && pair.seen.foreign.length === 0) this.drop(pair);
    }
    this.countPositions();
    this.guards.act();
  }

  private drop(pair: Pair): void {
    this.pairs.delete(pair.symbol);
    pair.close();
    pair.save();
  }

  private noteFailedPass(error: unknown): void {
    if (this.isClosed) return;
    const problem = messageOf(error);
    if (problem !== this.problem) this.log.warn(`The account cannot be read: ${problem}`);
    this.problem = problem;
    if (++this.missedPasses !== OUT_OF_SYNC_AFTER_PASSES) return;
    this.alert(`The account is out of sync, and its bots add no risk until it can be read: ${problem}`);
  }

  private endPass(): void {
    const { clock, changes } = this.parts;
    const isDue = Math.abs(clock.now() - (this.aliveMs ?? 0)) >= MINUTE_MS;
    if (isDue || this.parts.journal.batch.failure) {
      this.save();
      void this.commit();
    }
    for (const pair of this.pairs.values()) if (!pair.isBusy) pair.watch.review();
    this.schedulePass();
    changes.announce("bots");
  }
}
