import { createReadStream, existsSync } from "node:fs";
import { pacer } from "../../data/pace.ts";
import { isBlankLine, parseHeader, splitCells } from "./columns.ts";

/** What a row and its record both know: the run's number and, for most plans, its `TotalPnLPercent`. */
export interface RowKeys {
  numbers: number[];
  percents: number[];
}

export const NO_RECORD = -1;
/** A cell has two decimals. */
const ROUNDING = 0.005_001;
const ROWS_PER_TURN = 1024;

/** Of each data row of a history file; NaN where a cell is missing or no number. */
export async function readRowKeys(path: string): Promise<RowKeys> {
  const keys: RowKeys = { numbers: [], percents: [] };
  if (!existsSync(path)) return keys;
  let header: string[] | undefined;
  const take = (line: string): void => {
    if (!header) header = parseHeader(line);
    else if (!isBlankLine(line.length)) {
      const [columns, cells] = [header, splitCells(line)];
      const numberIn = (name: string): number => Number(cells[columns.indexOf(name)]?.replaceAll('"', "") || undefined);
      keys.numbers.push(numberIn("Run id"));
      keys.percents.push(numberIn("TotalPnLPercent"));
    }
  };
  let unfinished = "";
  for await (const chunk of createReadStream(path, "utf8")) {
    const lines = `${unfinished}${chunk}`.split("\n");
    unfinished = lines.pop() ?? "";
    lines.forEach(take);
  }
  take(unfinished);
  return keys;
}

/** For each row its record, or `NO_RECORD`, wherever sorting, deleting or pasting has left the rows. */
export async function matchRows(rows: RowKeys, records: RowKeys): Promise<Int32Array> {
  const recordOf = new Int32Array(rows.numbers.length).fill(NO_RECORD);
  const isTaken = new Uint8Array(records.numbers.length);
  const pace = pacer();

  /** Gives unmatched rows a free record with their number that fits: the one at their own place, or else the oldest. */
  const match = async (fits: (row: number, record: number) => boolean): Promise<void> => {
    const free = new Map<number, number[]>();
    for (const [record, number] of records.numbers.entries()) {
      if (record % ROWS_PER_TURN === 0) await pace();
      if (isTaken[record] || number === 0) continue;
      if (recordOf[record] === NO_RECORD && rows.numbers[record] === number && fits(record, record)) {
        recordOf[record] = record;
        isTaken[record] = 1;
      } else if (!free.get(number)?.push(record)) free.set(number, [record]);
    }
    for (let row = 0; row < recordOf.length && free.size > 0; row++) {
      if (row % ROWS_PER_TURN === 0) await pace();
      const candidates = (recordOf[row] === NO_RECORD && free.get(rows.numbers[row] ?? 0)) || [];
      const found = candidates.findIndex((record) => fits(row, record));
      const [record] = found < 0 ? [] : candidates.splice(found, 1);
      if (record === undefined) continue;
      recordOf[row] = record;
      isTaken[record] = 1;
    }
  };

  // Every single run is number 1, so the result tells them apart.
  await match((row, record) => Math.abs((rows.percents[row] ?? 0) - (records.percents[record] ?? 0)) <= ROUNDING);
  // Walk-forward may score by another metric. A record past the last row may be one whose row a kill cut off.
  await match((_, record) => record < recordOf.length);
  return recordOf;
}
