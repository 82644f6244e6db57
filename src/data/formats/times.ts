import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import { quote, RowFault } from "./errors.ts";
import { DECIMAL_MARKS, type DecimalMark, tryNumber } from "./numbers.ts";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface TimeStyle {
  decimal: DecimalMark;
  dateOrder?: DateOrder | undefined;
  /** Of times that are written without a zone. */
  utcOffsetMinutes?: number | undefined;
}

const EARLIEST_MS = Date.UTC(2000, 0, 1);
const LATEST_MS = Date.UTC(2100, 0, 1);
/** Spreadsheets count days from the end of 1899. */
const SERIAL_EPOCH_MS = Date.UTC(1899, 11, 30);
const MONTHS = "january february march april may june july august september october november december".split(" ");

const ZONE = String.raw`(?:z|(?:utc|gmt)? ?([-+]\d{1,2}(?::?\d\d)?)|utc|gmt)`;
const CLOCK = new RegExp(
  String.raw`(?:t|,? (?:at )?|_)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(${ZONE})?$`,
);
const COMPACT = /^(20\d\d)(\d\d)(\d\d)[t _]?(\d\d)(\d\d)(\d\d)?(z)?$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;

const isPlausible = (timeMs: number): boolean => timeMs >= EARLIEST_MS && timeMs < LATEST_MS;

/** Reads `+03:00`, `-0530` or `+8`. */
export function parseUtcOffset(text: string): number | undefined {
  const [, sign, hours, minutes = "0"] = /^([-+]?)(\d{1,2}?)(?::?([0-5]\d))?$/.exec(text.trim()) ?? [];
  if (hours === undefined || Number(hours) > 14) return undefined;
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** Seconds, milliseconds, microseconds or nanoseconds: only one of them gives a date in this century. */
function epochToMs(value: number): number | undefined {
  if (isPlausible(value)) return value;
  if (isPlausible(value * 1000)) return value * 1000;
  if (isPlausible(value / 1000)) return value / 1000;
  return isPlausible(value / 1e6) ? Math.round(value / 1e6) : undefined;
}

function midnightOf(year: number, month: number, day: number): number | undefined {
  const date = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

/** The midnight that a written date means under each order that it could be in. One entry is no guess. */
function readingsOf(date: string): Map<DateOrder, number | undefined> {
  const words = date
    .replace(WEEKDAY, "")
    .replace(/(?<=\d)(st|nd|rd|th)\b/, "")
    .replace(/^(20\d\d)(\d\d)(\d\d)$/, "$1-$2-$3");
  const parts = words.split(/[-/., ]+/).filter((part) => part !== "");
  const readings = new Map<DateOrder, number | undefined>();
  if (parts.length !== 3) return readings;
  const named = parts.findIndex((part) => part.length >= 3 && MONTHS.some((month) => month.startsWith(part)));
  const [a, b, c] = parts.map((part, index) => {
    if (index === named) return MONTHS.findIndex((month) => month.startsWith(part)) + 1;
    return /^(\d{1,2}|\d{4})$/.test(part) ? Number(part) : Number.NaN;
  }) as [number, number, number];

  if (a > 99) return readings.set("ymd", midnightOf(a, b, c));
  if (named !== 0) readings.set("dmy", midnightOf(c, b, a));
  // Nobody writes the month first between dots.
  if (named !== 1 && (named === 0 || !words.includes("."))) readings.set("mdy", midnightOf(c, a, b));
  if (named < 0 && c < 100 && words.includes("-")) readings.set("ymd", midnightOf(a, b, c));
  return readings;
}

function splitClock(text: string): { date: string; clock: RegExpExecArray | null } {
  const plain = text
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^'/, "")
    .replace(COMPACT, (_, y, m, d, h, min, s = "00", z = "") => `${y}-${m}-${d} ${h}:${min}:${s}${z}`);
  const clock = CLOCK.exec(plain);
  return { date: clock ? plain.slice(0, clock.index) : plain, clock };
}

/** The orders in which a cell's date is a real one, or undefined when its spelling leaves no choice. */
export function ordersFitting(text: string): DateOrder[] | undefined {
  const readings = readingsOf(splitClock(text).date);
  return readings.size > 1 ? DATE_ORDERS.filter((order) => readings.get(order) !== undefined) : undefined;
}

function readWritten(text: string, style: TimeStyle): number | undefined {
  const { date, clock } = splitClock(text);
  const readings = readingsOf(date);
  const chosen = style.dateOrder && readings.size > 1 ? [readings.get(style.dateOrder)] : [...readings.values()];
  const midnights = [...new Set(chosen)].filter((midnight) => midnight !== undefined);
  if (midnights.length > 1) {
    const dates = midnights.map((midnight) => new Date(midnight).toISOString().slice(0, 10)).join(" or ");
    const orders = [...readings.keys()].map((order) => `--date-order ${order}`).join(" or ");
    throw new RowFault(`the date ${quote(text)} is ambiguous: it could be ${dates}. Say which with ${orders}`);
  }

  const [, hours = "0", minutes = "0", seconds = "0", fraction = "0", half, zone, shift = "0"] = clock ?? [];
  const offset = zone ? parseUtcOffset(shift) : (style.utcOffsetMinutes ?? 0);
  const onDial = Number(hours) <= (half ? 12 : 23) && Number(minutes) < 60 && Number(seconds) < 60;
  if (midnights[0] === undefined || offset === undefined || !onDial) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  return midnights[0] + (hour * 60 + Number(minutes) - offset) * MINUTE_MS + Number(`${seconds}.${fraction}`) * 1000;
}

/** Whether a cell is some kind of time, if perhaps an ambiguous or implausible one. */
export function looksLikeTime(text: string): boolean {
  return (
    DECIMAL_MARKS.some((mark) => tryNumber(text, mark) !== undefined) || readingsOf(splitClock(text).date).size > 0
  );
}

/** Milliseconds since the epoch, from an epoch count in any unit, a spreadsheet's day number or a written date. */
export function readTime(text: string, style: TimeStyle): number {
  const number = tryNumber(text, style.decimal);
  const epochMs = number === undefined ? undefined : epochToMs(number);
  if (epochMs !== undefined) return epochMs;
  const serialMs = SERIAL_EPOCH_MS + Math.round(((number ?? 0) * DAY_MS) / 1000) * 1000;
  if (isPlausible(serialMs)) return serialMs - (style.utcOffsetMinutes ?? 0) * MINUTE_MS;

  const timeMs = readWritten(text, style);
  if (timeMs !== undefined && isPlausible(timeMs)) return timeMs;
  if (text === "") throw new RowFault("the time is empty. Fill it in or remove the row");
  const cause = number === undefined && timeMs === undefined ? "is not a date and time" : "is not a plausible date";
  throw new RowFault(
    `the time ${quote(text)} ${cause}. Write it as 2025-10-10 21:05 or as epoch time, or remove the row`,
  );
}
