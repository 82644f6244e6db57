import type { Instrument } from "../../core/instrument.ts";
import { barOpenAtOrAfter, barOpenAtOrBefore, DAY_MINUTES, MINUTE_MS, type TimeFrame } from "../../core/time.ts";
import type { Cancel } from "../../platform/clock.ts";
import type { Adapter } from "../adapters/adapter.ts";
import { joinCandles } from "../candles.ts";
import { type Candle, ExchangeError, type PriceEvent, type PriceFeed, type Quote } from "../port.ts";
import { gather } from "../wire/gather.ts";
import type { Listing } from "../wire/listings.ts";
import type { ExchangeApi } from "./exchange-api.ts";
import { PriceStreams } from "./price-streams.ts";

/** A real exchange's public prices. */
export class RemoteFeed implements PriceFeed {
  private readonly api: ExchangeApi;
  private readonly adapter: Adapter;
  private readonly streams: PriceStreams;

  constructor(api: ExchangeApi, adapter: Adapter) {
    this.api = api;
    this.adapter = adapter;
    this.streams = new PriceStreams(api, adapter.candleStream);
  }

  now(): number {
    return this.api.time.now();
  }

  async instrument(symbol: string): Promise<Instrument | undefined> {
    await this.api.time.ready();
    const listing = await this.api.listings.current(symbol);
    return listing?.active ? listing.instrument : undefined;
  }

  async candles(symbol: string, frame: TimeFrame, fromMs: number, toMs: number): Promise<Candle[]> {
    await this.api.time.ready();
    const listing = await this.api.listings.require(symbol);
    const first = barOpenAtOrAfter(Math.ceil(fromMs / MINUTE_MS), frame);
    const forming = barOpenAtOrBefore(Math.floor(this.now() / MINUTE_MS), frame);
    const end = Math.min(barOpenAtOrAfter(Math.ceil(toMs / MINUTE_MS), frame), forming);
    const { minutes, pageSize } = this.adapter.candles;
    const size = minutes.findLast((offered) => frame.minutes % offered === 0 && frame.offset % offered === 0) ?? 1;
    const rows: Candle[] = [];
    for (let start = first; start < end; start += size * pageSize) {
      rows.push(...(await this.span(listing, size, start, Math.min(start + size * pageSize, end))));
    }
    return joinCandles(rows, frame);
  }

  async quote(symbol: string): Promise<Quote> {
    const { id } = await this.api.listings.require(symbol);
    const { last = 0, bid = 0, ask = 0 } = (await this.quotes(id)).find((quote) => quote.symbol === id) ?? {};
    if (last > 0 && bid > 0 && ask > 0) return { last, bid, ask };
    throw new ExchangeError("unknown-symbol", `${this.api.name} has no price for ${symbol}. It may have been delisted`);
  }

  watch(symbol: string, listener: (event: PriceEvent) => void): Cancel {
    return this.streams.watch(symbol, listener);
  }

  close(): void {
    this.streams.close();
  }

  /** Several pairs at once cost one request. */
  private readonly quotes = gather((ids: string[]) => {
    const reply = this.adapter.quotes(this.api, new Set(ids).size === 1 ? ids[0] : undefined);
    return ids.map(() => reply);
  });

  /** The candles in `[start, end)` minutes. An exchange may answer with only one end of them, so ask for the rest. */
  private async span(listing: Listing, size: number, start: number, end: number): Promise<Candle[]> {
    if (start >= end) return [];
    const [startMs, endMs] = [start * MINUTE_MS, end * MINUTE_MS];
    const { exchange } = this.api.rest;
    const count = (end - start) / size;
    const reply = await exchange.fetchOHLCV(listing.ccxtSymbol, nameOf(size), startMs, count, { until: endMs - 1 });
    const rows = reply
      .map(([openMs = 0, open = 0, high = 0, low = 0, close = 0, volume = 0]) => {
        return { openMs, open, high, low, close, volume };
      })
      .filter((row, i, all) => row.openMs >= startMs && row.openMs < endMs && row.openMs !== all[i + 1]?.openMs);
    const [oldest, newest] = [rows[0], rows.at(-1)];
    if (!oldest || !newest) return [];
    const before = await this.span(listing, size, start, oldest.openMs / MINUTE_MS);
    const after = await this.span(listing, size, newest.openMs / MINUTE_MS + size, end);
    return [...before, ...rows.filter((row) => row.low > 0), ...after];
  }
}

function nameOf(minutes: number): string {
  if (minutes % DAY_MINUTES === 0) return `${minutes / DAY_MINUTES}d`;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}
