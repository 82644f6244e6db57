import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writeAtomically, writeJson } from "../../platform/files.ts";
import { type Day, formatDay, parseDay } from "../days.ts";
import type { Span } from "../spans.ts";

const NO_DATA_FILE = "_no_data_days.json";
/** Used when the usual name is taken by a file of another shape, which is left as it is. */
const SPARE_NO_DATA_FILE = "_no_data_days.burrow.json";
const PARTIAL_FILE = "_partial_days.json";

const noDataSchema = z.array(z.string());
const partialSchema = z.object({
  v: z.literal(1),
  days: z.record(z.string(), z.array(z.tuple([z.number(), z.number()]))),
});

function readNote<Note>(path: string, schema: z.ZodType<Note>): Note | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8").replace(/^\uFEFF/, "")));
  } catch {
    return undefined;
  }
}

/** Days that the exchange has no candles for, and that are not asked for again. */
export function readNoDataDays(folder: string): Set<Day> {
  const dates = [NO_DATA_FILE, SPARE_NO_DATA_FILE].flatMap((name) => readNote(join(folder, name), noDataSchema) ?? []);
  return new Set(dates.flatMap((date) => parseDay(date.slice(0, 10)) ?? []));
}

export function addNoDataDays(folder: string, days: readonly Day[]): void {
  const usual = join(folder, NO_DATA_FILE);
  const foreign = existsSync(usual) && readNote(usual, noDataSchema) === undefined;
  const dates = [...new Set([...readNoDataDays(folder), ...days])].map(formatDay).sort();
  writeJson(foreign ? join(folder, SPARE_NO_DATA_FILE) : usual, dates);
}

/** Days whose file holds only a part, with the minutes from midnight that it does cover. Any other file is whole. */
export function readPartialDays(folder: string): Map<Day, Span[]> {
  const partial = new Map<Day, Span[]>();
  for (const [date, spans] of Object.entries(readNote(join(folder, PARTIAL_FILE), partialSchema)?.days ?? {})) {
    const day = parseDay(date);
    if (day !== undefined) partial.set(day, spans);
  }
  return partial;
}

/** Sets the covered minutes of some days; undefined marks a day as whole. */
export function notePartialDays(folder: string, changes: readonly [Day, Span[] | undefined][]): void {
  const partial = readPartialDays(folder);
  if (!changes.some(([day, spans]) => spans || partial.has(day))) return;
  for (const [day, spans] of changes) {
    if (spans) partial.set(day, spans);
    else partial.delete(day);
  }
  const path = join(folder, PARTIAL_FILE);
  const days = Object.fromEntries(
    [...partial].sort(([a], [b]) => a - b).map(([day, spans]) => [formatDay(day), spans]),
  );
  if (partial.size === 0) rmSync(path, { force: true });
  else writeAtomically(path, `${JSON.stringify({ v: 1, days })}\n`);
}
