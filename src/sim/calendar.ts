import { DAY_MINUTES, formatMinute, MINUTE_MS } from "../core/time.ts";

export const BLOCK_COUNT = 16;

interface Period {
  start: number;
  end: number;
}

/** The minutes at which a run notes its margin balance. Each list starts with the period's start. */
export interface Calendar extends Period {
  months: number[];
  blocks: number[];
  /** Both lists in one, ascending, without the start. */
  checkpoints: number[];
}

let latest: Calendar | undefined;

/** The runs of a sweep share their period, so the latest answer is kept. */
export function calendarOf({ start, end }: Period): Calendar {
  if (latest?.start === start && latest.end === end) return latest;
  const months = [start];
  const date = new Date(start * MINUTE_MS);
  for (let month = date.getUTCMonth() + 1; months.at(-1)! < end; month++) {
    months.push(Math.min(end, Date.UTC(date.getUTCFullYear(), month) / MINUTE_MS) | 0);
  }
  const blocks = Array.from(
    { length: BLOCK_COUNT + 1 },
    (_, block) => (start + ((end - start) * block) / BLOCK_COUNT) | 0,
  );
  const checkpoints = [...new Set([...months, ...blocks])].filter((minute) => minute > start).sort((a, b) => a - b);
  latest = { start, end, months, blocks, checkpoints };
  return latest;
}

/** `2025-09`, for each month that the period touches. */
export function monthsOf(period: Period): string[] {
  const { months } = calendarOf(period);
  return months.slice(0, -1).map((minute) => formatMinute(minute).slice(0, 7));
}

/** `2025-09-01`, for each day that the period touches. */
export function daysOf({ start, end }: Period): string[] {
  const first = Math.floor(start / DAY_MINUTES);
  const length = Math.ceil(end / DAY_MINUTES) - first;
  return Array.from({ length }, (_, day) => formatMinute((first + day) * DAY_MINUTES).slice(0, 10));
}
