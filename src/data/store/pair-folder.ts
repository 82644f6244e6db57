import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Instrument } from "../../core/instrument.ts";
import { AppError } from "../../platform/errors.ts";
import { writeAtomically, writeJson } from "../../platform/files.ts";
import { type Candles, columnsOf, PRICE_COLUMNS, type Prices } from "../candles.ts";
import type { DaySummary } from "../day-summary.ts";
import { byMonth, type Day, type DayRange } from "../days.ts";
import { encodeParquet } from "../formats/parquet.ts";
import type { FundingRates } from "../funding.ts";
import { INSTRUMENT_FILE, parseInstrument } from "../instrument.ts";
import { isWholeDay, joinSpans, type Span } from "../spans.ts";
import { type DayFile, dayFileName, type Listing, listDayFiles, rangeOfDayFiles, readDayFile } from "./day-files.ts";
import {
  type Asked,
  addNoDataDays,
  noteAskedDays,
  notePartialDays,
  readAskedDays,
  readNoDataDays,
  readPartialDays,
} from "./day-notes.ts";
import { FUNDING_FILE, formatFunding, parseFunding } from "./funding-file.ts";
import { readThroughCache } from "./month-cache.ts";
import { summarizeThroughCache } from "./summary-cache.ts";

export interface NewDay {
  day: Day;
  candles: Candles;
  /** The minutes from midnight that these candles cover. */
  spans: Span[];
}

async function writeDurably(path: string, bytes: Uint8Array): Promise<void> {
  const file = await open(path, "w");
  try {
    await file.writeFile(bytes);
    await file.datasync();
  } finally {
    await file.close();
  }
}

/** One pair's folder. Other programs may write there at any time. */
export class PairFolder {
  readonly exchange: string;
  readonly symbol: string;
  readonly path: string;

  constructor(exchange: string, symbol: string, path: string) {
    this.exchange = exchange;
    this.symbol = symbol;
    this.path = path;
  }

  /** `SUIUSDT on binance`. */
  get label(): string {
    return `${this.symbol} on ${this.exchange}`;
  }

  exists(): boolean {
    return existsSync(this.path);
  }

  list(range?: DayRange): Promise<Listing> {
    return listDayFiles(this.path, this.symbol, range);
  }

  read(files: readonly DayFile[]): Promise<Prices[]> {
    return readThroughCache(this.path, files, (file) => readDayFile(file, PRICE_COLUMNS));
  }

  storedRange(): Promise<DayRange> {
    return rangeOfDayFiles(this.path);
  }

  /** A file that cannot be read counts as a day without rows, so that a download replaces it. */
  summarize(files: readonly DayFile[]): Promise<DaySummary[]> {
    const decode = (file: DayFile): Promise<Prices> =>
      readDayFile(file, PRICE_COLUMNS).catch((error) => {
        if (!(error instanceof AppError)) throw error;
        return columnsOf(PRICE_COLUMNS, () => new Float64Array(0));
      });
    // Keeping the prices too would fill the disk with pairs that are never tested.
    return summarizeThroughCache(this.path, files, (month) =>
      readThroughCache(this.path, month, decode, { keep: false }),
    );
  }

  /** Decodes new days into the cache, so that the first run on them is as quick as the next. */
  async fillCache(days: readonly Day[]): Promise<void> {
    const wanted = new Set(days);
    const files = (await this.list()).files.filter((file) => wanted.has(file.day));
    for (const month of byMonth(files, (file) => file.day).values()) await this.read(month);
  }

  /** Replaces these days. All are written aside first, so a full disk changes nothing. */
  async write(days: readonly NewDay[]): Promise<void> {
    mkdirSync(this.path, { recursive: true });
    const staging = mkdtempSync(join(this.path, ".incoming-"));
    const nameOf = (day: Day): string => dayFileName(this.symbol, day);
    try {
      for (const { day, candles } of days) await writeDurably(join(staging, nameOf(day)), await encodeParquet(candles));
      // In this order a kill can leave a whole day marked as partial, but never the reverse.
      const partial = days.filter(({ spans }) => !isWholeDay(spans));
      notePartialDays(
        this.path,
        partial.map(({ day, spans }) => [day, joinSpans(spans)]),
      );
      for (const { day } of days) renameSync(join(staging, nameOf(day)), join(this.path, nameOf(day)));
      notePartialDays(
        this.path,
        days.filter((day) => !partial.includes(day)).map(({ day }) => [day, undefined]),
      );
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }

  partialDays(): Map<Day, Span[]> {
    return readPartialDays(this.path);
  }

  notePartialDay(day: Day, covered: Span): void {
    notePartialDays(this.path, [[day, [covered]]]);
  }

  noDataDays(): Set<Day> {
    return readNoDataDays(this.path);
  }

  addNoDataDays(days: readonly Day[]): void {
    if (days.length > 0) addNoDataDays(this.path, days);
  }

  askedDays(): Map<Day, Asked> {
    return readAskedDays(this.path);
  }

  noteAskedDays(days: readonly Day[], nowMs: number): void {
    if (days.length > 0) noteAskedDays(this.path, days, nowMs);
  }

  instrument(): Instrument | undefined {
    const path = join(this.path, INSTRUMENT_FILE);
    return existsSync(path) ? parseInstrument(readFileSync(path), `${INSTRUMENT_FILE} of ${this.label}`) : undefined;
  }

  saveInstrument(instrument: Instrument): void {
    writeJson(join(this.path, INSTRUMENT_FILE), instrument);
  }

  funding(): FundingRates {
    const path = join(this.path, FUNDING_FILE);
    return existsSync(path) ? parseFunding(readFileSync(path), `${FUNDING_FILE} of ${this.label}`) : new Map();
  }

  addFunding(rates: FundingRates): void {
    if (rates.size === 0) return;
    writeAtomically(join(this.path, FUNDING_FILE), formatFunding(new Map([...this.funding(), ...rates])));
  }
}
