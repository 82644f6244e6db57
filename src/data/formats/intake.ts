import { formatMinute, MINUTE_MS } from "../../core/time.ts";
import { AppError } from "../../platform/errors.ts";
import { type Candle, CandleSet, candleFault, forgiven } from "../candles.ts";
import { type FundingRates, fundingMinute } from "../funding.ts";
import { joinSpans, type Span } from "../spans.ts";
import { RowFault } from "./errors.ts";

/** A longer silence in a file is missing data; a shorter one is minutes without a trade. */
const LONGEST_LULL_MINUTES = 4 * 60;
/** A file that has lulls may also begin or end in one, of at most this length. */
const LONGEST_EDGE_LULL_MINUTES = 30;
/** So many rows, all a multiple of some minutes apart, are not chance. */
const ROWS_TO_TELL_TIME_FRAME = 8;
const CLOCK_SLACK_MS = 15 * 60 * MINUTE_MS;
const LARGEST_FUNDING_RATE = 0.1;

export interface IntakeRules {
  /** Now. A minute that has not closed by then is left out, and a much later one is refused. */
  latestMs: number;
  /** For an exchange's own files: their habits are forgiven, and a repeated minute replaces the earlier one. */
  trusted?: boolean;
}

/** One minute's trades. Trades can share a time, so each end keeps both the first and the last such price seen. */
interface TradedMinute extends Candle {
  earliestMs: number;
  latestMs: number;
  openSeenLast: number;
  closeSeenFirst: number;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
/** Takes the error of many additions off a sum. */
export const tidySum = (sum: number): number => Number(sum.toPrecision(12));

function spansOf(minutes: Float64Array): Span[] {
  const runs: Span[] = [];
  let lull = 0;
  for (const minute of minutes) {
    const run = runs.at(-1);
    if (run && minute - run[1] <= LONGEST_LULL_MINUTES) {
      lull = Math.max(lull, minute - run[1]);
      run[1] = minute + 1;
    } else runs.push([minute, minute + 1]);
  }
  const edge = Math.min(lull, LONGEST_EDGE_LULL_MINUTES);
  return runs.map(([start, end]) => [start - edge, end + edge]);
}

/** Checks and gathers the candles, trades and funding rates of any number of files, in memory. */
export class Intake {
  readonly candles = new CandleSet();
  readonly funding: FundingRates = new Map();
  readonly warnings: string[] = [];
  /** The minutes that the finished files cover. */
  spans: Span[] = [];
  private readonly rules: IntakeRules;
  // The state of the file that is being read.
  private minutes: number[] = [];
  private traded = new Map<number, TradedMinute>();
  private firstTradeMs: number | undefined;
  private newestFirst = false;
  private unclosed = 0;
  private rates = 0;

  constructor(rules: IntakeRules) {
    this.rules = rules;
  }

  addCandle(given: Candle, trusted = this.rules.trusted): void {
    const candle = trusted ? forgiven(given) : given;
    if (!candle) return;
    const fault = candleFault(candle);
    if (fault) throw new RowFault(`this is no one-minute candle: ${fault}. Correct or remove the row`);
    this.refuseFuture(candle.timestamp);
    if (candle.timestamp + MINUTE_MS > this.rules.latestMs) {
      this.unclosed++;
      return;
    }
    const minute = candle.timestamp / MINUTE_MS;
    if (this.candles.put(candle) && !trusted) {
      throw new RowFault(
        `${formatMinute(minute)} came before with other values. Remove one of the two, and import one pair at a time`,
      );
    }
    this.minutes.push(minute);
  }

  addTrade(timeMs: number, price: number, size: number, side: "buy" | "sell" | undefined): void {
    if (!(price > 0 && size >= 0))
      throw new RowFault("this is no trade: its price or size is not above 0. Correct or remove the row");
    this.refuseFuture(timeMs);
    this.firstTradeMs ??= timeMs;
    this.newestFirst = timeMs < this.firstTradeMs;
    const timestamp = Math.floor(timeMs / MINUTE_MS) * MINUTE_MS;
    let minute = this.traded.get(timestamp);
    if (!minute) {
      const prices = { open: price, high: price, low: price, close: price, openSeenLast: price, closeSeenFirst: price };
      const sums = { volume: 0, buy_volume: 0, sell_volume: 0, trades: 0 };
      minute = { timestamp, ...prices, ...sums, earliestMs: timeMs, latestMs: timeMs };
      this.traded.set(timestamp, minute);
    }
    if (timeMs < minute.earliestMs) minute.open = price;
    if (timeMs <= minute.earliestMs) [minute.openSeenLast, minute.earliestMs] = [price, timeMs];
    if (timeMs > minute.latestMs) minute.closeSeenFirst = price;
    if (timeMs >= minute.latestMs) [minute.close, minute.latestMs] = [price, timeMs];
    minute.high = Math.max(minute.high, price);
    minute.low = Math.min(minute.low, price);
    minute.volume += size;
    if (side === "buy") minute.buy_volume += size;
    if (side === "sell") minute.sell_volume += size;
    minute.trades++;
  }

  addFunding(timeMs: number, rate: number): void {
    if (!(Math.abs(rate) <= LARGEST_FUNDING_RATE)) {
      throw new RowFault(`${rate} is no funding rate. Write it as a fraction: 0.0001 for 0.01%`);
    }
    this.refuseFuture(timeMs);
    const minute = fundingMinute(timeMs);
    if ((this.funding.get(minute) ?? rate) !== rate) {
      throw new RowFault(`${formatMinute(minute)} came before with another rate. Import one pair at a time`);
    }
    this.funding.set(minute, rate);
    this.rates++;
  }

  /** Turns the file's trades into candles, and notes what the file covers. */
  endFile(file: string): void {
    if (!this.rules.trusted) this.refuseLongerTimeFrame(file);
    for (const minute of this.traded.values()) {
      this.addCandle({
        ...minute,
        ...(this.newestFirst ? { open: minute.openSeenLast, close: minute.closeSeenFirst } : {}),
        volume: tidySum(minute.volume),
        buy_volume: tidySum(minute.buy_volume),
        sell_volume: tidySum(minute.sell_volume),
      });
    }
    if (this.minutes.length + this.unclosed + this.rates === 0) this.warnings.push(`${file} has no rows`);
    if (this.unclosed > 0)
      this.warnings.push(`${file}: left out ${this.unclosed} candles whose minute has not closed yet`);
    this.spans = joinSpans([...this.spans, ...spansOf(Float64Array.from(this.minutes).sort())]);
    this.minutes = [];
    this.traded = new Map();
    this.firstTradeMs = undefined;
    this.unclosed = 0;
    this.rates = 0;
  }

  private refuseFuture(timeMs: number): void {
    if (timeMs <= this.rules.latestMs + CLOCK_SLACK_MS) return;
    const time = formatMinute(Math.floor(timeMs / MINUTE_MS));
    throw new RowFault(`${time} is not a plausible date: it lies in the future. Correct the time or remove the row`);
  }

  private refuseLongerTimeFrame(file: string): void {
    const first = this.minutes[0] ?? 0;
    const frame = this.minutes.reduce((divisor, minute) => gcd(Math.abs(minute - first), divisor), 0);
    if (this.minutes.length < ROWS_TO_TELL_TIME_FRAME || frame <= 1) return;
    throw new AppError(
      400,
      `${file} holds ${frame}-minute candles. Export one-minute candles: every time frame is built from them`,
    );
  }
}
