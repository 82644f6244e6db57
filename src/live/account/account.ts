import { MINUTE_MS } from "../../core/time.ts";
import { sleep } from "../../platform/clock.ts";
import type { Logger } from "../../platform/logs.ts";
import type { AccountSettings } from "../../settings/index.ts";
import { Pair } from "../pair/pair.ts";
import type { LiveParts } from "../parts.ts";
import { Funds } from "./funds.ts";
import { type GuardState, Guards } from "./guards.ts";
import { Link } from "./link.ts";
import { Turns } from "./turns.ts";

const PARALLEL_DOWNLOADS = 8;
const RETELL_AFTER_MS = 10 * MINUTE_MS;
const WITHDRAW_POLL_MS = 250;

/** The journal's row for an account. */
export interface AccountState extends GuardState {
  /** The last good settings, without the keys. */
  settings: AccountSettings;
  /** When burrow was last known to be running it. */
  aliveMs?: number;
  /** That was a clean stop, which withdraws entries. */
  hasWithdrawn?: boolean;
}

/** What an account tells the one who assigns its bots. */
export interface AccountOwner {
  afterCycle(pair: Pair): void;
}

function connectionOf({ api_key, api_secret, api_passphrase, url_settings, paper_balance }: AccountSettings): string {
  return JSON.stringify([api_key, api_secret, api_passphrase, url_settings, paper_balance]);
}

/** One exchange account: its settings, its pairs, and what they share. */
export class Account {
  readonly id: number;
  readonly parts: LiveParts;
  readonly pairs = new Map<string, Pair>();
  readonly link = new Link(this);
  readonly funds: Funds;
  readonly guards: Guards;
  readonly downloads = new Turns(PARALLEL_DOWNLOADS);
  settings: AccountSettings;
  log: Logger;
  /** Why its file cannot be traded by. Bots keep their exits. */
  fault: string | undefined;
  /** Why its keys cannot be used. */
  keyFault: string | undefined;
  isStopping = false;
  isClosed = false;
  private readonly owner: AccountOwner;
  private readonly lastRun: Pick<AccountState, "aliveMs" | "hasWithdrawn">;
  private readonly told = new Map<string, number>();
  private savedMs = 0;

  constructor(id: number, state: AccountState, parts: LiveParts, owner: AccountOwner) {
    this.id = id;
    this.parts = parts;
    this.owner = owner;
    this.settings = state.settings;
    this.lastRun = state;
    this.log = parts.logs.account(this.name);
    this.funds = new Funds(parts.clock);
    this.guards = new Guards(this, state);
    for (const [symbol, ledger] of parts.journal.pairs(id)) this.pairs.set(symbol, new Pair(this, symbol, ledger));
  }

  get name(): string {
    return this.settings.name;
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

  pair(symbol: string): Pair {
    const pair = this.pairs.get(symbol) ?? new Pair(this, symbol);
    this.pairs.set(symbol, pair);
    return pair;
  }

  dropIfEmpty(pair: Pair): void {
    if (pair.bot || pair.isBusy || pair.holdsAnything || pair.seen.foreign.length > 0) return;
    this.pairs.delete(pair.symbol);
    pair.close();
    pair.save();
  }

  /** Of all pairs, or of all but one. */
  notional(except?: Pair): number {
    let total = 0;
    for (const pair of this.pairs.values()) if (pair !== except) total += pair.notional();
    return total;
  }

  /** Connects in the background; nothing waits for the network. */
  start(): void {
    const { aliveMs: fromMs, hasWithdrawn: withdrew = false } = this.lastRun;
    for (const pair of this.pairs.values()) {
      if (pair.bot && fromMs !== undefined) pair.record({ kind: "downtime", fromMs, withdrew });
    }
    this.save();
    this.link.passInBackground();
  }

  use(settings: AccountSettings): void {
    if (connectionOf(settings) !== connectionOf(this.settings)) this.link.reconnect();
    this.settings = settings;
    this.log = this.parts.logs.account(this.name);
  }

  /** Reads the account from its exchange, and lets the pairs follow. Throws when it cannot. */
  async refresh(): Promise<void> {
    const idle = (): Promise<unknown> => Promise.all([...this.pairs.values()].map((pair) => pair.idle()));
    await idle();
    await this.link.pass();
    await idle();
  }

  /** Acts at once on a change of its settings. */
  changed(): void {
    this.save();
    this.link.passInBackground();
    for (const pair of this.pairs.values()) pair.bot?.decideAgain();
    this.wakeAll();
  }

  /** Whether the journal holds everything so far. */
  async commit(): Promise<boolean> {
    const { journal, unjournalled } = this.parts;
    const isWritten = await journal.batch.commit();
    if (journal.batch.failure === undefined) unjournalled.noteJournalWritten();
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

  /** The save is a heartbeat: it dates a later downtime, and finds out whether the disk is full or has room again. */
  afterPass(): void {
    const { clock, changes, journal } = this.parts;
    if (Math.abs(clock.now() - this.savedMs) >= MINUTE_MS || journal.batch.failure) this.save();
    void this.commit();
    for (const pair of this.pairs.values()) if (!pair.isBusy) pair.watch.review();
    changes.announce("bots");
  }

  notify(text: string, chatId = 0): void {
    this.parts.telegram.notify(`${this.name} · ${text}`, { chatId: chatId || this.settings.telegram_id || undefined });
  }

  /** Whether to tell of a kind of trouble, which can strike every bot at once, or one again and again. */
  isNews(kind: string): boolean {
    const nowMs = this.parts.clock.now();
    for (const [old, toldMs] of this.told) if (nowMs - toldMs >= RETELL_AFTER_MS) this.told.delete(old);
    if (this.told.has(kind)) return false;
    this.told.set(kind, nowMs);
    return true;
  }

  alert(text: string): void {
    this.log.error(text);
    this.notify(text);
  }

  save(): void {
    if (this.isClosed) return;
    this.savedMs = this.parts.clock.now();
    this.parts.journal.saveAccount(this.id, () => {
      const settings = { ...this.settings, api_key: "", api_secret: "", api_passphrase: "" };
      return { ...this.guards.state, settings, aliveMs: this.savedMs, hasWithdrawn: this.isStopping };
    });
  }

  /** Withdraws the entries and leaves the exits, giving up when the signal aborts. */
  async withdraw(signal: AbortSignal): Promise<void> {
    this.isStopping = true;
    const pairs = [...this.pairs.values()];
    // A reversal that is withdrawn leaves its position bare until the plain close rests in its place.
    const mustRetry = (pair: Pair): boolean => pair.hasEntries || (pair.cycle.isRetrying && pair.watch.isBare);
    this.wakeAll();
    while (!signal.aborted && this.link.isReady && pairs.some((pair) => pair.isBusy || mustRetry(pair))) {
      await Promise.all(pairs.map((pair) => pair.idle()));
      const isWaiting = pairs.some((pair) => !pair.isBusy && mustRetry(pair));
      if (isWaiting) await sleep(this.parts.clock, WITHDRAW_POLL_MS, signal);
    }
  }

  close(): Promise<void> {
    this.save();
    this.isClosed = true;
    for (const pair of this.pairs.values()) pair.close();
    return this.link.close();
  }
}
