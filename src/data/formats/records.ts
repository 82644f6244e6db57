import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { AppError, codeOf } from "../../platform/errors.ts";
import { builtFile } from "../../platform/package.ts";
import { decodeText } from "../../platform/text.ts";
import { parseJson } from "../../settings/reading/parse.ts";
import { locate } from "./errors.ts";
import type { Intake } from "./intake.ts";
import {
  type Layout,
  layoutOfHeader,
  layoutOfOption,
  layoutOfRow,
  NAME_THE_COLUMNS,
  refuseContradiction,
} from "./layout.ts";
import { decodeParquet } from "./parquet.ts";
import { RowReader, type TableOptions } from "./rows.ts";

const ARROW_BASE_HEAP_MB = 24;

/** A file that is not text in rows, brought into that shape so that one reader checks every format. */
export interface Records {
  header: string[] | undefined;
  count: number;
  row(index: number): unknown[];
}

function fromColumns(columns: Map<string, ArrayLike<unknown>>): Records {
  const values = [...columns.values()];
  return {
    header: [...columns.keys()],
    count: values[0]?.length ?? 0,
    row: (index) => values.map((column) => column[index]),
  };
}

export async function parquetRecords(bytes: Uint8Array): Promise<Records> {
  return fromColumns(await decodeParquet(bytes));
}

/**
 * Arrow's file format, which freqtrade calls feather. The decoder believes any length in a damaged file until memory
 * runs out, so it runs on a thread whose heap is in proportion to the file.
 */
export async function arrowRecords(bytes: Uint8Array): Promise<Records> {
  const worker = new Worker(builtFile("data/formats/arrow-worker.js"), {
    workerData: new Uint8Array(bytes),
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: ARROW_BASE_HEAP_MB + (10 * bytes.length) / 2 ** 20 },
  });
  try {
    const [columns] = await once(worker, "message");
    return fromColumns(columns);
  } catch (error) {
    throw codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY" ? new Error("it states lengths that it cannot hold") : error;
  } finally {
    await worker.terminate();
  }
}

function readJson(bytes: Uint8Array, file: string): unknown {
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch {
    // Far slower, but it takes comments and trailing commas, and names the line of a fault.
    return parseJson(text, file);
  }
}

/** A list of `[time, open, high, low, close, volume]`, or of objects with such keys. */
export function jsonRecords(bytes: Uint8Array, file: string): Records {
  const json = readJson(bytes, file);
  if (!Array.isArray(json)) {
    throw new AppError(
      400,
      `${file} is not a list of candles. Give it as [[time, open, high, low, close, volume], ...]`,
    );
  }
  const rows: unknown[] = json;
  const fieldsOf = (item: unknown): Record<string, unknown> => Object(item);
  const header = Array.isArray(rows[0]) ? undefined : Object.keys(fieldsOf(rows[0]));
  const row = (index: number): unknown[] =>
    header ? header.map((key) => fieldsOf(rows[index])[key]) : Object.values(fieldsOf(rows[index]));
  return { header, count: rows.length, row };
}

export function readRecords(intake: Intake, file: string, records: Records, options: TableOptions): void {
  if (records.count === 0) return;
  const cellsAt = (index: number): string[] => records.row(index).map(toCell);
  let layout: Layout | undefined;
  try {
    if (options.columns) {
      layout = layoutOfOption(options.columns);
      refuseContradiction(records.header ?? [], layout);
    } else layout = records.header ? layoutOfHeader(records.header) : layoutOfRow(cellsAt(0));
  } catch (error) {
    throw locate(error, file, "header");
  }
  if (!layout) {
    throw new AppError(400, `${file}, row 1: expected time, open, high, low, close and volume. ${NAME_THE_COLUMNS}`);
  }
  const reader = new RowReader(intake, file, layout, { ...options, decimal: options.decimal ?? "point" });
  for (let index = 0; index < records.count; index++) reader.read({ place: `row ${index + 1}`, cells: cellsAt(index) });
  reader.end();
}

function toCell(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  return typeof value === "object" ? "(a list or an object)" : String(value).trim();
}
