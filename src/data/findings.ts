import { z } from "zod";
import { formatMinute } from "../core/time.ts";
import type { Message } from "../platform/messages.ts";
import { ANOMALY_KINDS, type Anomaly } from "./anomalies.ts";
import { anomaliesIn, type DaySummary, holesIn } from "./day-summary.ts";
import type { Day } from "./days.ts";
import { namesOf, type PairNames, say } from "./messages.ts";
import { joinSpans, type Span } from "./spans.ts";

const KINDS = ["hole", ...ANOMALY_KINDS] as const;

/** One kind of fault in a pair's candles, by its first place. */
export const findingSchema = z.object({
  kind: z.enum(KINDS),
  count: z.number(),
  from: z.string(),
  to: z.string(),
  prices: z.array(z.number()).optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** What is wrong with ascending days within a span of minutes. Days that are noted as partial have a warning of their own. */
export function findingsIn(
  summaries: readonly DaySummary[],
  within: Span,
  partialDays: ReadonlyMap<Day, unknown>,
): Finding[] {
  const anomalies = anomaliesIn(summaries, within);
  const placesOf = (kind: Finding["kind"]): Omit<Anomaly, "kind">[] => {
    if (kind === "hole")
      return holesIn(
        summaries.filter(({ day }) => !partialDays.has(day)),
        within,
      ).map((span) => ({ span }));
    const places = anomalies.filter((anomaly) => anomaly.kind === kind);
    return places[0]?.prices ? places : joinSpans(places.map(({ span }) => span)).map((span) => ({ span }));
  };
  return KINDS.flatMap((kind) => {
    const places = placesOf(kind);
    if (!places[0]) return [];
    const { span, prices } = places[0];
    // A jump's span includes the first minute at the new price, which is where the jump has ended.
    const end = kind === "jump" ? span[1] - 1 : span[1];
    return { kind, count: places.length, from: formatMinute(span[0]), to: formatMinute(end), prices };
  });
}

export function describeFinding(pair: PairNames, { kind, count, from, to, prices = [] }: Finding): Message {
  const more = count > 1 ? say.candles_more_places({ count: count - 1 }) : "";
  const stretch = { ...namesOf(pair), from, to, more };
  const [first = 0, second = 0] = prices;
  if (kind === "jump" || kind === "spike") return say[`candles_${kind}`]({ ...stretch, first, second });
  return say[`candles_${kind}`](stretch);
}
