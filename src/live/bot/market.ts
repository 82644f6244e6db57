import type { Instrument } from "../../core/instrument.ts";
import { barOpenAtOrBefore, MINUTE_MS, type TimeFrame } from "../../core/time.ts";
import type { Follower } from "../../exchanges/minute-tape.ts";
import { type Candle, ExchangeError } from "../../exchanges/port.ts";
import type { Cancel } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Venue } from "../venues.ts";
import { History, type HistorySpan, windowFor } from "./history.ts";

/** A closed minute that is this late holds back new entries. */
const BEHIND_AFTER_MS = 10_000;
/** One that is this late has the resting entries withdrawn too. */
const STALE_AFTER_MS = 90_000;
const RETRY_LOAD_MS = 20_000;
const RECHECK_LISTING_MS = 300_000;

export interface HistoryNeed {
  frame: TimeFrame;
  /** The stored start, which only moves back when the indicators need more bars than it gives. */
  start: number;
  barsNeeded: number;
}

export interface MarketListener {
  /** A minute has closed; `opensBar` when a bar has closed with it. */
  onMinute(opensBar: boolean): void;
  /** The history, the rules, or how fresh the prices are has changed. */
  onChange(): void;
  /** Waits for a turn to download, so that many bots do not all hold their raw candles at once. */
  inTurn(load: () => Promise<void>): Promise<void>;
}

/** A bot's view of its pair's prices: the rules, the history, and whether they can be trusted. */
export class Market implements Follower {
  nextMinute = 0;
  instrument: Instrument | undefined;
  history: History | undefined;
  /** The exchange does not list the pair, or gives it no price. */
  isDelisted = false;
  /** Why the history could not be loaded. */
  failure: string | undefined;
  loading: Promise<void> | undefined;
  private readonly symbol: string;
  private readonly listener: MarketListener;
  private venue: Venue | undefined;
  private unfollow: Cancel | undefined;
  private nextLoadMs = 0;
  private listingCheckedMs = 0;
  private isClosed = false;

  constructor(symbol: string, listener: MarketListener) {
    this.symbol = symbol;
    this.listener = listener;
  }

  get isBehind(): boolean {
    return this.overdueMs() > BEHIND_AFTER_MS;
  }

  get isStale(): boolean {
    return this.overdueMs() > STALE_AFTER_MS;
  }

  /** Starts to load the history unless the one in hand meets the need. `onChange` follows. */
  require(venue: Venue, need: HistoryNeed): void {
    const { history } = this;
    const nowMs = venue.prices.now();
    const { frame } = need;
    const earliest = barOpenAtOrBefore(Math.floor(nowMs / MINUTE_MS), frame) - need.barsNeeded * frame.minutes;
    const start = Math.min(need.start, earliest);
    const window = windowFor(need.barsNeeded);
    const sameFrame = history?.frame.minutes === frame.minutes && history.frame.offset === frame.offset;
    if (
      this.loading ||
      (sameFrame &&
        history.start <= start &&
        history.window >= window &&
        this.venue?.tape === venue.tape &&
        !this.isDelisted)
    )
      return;
    if (!sameFrame) this.drop();
    if (Math.abs(this.nextLoadMs - nowMs) <= RECHECK_LISTING_MS && nowMs < this.nextLoadMs) return;
    this.loading = this.listener
      .inTurn(() => this.load(venue, { frame, start, window }))
      .catch((error: unknown) => {
        this.isDelisted = error instanceof ExchangeError && error.reason === "unknown-symbol";
        this.failure = messageOf(error);
        this.nextLoadMs = venue.prices.now() + (this.isDelisted ? RECHECK_LISTING_MS : RETRY_LOAD_MS);
      })
      .finally(() => {
        this.loading = undefined;
        this.listener.onChange();
      });
  }

  /** Reads the pair's rules again. Keeps the old ones when the exchange does not answer. */
  async reloadRules(venue: Venue): Promise<void> {
    this.listingCheckedMs = venue.prices.now();
    try {
      // A refusal for precision has already refreshed the feed's copy; a delisting shows in the quote.
      const instrument = await venue.prices.instrument(this.symbol);
      if (!instrument) throw new ExchangeError("unknown-symbol", `${this.symbol} is not listed`);
      this.useRules(instrument);
      await venue.prices.quote(this.symbol);
    } catch (error) {
      this.isDelisted ||= error instanceof ExchangeError && error.reason === "unknown-symbol";
    }
  }

  onMinute(minute: number, candle: Candle | undefined): void {
    this.listener.onMinute(this.history?.add(minute, candle) ?? false);
  }

  onLate(): void {
    const { venue } = this;
    if (!venue || !this.isBehind) return;
    this.listener.onChange();
    if (!this.isStale || venue.prices.now() - this.listingCheckedMs < RECHECK_LISTING_MS) return;
    void this.reloadRules(venue).then(() => this.listener.onChange());
  }

  close(): void {
    this.isClosed = true;
    this.drop();
  }

  private drop(): void {
    this.unfollow?.();
    this.unfollow = undefined;
    this.history = undefined;
  }

  private overdueMs(): number {
    if (!this.venue || !this.history) return Number.POSITIVE_INFINITY;
    return this.venue.prices.now() - (this.nextMinute + 1) * MINUTE_MS;
  }

  private useRules(instrument: Instrument): void {
    const old = this.instrument;
    const keys = ["tick_size", "qty_step", "min_qty", "min_notional"] as const;
    if (old && keys.every((key) => old[key] === instrument[key])) return;
    this.instrument = instrument;
    this.history?.rescale(instrument);
  }

  private async load(venue: Venue, span: HistorySpan): Promise<void> {
    const { symbol } = this;
    if (this.isClosed) return;
    const instrument = await venue.prices.instrument(symbol);
    if (!instrument) throw new ExchangeError("unknown-symbol", `${symbol} is not listed`);
    this.useRules(instrument);
    if (this.isDelisted) await venue.prices.quote(symbol);
    const { history, nextMinute } = await History.load(venue.prices, symbol, span, instrument);
    if (this.isClosed) return;
    this.drop();
    if (this.instrument && this.instrument !== instrument) history.rescale(this.instrument);
    Object.assign(this, { venue, history, nextMinute, isDelisted: false, failure: undefined });
    this.unfollow = venue.tape.follow(symbol, this);
    // Until these minutes come the bot is behind, and the tape keeps asking for them.
    await venue.tape.catchUp(symbol).catch(() => {});
  }
}
