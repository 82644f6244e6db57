import type { ReactElement } from "react";
import type { Output } from "../../../api/types.ts";
import { fullDate, monthName } from "../../../text/format.ts";
import { type Phrase, t } from "../../../text/language.ts";
import { Scroller } from "../../../ui/table.tsx";

type Stretch = NonNullable<Output<"tester_data_coverage">[number]["calendar"]>[number];

const STATES: Record<Stretch["state"], Phrase> = {
  full: "Whole day",
  partial: "Part of the day",
  missing: "Missing",
  no_data: "The exchange has none",
};
const DAY_MS = 86_400_000;
const CELL = 13;
const HEAD = 14;

/** A column for each week, Monday at the top. */
function Year({ year, stretches }: { year: number; stretches: Stretch[] }): ReactElement {
  const start = Date.UTC(year, 0, 1);
  const shift = (new Date(start).getUTCDay() + 6) % 7;
  const placeOf = (time: number): number => (time - start) / DAY_MS + shift;
  const days = Array.from(
    { length: (Date.UTC(year + 1, 0, 1) - start) / DAY_MS },
    (_, index) => start + index * DAY_MS,
  );
  const months = Array.from({ length: 12 }, (_, month) => Date.UTC(year, month, 1));
  return (
    <div className="calendar">
      <b>{year}</b>
      <svg viewBox={`0 0 ${54 * CELL} ${HEAD + 7 * CELL}`} role="img" aria-label={String(year)}>
        {months.map((time) => (
          <text key={time} x={Math.floor(placeOf(time) / 7) * CELL} y={9}>
            {monthName(time)}
          </text>
        ))}
        {days.map((time) => {
          const day = new Date(time).toISOString().slice(0, 10);
          const state = stretches.find(({ first_day, last_day }) => first_day <= day && day <= last_day)?.state;
          return (
            <rect
              key={day}
              className={state && `day-${state}`}
              x={Math.floor(placeOf(time) / 7) * CELL}
              y={HEAD + (placeOf(time) % 7) * CELL}
              width={CELL - 2}
              height={CELL - 2}
              rx={2}
            >
              {state && <title>{`${fullDate(time)}: ${t(STATES[state])}`}</title>}
            </rect>
          );
        })}
      </svg>
    </div>
  );
}

export function Calendar({ stretches }: { stretches: Stretch[] }): ReactElement {
  const [first, last] = [stretches[0]?.first_day, stretches.at(-1)?.last_day].map((day) => Number(day?.slice(0, 4)));
  const years = first && last ? Array.from({ length: last - first + 1 }, (_, index) => last - index) : [];
  return (
    <>
      <Scroller label={t("Days on disk")} className="stack">
        {years.map((year) => (
          <Year key={year} year={year} stretches={stretches} />
        ))}
      </Scroller>
      <ul className="legend">
        {Object.entries(STATES).map(([state, label]) => (
          <li key={state}>
            <i className={`day-${state}`} />
            {t(label)}
          </li>
        ))}
      </ul>
    </>
  );
}
