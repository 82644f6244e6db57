import type { TimeClose } from "./settings.ts";
import { DAY_MINUTES, DAY_MS, type TimeFrame } from "./time.ts";

/** The rarest schedule, the 31st on a given weekday, comes round well within this. */
const SEARCH_DAYS = 4 * 366;

function nextScheduled(rule: TimeClose, after: number): number {
  if (!rule.use_day_of_month && !rule.use_day_of_week && rule.time_of_day === "") return Number.POSITIVE_INFINITY;
  const [hours = 0, minutes = 0] = rule.time_of_day.split(":").map(Number);
  const firstDay = Math.floor(after / DAY_MINUTES);
  for (let day = firstDay; day < firstDay + SEARCH_DAYS; day++) {
    const date = new Date(day * DAY_MS);
    if (rule.use_day_of_month && date.getUTCDate() !== rule.day_of_month) continue;
    if (rule.use_day_of_week && date.getUTCDay() !== rule.day_of_week % 7) continue;
    const minute = day * DAY_MINUTES + hours * 60 + minutes;
    if (minute > after) return minute;
  }
  return Number.POSITIVE_INFINITY;
}

/** The minute from which a position opened at `openedAt` is due to close. */
export function closeDueAt(rule: TimeClose, frame: TimeFrame, openedAt: number): number {
  const byAge = rule.bars_count > 0 ? openedAt + rule.bars_count * frame.minutes : Number.POSITIVE_INFINITY;
  return Math.min(byAge, nextScheduled(rule, openedAt));
}
