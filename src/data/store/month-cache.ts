import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { lowDiskFault } from "../../platform/disk.ts";
import { columnsOf, PRICE_COLUMNS, type Prices } from "../candles.ts";
import { byMonth } from "../days.ts";
import type { DayFile } from "./day-files.ts";

// Decoding Parquet takes most of a short run's time, so decoded days are kept, a file a month: a checksum of the
// rest, the header's length, a JSON header, and each day's columns as raw doubles. The version is in the name.
const FOLDER = ".cache";
const ENDING = ".v1.bin";
const PREFIX_BYTES = 8;

interface Entry {
  /** Names the day file and its state, so an entry of a file that has changed is never used. */
  stamp: string;
  prices: Prices;
}
type Month = Map<number, Entry>;
type Header = { day: number; stamp: string; rows: number }[];

const stampOf = (file: DayFile): string => `${basename(file.path)} ${file.size} ${file.modifiedMs}`;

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

/** Never fails: in a read-only folder or on a full disk the day files are simply decoded each time. */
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

  const temporary = `${path}.${randomUUID()}`;
  try {
    if (lowDiskFault(path, {})) return;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, bytes);
    await rename(temporary, path);
  } catch {
    await rm(temporary, { force: true }).catch(() => {});
  }
}

/** The prices in a pair's day files, in their order. `decode` is asked only for those that the cache lacks. */
export async function readThroughCache(
  folder: string,
  files: readonly DayFile[],
  decode: (file: DayFile) => Promise<Prices>,
): Promise<Prices[]> {
  const days: Prices[] = [];
  for (const [name, monthFiles] of byMonth(files, (file) => file.day)) {
    const path = join(folder, FOLDER, name + ENDING);
    const month = await readMonth(path);
    const stale = monthFiles.filter((file) => month.get(file.day)?.stamp !== stampOf(file));
    for (const file of stale) month.set(file.day, { stamp: stampOf(file), prices: await decode(file) });
    if (stale.length > 0) await writeMonth(path, month);
    days.push(...monthFiles.map((file) => month.get(file.day)!.prices));
  }
  return days;
}
