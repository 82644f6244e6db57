import { existsSync } from "node:fs";
import { join } from "node:path";
import { pacer } from "../../data/pace.ts";
import { HISTORY_FILE } from "./columns.ts";
import {
  encodeRecords,
  RECORD_BYTES,
  RECORDS_PER_READ,
  ROW_INDEX_FILE,
  RowRecords,
  readStored,
  UNKNOWN_ROW,
} from "./row-index.ts";
import { matchRows, NO_RECORD, type RowKeys, readRowKeys } from "./row-keys.ts";
import { isInStep, markInStep, versionOfFile } from "./stamp.ts";

/** The stored records, with the one that belongs to each row of a history file that may have been edited. */
export class MatchedRecords {
  private readonly batches: Uint8Array[];
  private readonly recordOf: Int32Array;

  private constructor(batches: Uint8Array[], recordOf: Int32Array) {
    this.batches = batches;
    this.recordOf = recordOf;
  }

  static async read(directory: string): Promise<MatchedRecords> {
    const path = join(directory, HISTORY_FILE);
    const version = versionOfFile(path);
    // Rows first: a run that is adding some has written their records before them.
    const rows = await readRowKeys(path);
    const keys: RowKeys = { numbers: [], percents: [] };
    const batches: Uint8Array[] = [];
    for await (const records of readStored(directory)) {
      batches.push(new Uint8Array(records.bytes));
      for (let index = 0; index < records.count; index++) {
        keys.numbers.push(records.number(index));
        keys.percents.push(records.score(index));
      }
    }
    const recordOf = await matchRows(rows, keys);
    const isInPlace = (number: number, row: number): boolean => recordOf[row] === (number === 0 ? NO_RECORD : row);
    if (keys.numbers.length === recordOf.length && keys.numbers.every(isInPlace)) await markInStep(directory, version);
    return new MatchedRecords(batches, recordOf);
  }

  /** Whether the rows that are left still stand in the order in which they were written. */
  keepsOrder(): boolean {
    return this.matched().every((record, at, all) => (all[at - 1] ?? NO_RECORD) < record);
  }

  /** One for each row. */
  byRow(): Generator<RowRecords> {
    return this.pick(this.recordOf);
  }

  /** Those that have a row, oldest first. */
  byAge(): Generator<RowRecords> {
    return this.pick(this.matched().sort());
  }

  private matched(): Int32Array {
    return this.recordOf.filter((record) => record !== NO_RECORD);
  }

  private *pick(wanted: Int32Array): Generator<RowRecords> {
    const unknown = encodeRecords([UNKNOWN_ROW]);
    for (let first = 0; first < wanted.length; first += RECORDS_PER_READ) {
      const some = wanted.subarray(first, first + RECORDS_PER_READ);
      const bytes = new Uint8Array(some.length * RECORD_BYTES);
      some.forEach((record, index) => {
        const at = (record % RECORDS_PER_READ) * RECORD_BYTES;
        const batch = this.batches[Math.floor(record / RECORDS_PER_READ)];
        bytes.set(batch?.subarray(at, at + RECORD_BYTES) ?? unknown, index * RECORD_BYTES);
      });
      yield new RowRecords(bytes);
    }
  }
}

async function* readIn(order: "byRow" | "byAge", directory: string): AsyncGenerator<RowRecords> {
  if (!existsSync(join(directory, ROW_INDEX_FILE))) return;
  if (await isInStep(directory)) return yield* readStored(directory);
  const pace = pacer();
  for (const records of (await MatchedRecords.read(directory))[order]()) {
    yield records;
    await pace();
  }
}

/** Streams a record for each data row of a folder's history file. Each batch is valid until the next is asked for. */
export function readRowRecords(directory: string): AsyncGenerator<RowRecords> {
  return readIn("byRow", directory);
}

/** The same records in the order in which they were written, however the rows have been sorted since. */
export function readRecordsByAge(directory: string): AsyncGenerator<RowRecords> {
  return readIn("byAge", directory);
}
