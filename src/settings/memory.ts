import { totalmem } from "node:os";
import type { ProgramSettings } from "./schema/program.ts";

export const MB = 2 ** 20;
const LEAST_RESEARCH_MB = 256;

/** Enough for the server with a few hundred bots on a real exchange, and for drawing a usual chart. */
const LEFT_TO_THE_BOTS = 400 * MB;
const USUAL_CHART_PIXELS = 1000 * 1000;
const CHART_BYTES_PER_PIXEL = 12;
const MOST_SHARE = 0.75;
/** As much as one run holds, so that a portfolio is not loaded again for each search. */
const MOST_CACHE_BYTES = 160 * MB;
export const CACHE_SHARE = 1 / 16;

export const inMb = (bytes: number): number => Math.ceil(bytes / MB);

/** What research may use. `limitBytes` is the container's limit, or else the machine's memory. */
export function researchBudgetBytes(
  { research_memory_mb, chart }: Pick<ProgramSettings, "research_memory_mb" | "chart">,
  limitBytes = Math.min(process.constrainedMemory() || Number.POSITIVE_INFINITY, totalmem()),
): number {
  const chartBytes = Math.max(0, chart.width * chart.height - USUAL_CHART_PIXELS) * CHART_BYTES_PER_PIXEL;
  const usual = Math.min(limitBytes - LEFT_TO_THE_BOTS - chartBytes, limitBytes * MOST_SHARE) / MB;
  return Math.max(LEAST_RESEARCH_MB, Math.floor(research_memory_mb || usual)) * MB;
}

/** What candles that no run uses may take of a budget. */
export function cacheBytesOf(budgetBytes: number): number {
  return Math.min(MOST_CACHE_BYTES, budgetBytes * CACHE_SHARE);
}
