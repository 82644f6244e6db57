import { z } from "zod";
import { formatMinute } from "../core/time.ts";
import { ANOMALY_KINDS, type Anomaly } from "./anomalies.ts";
import { anomaliesIn, type DaySummary, holesIn } from "./day-summary.ts";
import type { Day } from "./days.ts";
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

const during = ({ from, to }: Finding): string => `from ${from} to ${to}`;
const IMPORT_AGAIN = "Results there mean little: correct the files and import them again, or test another period";

const WORDING: Record<Finding["kind"], (finding: Finding) => [what: string, advice: string]> = {
  hole: (finding) => [
    `has no candles ${during(finding)}`,
    "Prices stand still there and nothing fills. Download or import them, unless the exchange was closed",
  ],
  jump: ({ prices = [], to }) => [
    `jumps from ${prices[0]} to ${prices[1]} just before ${to}`,
    "That is likely another coin, a redenomination or a misread number. Test only one side of it, or correct the candles",
  ],
  spike: ({ prices = [], from }) => [
    `ranges from ${prices[0]} to ${prices[1]} within the minute ${from}`,
    "Orders fill there that may never have filled. Check that minute on the exchange's chart",
  ],
  frozen: (finding) => [
    `stands at one price ${during(finding)}`,
    "The pair was likely halted or delisted, or a gap was filled in. Test another period",
  ],
  copied_day: (finding) => [`repeats the prices of an earlier day ${during(finding)}`, IMPORT_AGAIN],
  longer_time_frame: (finding) => [`has candles longer than a minute ${during(finding)}`, IMPORT_AGAIN],
  open_close_swapped: (finding) => [`seems to have open and close swapped ${during(finding)}`, IMPORT_AGAIN],
  no_volume: (finding) => [
    `has no volumes ${during(finding)}`,
    "These may be mark or index prices, and no limit order fills there while LimitOrderVolumeCheck is on",
  ],
};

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
    return { kind, count: places.length, from: formatMinute(span[0]), to: formatMinute(span[1]), prices };
  });
}

export function describeFinding(pairLabel: string, finding: Finding): string {
  const [what, advice] = WORDING[finding.kind](finding);
  const others = finding.count - 1;
  const more = others > 0 ? `, and likewise in ${others} more ${others === 1 ? "place" : "places"}` : "";
  return `${pairLabel} ${what}${more}. ${advice}`;
}
