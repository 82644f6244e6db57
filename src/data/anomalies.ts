import { DAY_MINUTES, MINUTE_MS } from "../core/time.ts";
import type { Prices } from "./candles.ts";
import type { Span } from "./spans.ts";

export const ANOMALY_KINDS = [
  "jump",
  "spike",
  "frozen",
  "copied_day",
  "longer_time_frame",
  "open_close_swapped",
  "no_volume",
] as const;
export type AnomalyKind = (typeof ANOMALY_KINDS)[number];

/** Candles that are each well formed, but that no market would have made. */
export interface Anomaly {
  kind: AnomalyKind;
  span: Span;
  /** Before and after a jump; a spike's low and high. */
  prices?: [number, number];
}

export interface PriceAt {
  minute: number;
  price: number;
}

// The limits are ratios of two prices, set wide of the crash of 2025-10-10.
const JUMP = 1.5;
const JUMP_OVER_DAYS = 5;
const SPIKE = 5;
/** A crash moves the minutes around it too; a wrong tick stands alone. */
const LONE_SPIKE = 1.5;
const CALM = 1.03;
const FROZEN_MINUTES = 4 * 60;
const FEWEST_ROWS_TO_JUDGE = 20;
const MOST_OF_A_KIND_A_DAY = 10;

export function jumpBetween(before: PriceAt, after: PriceAt): Anomaly | undefined {
  const limit = after.minute - before.minute > DAY_MINUTES ? JUMP_OVER_DAYS : JUMP;
  if (after.price < before.price * limit && before.price < after.price * limit) return undefined;
  return { kind: "jump", span: [before.minute, after.minute + 1], prices: [before.price, after.price] };
}

function jumpsAndSpikes({ timestamp, open, high, low, close }: Prices): Anomaly[] {
  const found: Anomaly[] = [];
  const minuteAt = (row: number): number => timestamp[row]! / MINUTE_MS;
  const isCalm = (row: number): boolean => row < 0 || row >= high.length || high[row]! < low[row]! * CALM;
  for (let row = 0; row < timestamp.length; row++) {
    if (row > 0 && open[row] !== close[row - 1]) {
      const before = { minute: minuteAt(row - 1), price: close[row - 1]! };
      const jump = jumpBetween(before, { minute: minuteAt(row), price: open[row]! });
      if (jump) found.push(jump);
    }
    const range = high[row]! / low[row]!;
    if (range >= SPIKE || (range >= LONE_SPIKE && isCalm(row - 1) && isCalm(row + 1))) {
      found.push({ kind: "spike", span: [minuteAt(row), minuteAt(row) + 1], prices: [low[row]!, high[row]!] });
    }
  }
  return found.slice(0, MOST_OF_A_KIND_A_DAY);
}

/** Binance goes on writing a delisted pair's last price, and other tools fill gaps in the same way. */
function frozenStretches({ timestamp, high, low, close }: Prices): Anomaly[] {
  const found: Anomaly[] = [];
  let first = 0;
  for (let row = 0; row <= timestamp.length; row++) {
    const flat = row < timestamp.length && high[row] === low[row];
    if (flat && close[row] === close[first]) continue;
    if (row - first >= FROZEN_MINUTES) {
      found.push({ kind: "frozen", span: [timestamp[first]! / MINUTE_MS, timestamp[row - 1]! / MINUTE_MS + 1] });
    }
    first = flat ? row : row + 1;
  }
  return found;
}

/** Either the rows are all five minutes apart or so, or each longer candle was repeated to fill its minutes. */
function isLongerTimeFrame({ timestamp, open, high, low, close }: Prices): boolean {
  const apart = (minutes: number): boolean =>
    timestamp.every((time) => (time - timestamp[0]!) % (minutes * MINUTE_MS) === 0);
  if ([2, 3, 5].some(apart)) return true;
  let repeats = 0;
  for (let row = 1; row < close.length; row++) {
    const same = close[row] === close[row - 1] && open[row] === open[row - 1];
    if (same && open[row] !== close[row] && high[row] === high[row - 1] && low[row] === low[row - 1]) repeats++;
  }
  return repeats > close.length * 0.6;
}

/** A candle opens near the close before it. With the two columns swapped, it closes near the open before it. */
export function looksSwapped({ open, close }: Record<"open" | "close", ArrayLike<number>>): boolean {
  let [asGiven, swapped] = [0, 0];
  for (let row = 1; row < open.length; row++) {
    asGiven += Math.abs(open[row]! - close[row - 1]!);
    swapped += Math.abs(close[row]! - open[row - 1]!);
  }
  return open.length >= FEWEST_ROWS_TO_JUDGE && asGiven > 2 * swapped;
}

/** What shows within one day's ascending rows. */
export function anomaliesWithin(prices: Prices): Anomaly[] {
  const { timestamp, close, volume } = prices;
  const found = [...jumpsAndSpikes(prices), ...frozenStretches(prices)];
  if (timestamp.length < FEWEST_ROWS_TO_JUDGE) return found;
  const span: Span = [timestamp[0]! / MINUTE_MS, timestamp.at(-1)! / MINUTE_MS + 1];
  if (isLongerTimeFrame(prices)) found.push({ kind: "longer_time_frame", span });
  if (looksSwapped(prices)) found.push({ kind: "open_close_swapped", span });
  if (volume.every((traded) => traded === 0) && close.some((price) => price !== close[0])) {
    found.push({ kind: "no_volume", span });
  }
  return found;
}
