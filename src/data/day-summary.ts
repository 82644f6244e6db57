import { crc32 } from "node:zlib";
import { DAY_MINUTES, MINUTE_MS } from "../core/time.ts";
import { type Anomaly, anomaliesWithin, jumpBetween, type PriceAt } from "./anomalies.ts";
import type { Prices } from "./candles.ts";
import type { Day } from "./days.ts";
import { joinSpans, type Span } from "./spans.ts";

/** A day with more gaps than this is one of a pair that trades seldom. */
const MOST_GAPS_OF_A_BUSY_DAY = 10;
const SHORTEST_HOLE_MINUTES = 15;
/** No exchange's page of candles is shorter, so a lost page is a hole even where the pair trades seldom. */
const SHORTEST_HOLE_OF_A_QUIET_DAY_MINUTES = 180;
const FEWEST_ROWS_OF_A_COPY = 60;

/** What is worth knowing of a day's candles without reading them again. */
export interface DaySummary {
  day: Day;
  /** The first row's open and the last row's close. Absent when there are no rows. */
  ends?: [first: PriceAt, last: PriceAt];
  /** Stretches without rows that are too long to be minutes without a trade, in minutes since the epoch. */
  holes: Span[];
  anomalies: Anomaly[];
  /** Of the closes. Absent when another day could have the same ones by chance. */
  checksum?: number;
}

function holesOn(day: Day, timestamps: Float64Array): Span[] {
  const gaps: Span[] = [];
  let next = day * DAY_MINUTES;
  for (let row = 0; row <= timestamps.length; row++) {
    const minute = row < timestamps.length ? timestamps[row]! / MINUTE_MS : (day + 1) * DAY_MINUTES;
    if (minute > next) gaps.push([next, minute]);
    next = minute + 1;
  }
  const shortest = gaps.length > MOST_GAPS_OF_A_BUSY_DAY ? SHORTEST_HOLE_OF_A_QUIET_DAY_MINUTES : SHORTEST_HOLE_MINUTES;
  return gaps.filter(([start, end]) => end - start >= shortest);
}

export function summarizeDay(day: Day, prices: Prices): DaySummary {
  const { timestamp, open, close } = prices;
  const summary: DaySummary = { day, holes: holesOn(day, timestamp), anomalies: anomaliesWithin(prices) };
  if (timestamp.length === 0) return summary;
  summary.ends = [
    { minute: timestamp[0]! / MINUTE_MS, price: open[0]! },
    { minute: timestamp.at(-1)! / MINUTE_MS, price: close.at(-1)! },
  ];
  if (close.length >= FEWEST_ROWS_OF_A_COPY && close.some((price) => price !== close[0])) {
    summary.checksum = crc32(new Uint8Array(close.buffer, close.byteOffset, close.byteLength));
  }
  return summary;
}

/** The holes of ascending days, within minutes `[start, end)`. One that crosses midnight counts once. */
export function holesIn(summaries: readonly DaySummary[], [start, end]: Span): Span[] {
  return joinSpans(summaries.flatMap(({ holes }) => holes))
    .map(([from, to]): Span => [Math.max(start, from), Math.min(end, to)])
    .filter(([from, to]) => from < to);
}

/** The anomalies of ascending days that touch minutes `[start, end)`, with those that show only between days. */
export function anomaliesIn(summaries: readonly DaySummary[], [start, end]: Span): Anomaly[] {
  const found: Anomaly[] = [];
  const seen = new Set<string>();
  let before: PriceAt | undefined;
  for (const { ends, anomalies, checksum } of summaries) {
    if (!ends) continue;
    const [first, last] = ends;
    const jump = before && jumpBetween(before, first);
    if (jump) found.push(jump);
    // A pair's very first minute starts at its issue price, and can be many times that within seconds.
    found.push(...anomalies.filter(({ kind, span }) => before || kind !== "spike" || span[0] !== first.minute));
    const content = `${checksum} ${first.price} ${last.price}`;
    if (checksum !== undefined && seen.has(content)) {
      found.push({ kind: "copied_day", span: [first.minute, last.minute + 1] });
    }
    seen.add(content);
    before = last;
  }
  return found.filter(({ span }) => span[0] < end && span[1] > start);
}
