import { type Instrument, toSteps, toTicks } from "./instrument.ts";
import { formatMinute, MINUTE_MS } from "./time.ts";

/** One-minute candles as files and exchanges give them: ascending open times in ms, prices, and base volume. */
export interface CandleColumns {
  timestamp: ArrayLike<number>;
  open: ArrayLike<number>;
  high: ArrayLike<number>;
  low: ArrayLike<number>;
  close: ArrayLike<number>;
  volume: ArrayLike<number>;
}

/** The volume of a minute that has no row. */
export const NO_ROW = -1;
export const MAX_TICKS = 2 ** 31 - 1;

/**
 * Every minute from a pair's first row to its last, in whole ticks and steps. A minute without a row is flat at the
 * previous close. The columns are shared memory, so posting the series to a thread copies nothing.
 */
export interface Minutes {
  /** Minutes since the epoch of index 0. */
  first: number;
  open: Int32Array;
  high: Int32Array;
  low: Int32Array;
  close: Int32Array;
  volume: Float64Array;
}

/** Joins runs of candles, such as days, that follow one another in time. */
export function toMinutes(parts: readonly CandleColumns[], instrument: Instrument): Minutes {
  const filled = parts.filter((part) => part.timestamp.length > 0);
  const lastTimes = filled.at(-1)?.timestamp;
  const first = (filled[0]?.timestamp[0] ?? 0) / MINUTE_MS;
  const length = lastTimes ? lastTimes[lastTimes.length - 1]! / MINUTE_MS - first + 1 : 0;
  const prices = (): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
  const [open, high, low, close] = [prices(), prices(), prices(), prices()];
  const volume = new Float64Array(new SharedArrayBuffer(length * 8));

  let next = 0;
  for (const part of filled) {
    for (let row = 0; row < part.timestamp.length; row++) {
      const index = part.timestamp[row]! / MINUTE_MS - first;
      for (; next < index; next++) {
        open[next] = high[next] = low[next] = close[next] = close[next - 1]!;
        volume[next] = NO_ROW;
      }
      const highest = toTicks(part.high[row]!, instrument);
      const lowest = toTicks(part.low[row]!, instrument);
      if (!(lowest >= 1 && highest <= MAX_TICKS)) {
        throw new RangeError(
          `The prices at ${formatMinute(first + index)} do not fit a tick_size of ${instrument.tick_size}: ` +
            `each must be 1 to ${MAX_TICKS} ticks. Correct tick_size in instrument.json`,
        );
      }
      open[index] = toTicks(part.open[row]!, instrument);
      high[index] = highest;
      low[index] = lowest;
      close[index] = toTicks(part.close[row]!, instrument);
      volume[index] = toSteps(part.volume[row]!, instrument);
      next = index + 1;
    }
  }
  return { first, open, high, low, close, volume };
}
