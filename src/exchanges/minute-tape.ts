import { NO_ROW } from "../core/minutes.ts";
import { DAY_MINUTES, MINUTE_MS } from "../core/time.ts";
import type { Cancel, Clock } from "../platform/clock.ts";
import type { Candle, PriceEvent, PriceFeed } from "./port.ts";

export const ONE_MINUTE = { minutes: 1, offset: 0 };
const MAX_REQUEST_MINUTES = 7 * DAY_MINUTES;
/** When, within a minute, a candle that the stream has not brought is asked for. */
const REPAIR_OFFSETS_MS = [3_000, 10_000, 30_000];
const FIRST_REPAIR_NEXT_MINUTE_MS = MINUTE_MS + 3_000;

export interface Follower {
  /** The minute that it needs next. The tape moves it on. */
  nextMinute: number;
  /** Every minute once, in order. One without trades has no candle. */
  onMinute(minute: number, candle: Candle | undefined): void;
  /** A closed minute is overdue, and asking for it has not helped. */
  onLate?(): void;
}

interface Reel {
  symbol: string;
  followers: Set<Follower>;
  unwatch: Cancel;
  price?: number;
  repair?: Promise<void>;
}

/** Turns a feed's candles, which can repeat, come late or never come, into one gapless run of closed minutes. */
export class MinuteTape {
  private readonly feed: PriceFeed;
  private readonly clock: Clock;
  private readonly reels = new Map<string, Reel>();
  private cancelTimer: Cancel | undefined;

  constructor(feed: PriceFeed, clock: Clock) {
    this.feed = feed;
    this.clock = clock;
  }

  /** The minute that is forming, by the exchange's clock. */
  currentMinute(): number {
    return Math.floor(this.feed.now() / MINUTE_MS);
  }

  /** The latest price seen, from a trade or a candle. */
  price(symbol: string): number | undefined {
    return this.reels.get(symbol)?.price;
  }

  follow(symbol: string, follower: Follower): Cancel {
    const reel = this.reels.get(symbol) ?? this.open(symbol);
    reel.followers.add(follower);
    if (!this.cancelTimer) this.schedule();
    return () => {
      if (!reel.followers.delete(follower) || reel.followers.size > 0) return;
      reel.unwatch();
      this.reels.delete(symbol);
      if (this.reels.size > 0) return;
      this.cancelTimer?.();
      this.cancelTimer = undefined;
    };
  }

  /** Fetches what the pair's followers lack. Throws when the exchange does not answer. */
  catchUp(symbol: string): Promise<void> {
    const reel = this.reels.get(symbol);
    if (!reel) return Promise.resolve();
    // A repair that is under way may have begun before the caller started to follow.
    const fetch = (): Promise<void> => this.fetchMissing(reel);
    const repair = (reel.repair?.then(fetch, fetch) ?? fetch()).finally(() => {
      if (reel.repair === repair) reel.repair = undefined;
    });
    reel.repair = repair;
    return repair;
  }

  private open(symbol: string): Reel {
    const reel: Reel = { symbol, followers: new Set(), unwatch: () => {} };
    this.reels.set(symbol, reel);
    reel.unwatch = this.feed.watch(symbol, (event) => this.hear(reel, event));
    return reel;
  }

  private hear(reel: Reel, event: PriceEvent): void {
    if (event.type === "price" && event.price > 0) reel.price = event.price;
    if (event.type === "connected") void this.repair(reel);
    if (event.type !== "minute" || !isPriced(event.candle)) return;
    const minute = event.candle.openMs / MINUTE_MS;
    let gap = false;
    for (const follower of reel.followers) {
      if (follower.nextMinute === minute) deliver(reel, follower, event.candle);
      else gap ||= follower.nextMinute < minute;
    }
    if (gap) void this.repair(reel);
  }

  private async fetchMissing(reel: Reel): Promise<void> {
    const end = this.currentMinute();
    const followers = [...reel.followers];
    const start = Math.min(...followers.map((follower) => follower.nextMinute));
    for (let from = start; from < end; from += MAX_REQUEST_MINUTES) {
      const to = Math.min(end, from + MAX_REQUEST_MINUTES);
      const candles = await this.feed.candles(reel.symbol, ONE_MINUTE, from * MINUTE_MS, to * MINUTE_MS);
      for (const candle of candles.filter(isPriced)) {
        for (const follower of followers) if (reel.followers.has(follower)) deliver(reel, follower, candle);
      }
    }
  }

  private async repair(reel: Reel): Promise<void> {
    const current = this.currentMinute();
    const late = (): Follower[] => [...reel.followers].filter((follower) => follower.nextMinute < current);
    if (late().length === 0) return;
    // The followers hear that they are late, whatever the reason; the next timer asks again.
    if (!reel.repair) await this.catchUp(reel.symbol).catch(() => {});
    for (const follower of late()) follower.onLate?.();
  }

  private schedule(): void {
    const intoMinuteMs = this.feed.now() % MINUTE_MS;
    const dueMs = REPAIR_OFFSETS_MS.find((offset) => offset > intoMinuteMs) ?? FIRST_REPAIR_NEXT_MINUTE_MS;
    this.cancelTimer = this.clock.after(dueMs - intoMinuteMs, () => {
      this.schedule();
      const current = this.currentMinute();
      for (const reel of this.reels.values()) {
        for (const follower of reel.followers) {
          if (follower.nextMinute >= current) continue;
          void this.repair(reel);
          break;
        }
      }
    });
  }
}

/** A pair that has stopped trading can read 0, which is never a price. */
export function isPriced(candle: Candle): boolean {
  return candle.low > 0 && candle.open > 0 && candle.close > 0;
}

/** Only a later candle proves that a minute had no trades; until then it is merely late. */
function deliver(reel: Reel, follower: Follower, candle: Candle): void {
  const minute = candle.openMs / MINUTE_MS;
  while (follower.nextMinute < minute) follower.onMinute(follower.nextMinute++, undefined);
  if (follower.nextMinute > minute) return;
  reel.price = candle.close;
  follower.onMinute(follower.nextMinute++, candle.volume === NO_ROW ? undefined : candle);
}
