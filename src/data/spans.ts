import { DAY_MINUTES } from "../core/time.ts";
import type { Day } from "./days.ts";

/** Minutes `[start, end)` whose candles are all known, including that some had no trade. */
export type Span = [start: number, end: number];

export const WHOLE_DAY: Span = [0, DAY_MINUTES];

export const minutesOf = (day: Day): Span => [day * DAY_MINUTES, (day + 1) * DAY_MINUTES];

/** The same minutes as the fewest spans, ascending. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

/** The parts of spans since the epoch that fall on a day, counted from its midnight. */
export function spansOn(spans: readonly Span[], day: Day): Span[] {
  const midnight = day * DAY_MINUTES;
  return spans
    .map(([start, end]): Span => [Math.max(0, start - midnight), Math.min(DAY_MINUTES, end - midnight)])
    .filter(([start, end]) => start < end);
}

export function isWholeDay(spans: readonly Span[]): boolean {
  return joinSpans(spans).some(([start, end]) => start <= 0 && end >= DAY_MINUTES);
}
