import { createHash } from "node:crypto";
import pLimit from "p-limit";
import { DAY_MINUTES, formatMinute } from "../../core/time.ts";
import {
  type BuiltMarket,
  buildStoredMarket,
  buildSyntheticMarket,
  lookAtStored,
  type Window,
} from "../../data/build-market.ts";
import { type CandleStore, exchangeId, symbolId } from "../../data/candle-store.ts";
import { formatDay } from "../../data/days.ts";
import { hashMarket } from "../../data/market-hash.ts";
import type { PairFolder } from "../../data/store/pair-folder.ts";
import { SYNTHETIC } from "../../data/synthetic.ts";
import { AppError } from "../../platform/errors.ts";
import type { Exchanges } from "../exchanges.ts";
import { type DownloadStatus, IDLE_DOWNLOAD } from "./download-status.ts";
import type { LoadedMarket, LoadOptions, MarketRequest } from "./market-request.ts";
import { RecentMarkets } from "./recent-markets.ts";

/** Each load holds its days twice over while it converts them, and takes its turns on the main thread. */
const PARALLEL_LOADS = 2;
const MAX_YEARS = 30;
const DOWNLOADABLE = ["bybit", "binance", "binance-spot", "okx", "bingx", "bitget", "kucoin", "gate", "mexc"];

const withHash = async (built: BuiltMarket): Promise<LoadedMarket> => ({
  ...built,
  hash: await hashMarket(built.market),
});

/** Candles for the tester, from disk, downloads or the generator. */
export class MarketData {
  private readonly candles: CandleStore;
  private readonly recent = new RecentMarkets();
  private readonly loading = pLimit(PARALLEL_LOADS);

  constructor(parts: { candles: CandleStore; exchanges: Exchanges }) {
    this.candles = parts.candles;
  }

  async start(): Promise<void> {}
  async stop(): Promise<void> {}

  downloadStatus(): DownloadStatus {
    return IDLE_DOWNLOAD;
  }

  isDownloadingTo(_path: string): boolean {
    return false;
  }

  /** Those that can be downloaded from, those with imported candles, and the generated one. */
  exchanges(): string[] {
    return [...new Set([...DOWNLOADABLE, ...this.candles.exchanges(), SYNTHETIC])];
  }

  /** Refuses at once what `load` is certain to refuse. */
  check(exchange: string, symbol: string, update: boolean): void {
    const id = this.knownExchange(exchange);
    const pair = this.candles.pair(id, symbol);
    if (id === SYNTHETIC || pair.exists() || (update && DOWNLOADABLE.includes(id))) return;
    const stored = this.candles.symbols(id);
    const others =
      stored.length > 0 ? ` Stored there: ${stored.slice(0, 20).join(", ")}${stored.length > 20 ? ", ..." : ""}.` : "";
    throw new AppError(
      400,
      `There are no candles for ${pair.label}.${others} Check the symbol, or ${howToGet(pair, update)}`,
    );
  }

  async load(request: MarketRequest, options: LoadOptions = {}): Promise<LoadedMarket> {
    const { exchange, symbol, start, end, seed } = request;
    this.check(exchange, symbol, request.update);
    const window = { from: start - Math.ceil(request.warmupDays * DAY_MINUTES), start, end };
    if (!(start < end && end - window.from <= MAX_YEARS * 366 * DAY_MINUTES)) {
      throw new AppError(
        400,
        `A period must end after it starts, and last at most ${MAX_YEARS} years with its warm-up. Correct StartDate, EndDate or WarmupDays`,
      );
    }
    const pair = this.candles.pair(exchange, symbol);
    return this.loading(() => {
      options.signal?.throwIfAborted();
      if (pair.exchange !== SYNTHETIC) return this.loadStored(pair, window, request);
      const key = JSON.stringify([seed, symbolId(symbol), window]);
      return this.recent.get(key, async () => withHash(await buildSyntheticMarket(seed, pair.symbol, window)));
    });
  }

  private async loadStored(pair: PairFolder, window: Window, request: MarketRequest): Promise<LoadedMarket> {
    const stored = await lookAtStored(pair, window, request.realFunding);
    return this.recent.get(digest([pair.path, window, stored]), async () => {
      const built = await buildStoredMarket(pair, stored, window);
      if (built) return withHash(built);
      const days = (await pair.list()).files.map((file) => formatDay(file.day));
      const held =
        days.length > 0
          ? `Its candles run from ${days[0]} to ${days.at(-1)}. Change StartDate and EndDate, or`
          : "Check the symbol, or";
      const period = `${formatMinute(window.start)} to ${formatMinute(window.end)}`;
      throw new AppError(
        400,
        `There are no candles for ${pair.label} from ${period}. ${held} ${howToGet(pair, request.update)}`,
      );
    });
  }

  private knownExchange(exchange: string): string {
    const id = exchangeId(exchange);
    if (this.exchanges().includes(id)) return id;
    throw new AppError(
      400,
      `Unknown exchange ${JSON.stringify(exchange)}. Use one of ${this.exchanges().join(", ")}, or import its candles with "burrow data import"`,
    );
  }
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

function howToGet(pair: PairFolder, updating: boolean): string {
  const importing = `import them with "burrow data import --exchange ${pair.exchange} --symbol ${pair.symbol} PATH"`;
  if (updating || !DOWNLOADABLE.includes(pair.exchange)) return importing;
  return `download them (UpdateData, or tester_download_data), or ${importing}`;
}
