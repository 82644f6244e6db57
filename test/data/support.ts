import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readDayFile } from "../../src/data/store/day-files.ts";
import type { PairFolder } from "../../src/data/store/pair-folder.ts";
import type { LoadedMarket } from "../../src/exchanges/downloads/market-request.ts";
import { textOf } from "../../src/platform/messages.ts";
import type { StandInCandle } from "../stand-ins/downloads/candles.ts";

export const minuteOf = (date: string) => Date.parse(date.length > 10 ? `${date}Z` : date) / 60_000;

/** Every row in a pair's day files. */
export async function storedRows(pair: PairFolder): Promise<StandInCandle[]> {
  const rows: StandInCandle[] = [];
  for (const file of (await pair.list()).files) {
    const { timestamp, open, high, low, close, volume } = await readDayFile(file);
    for (const [at, time] of timestamp.entries()) {
      rows.push({ time, open: open[at], high: high[at], low: low[at], close: close[at], volume: volume[at] });
    }
  }
  return rows;
}

/** Rows as text, which compares far quicker than thousands of objects do. */
export const asLines = (rows: StandInCandle[]) =>
  rows.map(({ time, open, high, low, close, volume }) => [time, open, high, low, close, volume].join()).join("\n");

export const asCsv = (rows: StandInCandle[]) => `timestamp,open,high,low,close,volume\n${asLines(rows)}\n`;

/** Names and contents, to show that a folder has not changed. */
export function snapshotOf(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => `${entry.name} ${entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), "base64") : ""}`)
    .sort();
}

export function marketRequest(exchange: string, symbol: string, start: string, end: string, more = {}) {
  const defaults = { warmupDays: 0, update: false, realFunding: false, seed: 1 };
  return { exchange, symbol, start: minuteOf(start), end: minuteOf(end), ...defaults, ...more };
}

/** A loaded market with its warnings as a program reads them. */
export const inEnglish = (loaded: LoadedMarket) => ({ ...loaded, warnings: loaded.warnings.map(textOf) });
