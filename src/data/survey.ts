import { type DaySummary, holesIn } from "./day-summary.ts";
import type { Day, DayRange } from "./days.ts";
import { minutesOf, type Span } from "./spans.ts";
import type { DayFile } from "./store/day-files.ts";
import type { PairFolder } from "./store/pair-folder.ts";

export const DAY_STATES = ["full", "partial", "missing", "no_data"] as const;
export type DayState = (typeof DAY_STATES)[number];

/** What a pair's folder holds of some days, judged by the rows themselves and not only by the notes beside them. */
export interface Survey {
  files: DayFile[];
  summaries: DaySummary[];
  /** From the pair's first row on. What lies before is the time before its listing, and no hole. */
  life: Span;
  stateOf(day: Day): DayState;
  /** The minutes that a download should ask for. */
  lacking(day: Day): Span[];
}

/** Without a range, of every stored day. */
export async function surveyPair(pair: PairFolder, range?: DayRange): Promise<Survey> {
  const [{ files }, stored] = await Promise.all([pair.list(range), pair.storedRange()]);
  const summaries = await pair.summarize(files);
  const byDay = new Map(summaries.map((summary) => [summary.day, summary]));
  const [partial, noData] = [pair.partialDays(), pair.noDataDays()];
  const life: Span = [byDay.get(stored.from)?.ends?.[0].minute ?? 0, Number.POSITIVE_INFINITY];

  const lacking = (day: Day): Span[] => {
    const summary = byDay.get(day);
    if (summary && !partial.has(day)) return holesIn([summary], life);
    // Between two stored days the pair was alive, so a note that the exchange has nothing there is no reason not to ask.
    const beyondLife = !summary && noData.has(day) && (day <= stored.from || day >= stored.to - 1);
    return beyondLife ? [] : [minutesOf(day)];
  };
  const stateOf = (day: Day): DayState => {
    if (byDay.has(day)) return lacking(day).length > 0 ? "partial" : "full";
    return noData.has(day) ? "no_data" : "missing";
  };
  return { files, summaries, life, stateOf, lacking };
}
