import { open } from "node:fs/promises";
import { join } from "node:path";
import { AppError, codeOf } from "../../platform/errors.ts";

/**
 * What the history file has no column for. After a header, a record for each row that was written holds, little-endian:
 * the plan's id (uint32), the run's number (uint32), its score (float64) and its 16 block returns (float32).
 */
export const ROW_INDEX_FILE = "reports_history.bin";
export const ROW_INDEX_HEADER = Buffer.from("burrow1\n");
export const BLOCKS = 16;
export const RECORD_BYTES = 16 + 4 * BLOCKS;
export const RECORDS_PER_READ = 4096;

export interface RowRecord {
  /** The 8 hex digits that also end the names of the plan's reports. */
  planId: string;
  /** The row's `Run id`. */
  number: number;
  /** The metric that ranks the plan's rows, signed so that higher is better. */
  score: number;
  blockReturns: ArrayLike<number>;
}

export function encodeRecords(records: readonly RowRecord[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(records.length * RECORD_BYTES));
  records.forEach((record, index) => {
    const at = index * RECORD_BYTES;
    view.setUint32(at, Number.parseInt(record.planId, 16), true);
    view.setUint32(at + 4, record.number, true);
    view.setFloat64(at + 8, record.score, true);
    for (let block = 0; block < BLOCKS; block++) {
      view.setFloat32(at + 16 + 4 * block, record.blockReturns[block] ?? Number.NaN, true);
    }
  });
  return new Uint8Array(view.buffer);
}

/** Stands for a row that another program wrote. */
export const UNKNOWN_ROW: RowRecord = { planId: "00000000", number: 0, score: Number.NaN, blockReturns: [] };

/** Consecutive records, read in place. */
export class RowRecords {
  readonly count: number;
  readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(bytes: Uint8Array) {
    this.count = Math.floor(bytes.length / RECORD_BYTES);
    this.bytes = bytes.subarray(0, this.count * RECORD_BYTES);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Compare with `Number.parseInt(planId, 16)`. It is 0, and the returns are NaN, for another program's row. */
  plan(index: number): number {
    return this.view.getUint32(index * RECORD_BYTES, true);
  }

  number(index: number): number {
    return this.view.getUint32(index * RECORD_BYTES + 4, true);
  }

  score(index: number): number {
    return this.view.getFloat64(index * RECORD_BYTES + 8, true);
  }

  blockReturn(index: number, block: number): number {
    return this.view.getFloat32(index * RECORD_BYTES + 16 + 4 * block, true);
  }
}

/** Streams the records as they lie in the file. Each batch is valid until the next is asked for. */
export async function* readStored(directory: string): AsyncGenerator<RowRecords> {
  const file = await open(join(directory, ROW_INDEX_FILE)).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  if (!file) return;
  try {
    const buffer = Buffer.alloc(RECORDS_PER_READ * RECORD_BYTES);
    const header = await file.read(buffer, 0, ROW_INDEX_HEADER.length, 0);
    if (header.bytesRead < ROW_INDEX_HEADER.length) return;
    if (!ROW_INDEX_HEADER.equals(buffer.subarray(0, header.bytesRead))) {
      throw new AppError(409, `${ROW_INDEX_FILE} is damaged or from a newer burrow. Update burrow, or delete the file`);
    }
    for (let row = 0; ; ) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, ROW_INDEX_HEADER.length + row * RECORD_BYTES);
      const records = new RowRecords(buffer.subarray(0, bytesRead));
      if (records.count === 0) return;
      row += records.count;
      yield records;
    }
  } finally {
    await file.close();
  }
}
