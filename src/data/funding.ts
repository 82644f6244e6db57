import { MINUTE_MS } from "../core/time.ts";
import { AppError } from "../platform/errors.ts";
import type { Message } from "../platform/messages.ts";
import { namesOf, type PairNames, say } from "./messages.ts";
import type { Span } from "./spans.ts";

export const FUNDING_FILE = "funding.csv";
const HEADER = "timestamp,rate";
/** No exchange pays less often. */
const LONGEST_INTERVAL_MINUTES = 8 * 60;
const LARGE_RATE = 0.004;

/** The rate of each payment, as a fraction, by minute since the epoch. */
export type FundingRates = Map<number, number>;

/** Exchanges stamp a payment a few milliseconds off its hour. */
export const fundingMinute = (timeMs: number): number => Math.round(timeMs / MINUTE_MS);

export function ascendingRates(rates: FundingRates): [minute: number, rate: number][] {
  return [...rates].sort(([a], [b]) => a - b);
}

export function formatFunding(rates: FundingRates): string {
  return [HEADER, ...ascendingRates(rates).map(([minute, rate]) => `${minute * MINUTE_MS},${rate}`), ""].join("\n");
}

/** Reads the file as burrow writes it. Any other spelling comes in through an import. */
export function parseFunding(text: string, label: string): FundingRates {
  const rates: FundingRates = new Map();
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "" || line.trim() === HEADER) continue;
    const [, time, rate] = /^(\d{12,13}),([-+.\de]+)$/i.exec(line.trim()) ?? [];
    if (!Number.isFinite(Number(rate))) {
      throw new AppError(
        409,
        `${label}, line ${index + 1}: expected a time in milliseconds and a rate, as in 1767484800000,0.0001. ` +
          "Correct it, or delete the file and download or import the rates again",
      );
    }
    rates.set(fundingMinute(Number(time)), Number(rate));
  }
  return rates;
}

/** The stretches of minutes `[start, end)` that are too long to have had no payment. */
export function fundingHoles(rates: FundingRates, start: number, end: number): Span[] {
  const known = ascendingRates(rates).flatMap(([minute]) => (minute >= start && minute < end ? [minute] : []));
  const holes: Span[] = [];
  let from = start;
  for (const minute of [...known, end]) {
    if (minute - from >= LONGEST_INTERVAL_MINUTES) holes.push([from, minute]);
    from = minute + 1;
  }
  return holes;
}

/** Most payments are near 0.0001, so rates that are mostly dozens of times that were likely written in percent. */
export function percentWarning(pair: PairNames, rates: FundingRates): Message[] {
  const large = [...rates.values()].filter((rate) => Math.abs(rate) >= LARGE_RATE);
  if (large.length * 2 <= rates.size) return [];
  return [say.funding_in_percent({ ...namesOf(pair), percent: LARGE_RATE * 100 })];
}
