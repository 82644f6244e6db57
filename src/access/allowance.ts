import type { Clock } from "../platform/clock.ts";

const MAX_KEYS = 10_000;

/** A token bucket for each key: `burst` uses at once, refilled at `perSecond`. */
export class Allowance {
  private readonly buckets = new Map<string, { left: number; atMs: number }>();
  private readonly clock: Clock;
  private readonly rate: { burst: number; perSecond: number };

  constructor(clock: Clock, rate: { burst: number; perSecond: number }) {
    this.clock = clock;
    this.rate = rate;
  }

  /** Uses one, or returns false when none is left. */
  take(key: string): boolean {
    const left = this.left(key);
    if (left < 1) return false;
    // Inserting again keeps the map in order of use, so the first key is the one to forget.
    this.buckets.delete(key);
    this.buckets.set(key, { left: left - 1, atMs: this.clock.now() });
    if (this.buckets.size > MAX_KEYS) this.buckets.delete(this.buckets.keys().next().value ?? key);
    return true;
  }

  left(key: string): number {
    const bucket = this.buckets.get(key);
    if (!bucket) return this.rate.burst;
    const elapsedMs = Math.max(0, this.clock.now() - bucket.atMs);
    return Math.min(this.rate.burst, bucket.left + (elapsedMs / 1000) * this.rate.perSecond);
  }
}
