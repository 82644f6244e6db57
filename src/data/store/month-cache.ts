import { readFile } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { columnsOf, PRICE_COLUMNS, type Prices } from "../candles.ts";
import { byMonth } from "../days.ts";
import { cachePath, stampOf, writeCacheFile } from "./cache-files.ts";
import type { DayFile } from "./day-files.ts";

// Decoding Parquet takes most of a short run's time, so decoded days are kept, a file a month: a checksum of the
// rest, the header's length, a JSON header, and each day's columns as raw doubles. The version is in the name.
const ENDING = ".v1.bin";
const PREFIX_BYTES = 8;

interface Entry {
  stamp: string;
  prices: Prices;
}
type Month = Map<number, Entry>;
type Header = { day: number; stamp: string; rows: number }[];

async function readMonth(path: string): Promise<Month> {
  const month: Month = new Map();
  const bytes = await readFile(path).catch(() => Buffer.alloc(0));
  if (bytes.length <= PREFIX_BYTES || bytes.readUInt32LE(0) !== crc32(bytes.subarray(4))) return month;
  let offset = PREFIX_BYTES + bytes.readUInt32LE(4);
  const header: Header = JSON.parse(bytes.toString("utf8", PREFIX_BYTES, offset));
  for (const { day, stamp, rows } of header) {
    const prices = columnsOf(PRICE_COLUMNS, () => {
      const column = new Float64Array(bytes.buffer, bytes.byteOffset + offset, rows);
      offset += column.byteLength;
      return column;
    });
    month.set(day, { stamp, prices });
  }
  return month;
}

async function writeMonth(path: string, month: Month): Promise<void> {
  const header: Header = [...month].map(([day, { stamp, prices }]) => ({ day, stamp, rows: prices.timestamp.length }));
  const text = Buffer.from(JSON.stringify(header));
  const bytes = Buffer.concat([
    Buffer.alloc(PREFIX_BYTES),
    text,
    // Doubles can only be viewed in place at multiples of 8.
    Buffer.alloc(-text.length & 7, " "),
    ...[...month.values()].flatMap(({ prices }) =>
      PRICE_COLUMNS.map(
        (name) => new Uint8Array(prices[name].buffer, prices[name].byteOffset, prices[name].byteLength),
      ),
    ),
  ]);
  bytes.writeUInt32LE(text.length + (-text.length & 7), 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  await writeCacheFile(path, bytes);
}

/** The prices in a pair's day files, in their order. `decode` is asked only for those that the cache lacks. */
export async function readThroughCache(
  folder: string,
  files: readonly DayFile[],
  decode: (file: DayFile) => Promise<Prices>,
  { keep } = { keep: true },
): Promise<Prices[]> {
  const days: Prices[] = [];
  for (const [name, monthFiles] of byMonth(files, (file) => file.day)) {
    const path = cachePath(folder, name + ENDING);
    const month = await readMonth(path);
    const stale = monthFiles.filter((file) => month.get(file.day)?.stamp !== stampOf(file));
    for (const file of stale) month.set(file.day, { stamp: stampOf(file), prices: await decode(file) });
    if (keep && stale.length > 0) await writeMonth(path, month);
    days.push(...monthFiles.map((file) => month.get(file.day)!.prices));
  }
  return days;
}
