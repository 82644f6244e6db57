import { AppError } from "../../platform/errors.ts";
import { parseJson } from "../../settings/reading/parse.ts";
import { decodeParquet } from "../store/parquet.ts";
import { loadZstd } from "../store/zstd.ts";
import { locate } from "./errors.ts";
import type { Intake } from "./intake.ts";
import { type Layout, layoutOfHeader, layoutOfRow } from "./layout.ts";
import { RowReader, type TableOptions } from "./rows.ts";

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

/** Arrow's file format, which freqtrade calls feather. */
export async function arrowRecords(bytes: Uint8Array): Promise<Records> {
  const [arrow, lz4, zstd] = await Promise.all([import("@uwdata/flechette"), import("lz4js"), loadZstd()]);
  const encode = (): never => {
    throw new Error("Arrow files are only read");
  };
  arrow.setCompressionCodec(arrow.CompressionType.LZ4_FRAME, { encode, decode: (input) => lz4.decompress(input) });
  arrow.setCompressionCodec(arrow.CompressionType.ZSTD, {
    encode,
    decode: (input: Uint8Array, length?: number) => zstd.decompress(input, { defaultHeapSize: length }),
  });
  const table = arrow.tableFromIPC(new Uint8Array(bytes));
  return fromColumns(new Map(Object.entries<ArrayLike<unknown>>(table.toColumns())));
}

function readJson(bytes: Uint8Array, file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // Far slower, but it takes other encodings and trailing commas, and names the line of a fault.
    return parseJson(bytes, file);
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
  const header = options.columns ?? records.header;
  let layout: Layout | undefined;
  try {
    layout = header ? layoutOfHeader(header) : layoutOfRow(cellsAt(0));
  } catch (error) {
    throw locate(error, file, "header");
  }
  if (!layout) {
    throw new AppError(
      400,
      `${file}, row 1: expected time, open, high, low, close and volume. Name the columns in order with --columns`,
    );
  }
  const reader = new RowReader(intake, file, layout, { ...options, decimal: options.decimal ?? "point" });
  for (let index = 0; index < records.count; index++) reader.read({ place: `row ${index + 1}`, cells: cellsAt(index) });
  reader.end();
}

function toCell(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  return typeof value === "object" ? "(a list or an object)" : String(value).trim();
}
