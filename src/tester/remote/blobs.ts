import type { Redis } from "ioredis";
import { hashMarket } from "../../data/market-hash.ts";
import { type HashedMarket, type SharedPlan, shareBytes } from "../work/tasks.ts";
import { blobKey, decodeMarket } from "./protocol.ts";

/** The least recently used go first, once they pass a size. */
class BlobCache<Value> {
  private readonly redis: Redis;
  private readonly maxBytes: number;
  private readonly decode: (bytes: Buffer) => Promise<Value & { hash: string }>;
  private readonly entries = new Map<string, { value: Promise<Value>; bytes: number }>();

  constructor(redis: Redis, maxBytes: number, decode: (bytes: Buffer) => Promise<Value & { hash: string }>) {
    this.redis = redis;
    this.maxBytes = maxBytes;
    this.decode = decode;
  }

  get(hash: string): Promise<Value> {
    const entry = this.entries.get(hash) ?? { value: this.fetch(hash), bytes: 0 };
    this.entries.delete(hash);
    this.entries.set(hash, entry);
    return entry.value;
  }

  private async fetch(hash: string): Promise<Value> {
    try {
      const bytes = await this.redis.getBuffer(blobKey(hash));
      const value = bytes && (await this.decode(bytes));
      if (bytes && value?.hash === hash) {
        this.makeRoom(hash, bytes.length);
        return value;
      }
      if (bytes) await this.redis.del(blobKey(hash));
      throw new Error(`the data that it needs is ${bytes ? "damaged" : "no longer"} in Redis`);
    } catch (error) {
      this.entries.delete(hash);
      throw error;
    }
  }

  private makeRoom(hash: string, bytes: number): void {
    const added = this.entries.get(hash);
    if (added) added.bytes = bytes;
    let total = [...this.entries.values()].reduce((sum, entry) => sum + entry.bytes, 0);
    for (const [other, entry] of this.entries) {
      if (total <= this.maxBytes || other === hash) continue;
      total -= entry.bytes;
      this.entries.delete(other);
    }
  }
}

const PLAN_CACHE_BYTES = 64 * 2 ** 20;

/** A worker's plans and candles: fetched by content hash, checked against it, and kept in memory. */
export class Blobs {
  readonly plans: BlobCache<SharedPlan>;
  readonly markets: BlobCache<HashedMarket>;

  constructor(redis: Redis, candleBytes: number, onCandles: (bytes: number) => void) {
    this.plans = new BlobCache(redis, PLAN_CACHE_BYTES, async (bytes) => shareBytes(bytes));
    this.markets = new BlobCache(redis, candleBytes, async (bytes) => {
      onCandles(bytes.length);
      const market = decodeMarket(bytes);
      return { market, hash: await hashMarket(market) };
    });
  }
}
