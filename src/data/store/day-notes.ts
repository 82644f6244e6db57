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
const ASKED_FILE = "_asked_days.json";

const askedSchema = z.record(z.string(), z.object({ times: z.number(), last_ms: z.number() }));
export type Asked = z.infer<typeof askedSchema>[string];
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

function byDay<Note>(notes: Record<string, Note> = {}): Map<Day, Note> {
  const days = new Map<Day, Note>();
  for (const [date, note] of Object.entries(notes)) {
    const day = parseDay(date);
    if (day !== undefined) days.set(day, note);
  }
  return days;
}

function byDate<Note>(notes: Map<Day, Note>): Record<string, Note> {
  return Object.fromEntries([...notes].sort(([a], [b]) => a - b).map(([day, note]) => [formatDay(day), note]));
}

/** Days before the pair was listed or after it was delisted, which are not asked for again. */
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
  return byDay(readNote(join(folder, PARTIAL_FILE), partialSchema)?.days);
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
  if (partial.size === 0) rmSync(path, { force: true });
  else writeAtomically(path, `${JSON.stringify({ v: 1, days: byDate(partial) })}\n`);
}

/** Days that a download asked for and did not get whole. */
export function readAskedDays(folder: string): Map<Day, Asked> {
  return byDay(readNote(join(folder, ASKED_FILE), askedSchema));
}

export function noteAskedDays(folder: string, days: readonly Day[], nowMs: number): void {
  const asked = readAskedDays(folder);
  for (const day of days) asked.set(day, { times: (asked.get(day)?.times ?? 0) + 1, last_ms: nowMs });
  writeAtomically(join(folder, ASKED_FILE), `${JSON.stringify(byDate(asked))}\n`);
}
