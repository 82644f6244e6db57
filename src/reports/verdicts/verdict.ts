import { z } from "zod";
import type { Text } from "../../platform/messages.ts";
import { verdictText } from "./messages.ts";

export const textSchema = z.string() as z.ZodType<Text, Text>;

export const verdictSchema = z.object({ passed: z.boolean(), headline: textSchema, reasons: z.array(textSchema) });

/** What a result comes to, in the same words in the saved report, the API and the web UI. */
export type Verdict = z.output<typeof verdictSchema>;

/** A result with runs missing never passes, and a failure says that some are missing. */
export function withMissing(verdict: Verdict | undefined, missing: number, runs: number): Verdict {
  if (verdict && missing === 0) return verdict;
  const gap = verdictText.runs_missing({ missing, runs });
  if (verdict && !verdict.passed) return { ...verdict, reasons: [...verdict.reasons, gap] };
  return { passed: false, headline: verdictText.verdict_incomplete(), reasons: [gap] };
}

/** One verdict for settings that ran on a wallet each. */
export function overall(sets: readonly { strategies: string; verdict: Verdict }[]): Verdict {
  const [first] = sets;
  if (first && sets.length === 1) return first.verdict;
  const names = sets.filter(({ verdict }) => !verdict.passed).map(({ strategies }) => strategies);
  return {
    passed: names.length === 0,
    headline: verdictText.sets_passed({ passed: sets.length - names.length, sets: sets.length }),
    reasons: names.length > 0 ? [verdictText.sets_failing({ names })] : [],
  };
}
