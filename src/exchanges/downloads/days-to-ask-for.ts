import { type Day, type DayRange, daysIn } from "../../data/days.ts";
import type { Span } from "../../data/spans.ts";
import type { Asked } from "../../data/store/day-notes.ts";
import type { PairFolder } from "../../data/store/pair-folder.ts";
import { surveyPair } from "../../data/survey.ts";

const HOUR_MS = 3_600_000;
/** By how many downloads have asked in vain. The exchange may have been closed, and then a hole never fills. */
const WAIT_HOURS = [0, 0, 1, 24, 7 * 24];
const LONGEST_WAIT_HOURS = 30 * 24;

function isDue(asked: Asked | undefined, nowMs: number): boolean {
  return !asked || nowMs >= asked.last_ms + (WAIT_HOURS[asked.times] ?? LONGEST_WAIT_HOURS) * HOUR_MS;
}

/** The days that lack candles, with the minutes that they lack. With `nowMs`, only those that are due again by then. */
export async function daysToAskFor(pair: PairFolder, range: DayRange, nowMs?: number): Promise<Map<Day, Span[]>> {
  const { lacking } = await surveyPair(pair, range);
  const asked = pair.askedDays();
  const due = daysIn(range).filter((day) => nowMs === undefined || isDue(asked.get(day), nowMs));
  return new Map(due.filter((day) => lacking(day).length > 0).map((day) => [day, lacking(day)]));
}
