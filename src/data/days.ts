import { DAY_MINUTES, DAY_MS } from "../core/time.ts";
import type { Message } from "../platform/messages.ts";
import { say } from "./messages.ts";

/** Whole UTC days since the epoch. */
export type Day = number;

/** The days `[from, to)`. */
export interface DayRange {
  from: Day;
  to: Day;
}

/** The days that minutes `[start, end)` touch. */
export function daysTouched(start: number, end: number): DayRange {
  const from = Math.floor(start / DAY_MINUTES);
  return { from, to: end > start ? Math.ceil(end / DAY_MINUTES) : from };
}

export function daysIn({ from, to }: DayRange): Day[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
}

/** `2025-09-01`. */
export function formatDay(day: Day): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** Undefined for anything but a real date written as `2025-09-01`. */
export function parseDay(text: string): Day | undefined {
  const day = Date.parse(text) / DAY_MS;
  return Number.isInteger(day) && formatDay(day) === text ? day : undefined;
}

/** Groups by `2025-09`, keeping the order. */
export function byMonth<Item>(items: readonly Item[], dayOf: (item: Item) => Day): Map<string, Item[]> {
  const months = new Map<string, Item[]>();
  for (const item of items) {
    const month = formatDay(dayOf(item)).slice(0, 7);
    months.set(month, [...(months.get(month) ?? []), item]);
  }
  return months;
}

/** `2025-09-01`, or `3 days between 2025-09-01 and 2025-09-07`, for ascending days. */
export function daysMessage(days: readonly Day[]): Message {
  const [first, last] = [formatDay(days[0]!), formatDay(days.at(-1)!)];
  return days.length === 1
    ? say.candles_one_day({ first })
    : say.candles_some_days({ count: days.length, first, last });
}

export const describeDays = (days: readonly Day[]): string => daysMessage(days).text;
