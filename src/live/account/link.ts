import { MINUTE_MS } from "../../core/time.ts";
import type { AccountEvent, Order, Position } from "../../exchanges/port.ts";
import type { Cancel } from "../../platform/clock.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import type { Pair } from "../pair/pair.ts";
import { FILLS_OVERLAP_MS } from "../pair/reconciler.ts";
import { SerialQueue } from "../serial-queue.ts";
import type { Venue } from "../venues.ts";
import { counted, money } from "../wording.ts";
import type { Account } from "./account.ts";

const PASS_MS = 15_000;
/** Without a stream, or after a failure. */
const QUICK_PASS_MS = 5_000;
const SLOW_RETRY_MS = MINUTE_MS;
/** A pair that has acted during every pass for this long is read by itself. */
const UNCOMPARED_MS = 40_000;
const OUT_OF_SYNC_AFTER_PASSES = 3;
const SLOW_AFTER_PASSES = 24;
/** Some exchanges list fills one pair at a time, and exits need the rest of the rate limit. */
const SEARCHED_PAIRS_PER_PASS = 20;

const isLongUnread = (pair: Pair): boolean => pair.now() - (pair.seen.atMs ?? 0) > UNCOMPARED_MS;

/** An account's one connection. Its stream gives speed, and a periodic pass over everything repairs what that missed. */
export class Link {
  venue: Venue | undefined;
  /** Why the latest pass failed. */
  problem: string | undefined;
  lastSyncMs: number | undefined;
  missedPasses = 0;
  private readonly account: Account;
  private readonly queue = new SerialQueue();
  private isStreaming = false;
  private isPartlyRead = false;
  private searchedPairs = 0;
  private unwatch: Cancel | undefined;
  private cancelPass: Cancel | undefined;
  private nextPass: Promise<void> | undefined;

  constructor(account: Account) {
    this.account = account;
  }

  /** Pairs may act: sizes and limits can be worked out, or else the account is out of sync and only exits go. */
  get isReady(): boolean {
    return this.lastSyncMs !== undefined || this.isPartlyRead;
  }

  get isOutOfSync(): boolean {
    return this.missedPasses >= OUT_OF_SYNC_AFTER_PASSES;
  }

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  /** Reads the whole account, starting after this call. Throws when it cannot. */
  pass(): Promise<void> {
    this.nextPass ??= this.queue.run(() => {
      this.nextPass = undefined;
      return this.runPass();
    });
    return this.nextPass;
  }

  passInBackground(): void {
    // The pass has reported its own failure.
    this.pass().catch(() => {});
  }

  /** The venue, once the account has been read. */
  async ready(): Promise<Venue> {
    if (!this.venue || !this.isReady) await this.pass();
    if (!this.venue) throw new AppError(503, `The account ${this.account.name} is reconnecting. Try again in a moment`);
    return this.venue;
  }

  async settled(): Promise<void> {
    while (this.isBusy) await this.queue.idle();
  }

  /** The next pass connects with the account's settings as they then are. */
  reconnect(): void {
    if (!this.venue && !this.isBusy) return;
    this.queue
      .run(() => this.disconnect())
      .catch((error: unknown) => this.account.log.warn("The old connection did not close cleanly", error));
    this.nextPass = undefined;
  }

  close(): Promise<void> {
    this.cancelPass?.();
    return this.disconnect();
  }

  private async disconnect(): Promise<void> {
    const { venue } = this;
    this.unwatch?.();
    this.venue = undefined;
    this.isStreaming = false;
    await venue?.close();
  }

  private async connect(): Promise<Venue> {
    const { account } = this;
    if (this.venue) return this.venue;
    if (account.keyFault) throw new AppError(409, account.keyFault);
    const venue = await account.parts.venues.open(account);
    if (account.isClosed) {
      await venue.close();
      throw new AppError(503, `The account ${account.name} is closed`);
    }
    this.venue = venue;
    for (const pair of account.pairs.values()) pair.needsCheck = true;
    this.unwatch = venue.account.watch((event) => this.hear(event));
    return venue;
  }

  private hear(event: AccountEvent): void {
    const { pairs, log } = this.account;
    if (event.type === "connected") {
      this.isStreaming = true;
      if (this.isReady) for (const pair of pairs.values()) pair.requestCheck();
    } else if (event.type === "disconnected") {
      if (this.isStreaming) log.warn(`The stream has dropped, so the account is polled meanwhile: ${event.why}`);
      this.isStreaming = false;
      if (!this.isBusy) this.schedulePass();
    } else {
      const { symbol } = event.type === "order" ? event.order : event.type === "fill" ? event.fill : event;
      // A pair that is new here is picked up by the next pass.
      pairs.get(symbol)?.inbox.hear(event);
    }
  }

  private schedulePass(): void {
    const { parts, isClosed } = this.account;
    const troubledMs = this.missedPasses >= SLOW_AFTER_PASSES ? SLOW_RETRY_MS : QUICK_PASS_MS;
    const delayMs = this.isStreaming && this.missedPasses === 0 ? PASS_MS : troubledMs;
    this.cancelPass?.();
    if (!isClosed) this.cancelPass = parts.clock.after(delayMs, () => this.passInBackground());
  }

  private async runPass(): Promise<void> {
    const { account } = this;
    if (account.isClosed) return;
    try {
      await this.read(await this.connect());
    } catch (error) {
      if (!account.isClosed) this.noteFailure(messageOf(error));
      throw new AppError(500, `The account ${account.name} cannot be read from its exchange: ${messageOf(error)}`);
    } finally {
      this.schedulePass();
      if (!account.isClosed) account.afterPass();
    }
  }

  private async read(venue: Venue): Promise<void> {
    const { account } = this;
    const startedMs = venue.prices.now();
    const marks = new Map([...account.pairs.values()].map((pair) => [pair, pair.activity]));
    const reads = [account.funds.read(venue.account), venue.account.positions(), venue.account.openOrders()] as const;
    const [balance, positions, orders] = await Promise.all(reads).catch(async (error: unknown) => {
      if (this.isOutOfSync) await this.makeDoWith(venue, reads[1], reads[2]);
      throw error;
    });
    if (account.isClosed) return;
    await account.guards.weigh(venue, balance);
    const isBack = this.isOutOfSync || !this.isReady;
    if (this.isOutOfSync) account.notify("The account is in sync again");
    if (isBack) {
      const held = `${counted(positions.length, "position")}, ${counted(orders.length, "order")}`;
      account.log.info(`In sync: wallet ${money(balance.wallet)}, margin balance ${money(balance.margin)}, ${held}`);
    }
    this.lastSyncMs = account.parts.clock.now();
    this.missedPasses = 0;
    this.problem = undefined;

    // The reading says nothing reliable of a pair that has acted since it began.
    const isUntouched = (pair: Pair): boolean => !pair.isBusy && (marks.get(pair) ?? pair.activity) === pair.activity;
    for (const [pair, { position, open }] of this.byPair(positions, orders)) {
      if (isUntouched(pair) || !pair.isChecked) pair.compare(position, open, startedMs);
      else if (isLongUnread(pair)) pair.requestCheck();
      if (isBack || pair.bot?.market.failure || pair.bot?.loading) pair.wake();
      account.dropIfEmpty(pair);
    }
    account.guards.countPositions();
    account.guards.act();
  }

  /** While only a part of the account can be read, the pairs that may need exits read themselves. */
  private async makeDoWith(venue: Venue, ...reads: [Promise<Position[]>, Promise<Order[]>]): Promise<void> {
    const [positions, orders] = await Promise.all([reads[0].catch(() => undefined), reads[1].catch(() => undefined)]);
    if ((!positions && !orders) || this.account.isClosed) return;
    this.isPartlyRead = true;
    for (const [pair, { position, open }] of this.byPair(positions ?? [], orders ?? [])) {
      const isQuiet = !position && pair.ledger.size === 0 && (!orders || pair.reconciler.agrees(undefined, open));
      if (!pair.isChecked || (!isQuiet && isLongUnread(pair))) pair.requestCheck();
    }
    if (!positions) await this.searchFills(venue);
  }

  /** Without the positions, only its fills show that a flat pair was traded by hand. The pairs take turns. */
  private async searchFills(venue: Venue): Promise<void> {
    const { pairs } = this.account;
    const flat = [...pairs.values()].filter((pair) => pair.bot && pair.ledger.size === 0 && !pair.isInDoubt());
    const from = this.searchedPairs < flat.length ? this.searchedPairs : 0;
    this.searchedPairs = from + SEARCHED_PAIRS_PER_PASS;
    const searched = flat.slice(from, this.searchedPairs).filter((pair) => pair.isChecked);
    if (searched.length === 0) return;
    const sinceMs = Math.min(...searched.map((pair) => pair.ledger.fillsReadMs)) - FILLS_OVERLAP_MS;
    const symbols = searched.map((pair) => pair.symbol);
    for (const fill of await venue.account.fills(sinceMs, symbols).catch(() => [])) {
      const pair = pairs.get(fill.symbol);
      if (pair?.inbox.isUncounted(fill)) pair.requestCheck();
    }
  }

  private byPair(positions: Position[], orders: Order[]): Map<Pair, { position?: Position; open: Order[] }> {
    const { account } = this;
    const shares = new Map<Pair, { position?: Position; open: Order[] }>();
    const shareOf = (pair: Pair): { position?: Position; open: Order[] } => {
      const share = shares.get(pair) ?? { open: [] };
      shares.set(pair, share);
      return share;
    };
    for (const pair of account.pairs.values()) shareOf(pair);
    for (const position of positions) shareOf(account.pair(position.symbol)).position = position;
    for (const order of orders) shareOf(account.pair(order.symbol)).open.push(order);
    return shares;
  }

  private noteFailure(problem: string): void {
    const { account } = this;
    if (problem !== this.problem) account.log.warn(`The account cannot be read: ${problem}`);
    this.problem = problem;
    if (++this.missedPasses !== OUT_OF_SYNC_AFTER_PASSES) return;
    account.alert(`The account is out of sync, and its bots add no risk until it can be read: ${problem}`);
  }
}
