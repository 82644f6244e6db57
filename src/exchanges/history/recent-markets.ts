import type { LoadedMarket } from "./market-request.ts";

const MAX_KEPT_BYTES = 64 * 2 ** 20;
const MAX_KNOWN = 1000;
const BYTES_PER_MINUTE = 24;

const sizeOf = ({ market }: LoadedMarket): number => market.minutes.close.length * BYTES_PER_MINUTE;

/** Keeps the latest markets up to a size, and finds older ones for as long as some run still holds them. */
export class RecentMarkets {
  private readonly known = new Map<string, WeakRef<LoadedMarket>>();
  private readonly kept = new Set<LoadedMarket>();

  async get(key: string, load: () => Promise<LoadedMarket>): Promise<LoadedMarket> {
    const loaded = this.known.get(key)?.deref() ?? (await load());
    // Both collections run from the least to the most recently used.
    this.known.delete(key);
    this.known.set(key, new WeakRef(loaded));
    for (const oldest of this.known.keys()) {
      if (this.known.size <= MAX_KNOWN) break;
      this.known.delete(oldest);
    }
    this.kept.delete(loaded);
    this.kept.add(loaded);
    let bytes = [...this.kept].reduce((sum, market) => sum + sizeOf(market), 0);
    for (const oldest of this.kept) {
      if (bytes <= MAX_KEPT_BYTES && this.kept.size <= MAX_KNOWN) break;
      this.kept.delete(oldest);
      bytes -= sizeOf(oldest);
    }
    return loaded;
  }
}
