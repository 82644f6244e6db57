import { DAY_MINUTES, MINUTE_MS } from "../core/time.ts";
import type { Day } from "./days.ts";

/** What the tester needs, and then what only day files keep. The order is that of a day file. */
export const PRICE_COLUMNS = ["timestamp", "open", "high", "low", "close", "volume"] as const;
export const COLUMNS = [...PRICE_COLUMNS, "buy_volume", "sell_volume", "trades"] as const;

export type Column = (typeof COLUMNS)[number];
export type Candle = Record<Column, number>;
export type Candles = Record<Column, Float64Array>;
export type Prices = Pick<Candles, (typeof PRICE_COLUMNS)[number]>;

export function columnsOf<Name extends Column>(
  names: readonly Name[],
  make: (name: Name, index: number) => Float64Array,
): Record<Name, Float64Array> {
  return Object.fromEntries(names.map((name, index) => [name, make(name, index)])) as Record<Name, Float64Array>;
}

export function candleAt(candles: Candles, row: number): Candle {
  return {
    timestamp: candles.timestamp[row]!,
    open: candles.open[row]!,
    high: candles.high[row]!,
    low: candles.low[row]!,
    close: candles.close[row]!,
    volume: candles.volume[row]!,
    buy_volume: candles.buy_volume[row]!,
    sell_volume: candles.sell_volume[row]!,
    trades: candles.trades[row]!,
  };
}

/** Why this cannot be a one-minute candle, or undefined when it can. */
export function candleFault({ timestamp, open, high, low, close, volume }: Candle): string | undefined {
  if (timestamp % MINUTE_MS !== 0) return "its time is not the start of a minute";
  if (!Number.isFinite(open + high + low + close + volume)) return "a price or the volume is missing";
  if (Math.min(open, high, low, close) <= 0) return "a price is not above 0";
  if (high < Math.max(open, close)) return `its high (${high}) is below its open (${open}) or close (${close})`;
  if (low > Math.min(open, close)) return `its low (${low}) is above its open (${open}) or close (${close})`;
  return volume < 0 ? "its volume is negative" : undefined;
}

/**
 * Forgives three habits of exchanges: an open or close carried over from a neighbour and left out of high and low, a
 * time some seconds past its minute, and a minute without trades written with prices of 0, for which this returns undefined.
 */
export function forgiven(candle: Candle): Candle | undefined {
  const { open, high, low, close, volume } = candle;
  if (volume === 0 && !(low > 0)) return undefined;
  const [top, bottom] = [Math.max(high, open, close), Math.min(low, open, close)];
  const timestamp = candle.timestamp - (candle.timestamp % MINUTE_MS);
  return top === high && bottom === low && timestamp === candle.timestamp
    ? candle
    : { ...candle, timestamp, high: top, low: bottom };
}

/** Gathers candles that come in any order into days, one row a minute. */
export class CandleSet {
  /** A place for every minute of a day. A timestamp of 0 marks an empty one. */
  private readonly slots = new Map<Day, Candles>();

  /** Adds a candle in place of any for the same minute. True when that one had other prices or volume. */
  put(candle: Candle): boolean {
    const minute = candle.timestamp / MINUTE_MS;
    const day = Math.floor(minute / DAY_MINUTES);
    let slots = this.slots.get(day);
    if (!slots) {
      slots = columnsOf(COLUMNS, () => new Float64Array(DAY_MINUTES));
      this.slots.set(day, slots);
    }
    const row = minute - day * DAY_MINUTES;
    const differs = slots.timestamp[row] !== 0 && PRICE_COLUMNS.some((name) => slots[name][row] !== candle[name]);
    for (const name of COLUMNS) slots[name][row] = candle[name];
    return differs;
  }

  /** Returns how many minutes had other values before. */
  putAll(candles: Candles): number {
    let changed = 0;
    for (let row = 0; row < candles.timestamp.length; row++) if (this.put(candleAt(candles, row))) changed++;
    return changed;
  }

  days(): Day[] {
    return [...this.slots.keys()].sort((a, b) => a - b);
  }

  /** A day's rows in ascending order; none when it has none. */
  on(day: Day): Candles {
    const slots = this.slots.get(day);
    if (!slots) return columnsOf(COLUMNS, () => new Float64Array(0));
    if (!slots.timestamp.includes(0)) return slots;
    return columnsOf(COLUMNS, (name) => slots[name].filter((_, row) => slots.timestamp[row] !== 0));
  }
}
