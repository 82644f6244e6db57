import { gunzipSync } from "node:zlib";
import { type Candles, COLUMNS, type Column } from "../candles.ts";
import { loadZstd } from "./zstd.ts";

const TYPES: Partial<Record<Column, "INT64" | "INT32">> = { timestamp: "INT64", trades: "INT32" };
const ZSTD_LEVEL = 3;

/** A day file as hamster-bot writes it. */
export async function encodeParquet(candles: Candles): Promise<Uint8Array> {
  const [{ parquetWriteBuffer }, zstd] = await Promise.all([import("hyparquet-writer"), loadZstd()]);
  const buffer = parquetWriteBuffer({
    columnData: COLUMNS.map((name) => {
      const type = TYPES[name] ?? "DOUBLE";
      const values = candles[name];
      const data =
        type === "INT64" ? BigInt64Array.from(values, BigInt) : type === "INT32" ? new Int32Array(values) : values;
      // Plain values shrink about as well under ZSTD as a dictionary does, and are quicker to write and read.
      return { name, type, data, nullable: false, encoding: "PLAIN" };
    }),
    codec: "ZSTD",
    compressors: { ZSTD: (bytes) => zstd.compress(bytes, ZSTD_LEVEL) },
    rowGroupSize: Math.max(1, candles.timestamp.length),
    statistics: false,
    kvMetadata: [{ key: "hb.schema", value: "candles_1m/1" }],
  });
  return new Uint8Array(buffer);
}

function toNumber(value: unknown): number {
  return value === null || value === undefined ? Number.NaN : Number(value);
}

/** The wanted columns that it has, or else all, by name and as numbers: a time is in milliseconds, and an empty cell is NaN. */
export async function decodeParquet(bytes: Uint8Array, wanted?: readonly string[]): Promise<Map<string, Float64Array>> {
  const [{ parquetMetadata, parquetRead, parquetSchema }, zstd] = await Promise.all([import("hyparquet"), loadZstd()]);
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const names = parquetSchema(metadata)
    .children.map((column) => column.element.name)
    .filter((name) => wanted?.includes(name) ?? true);
  const columns = new Map(names.map((name) => [name, new Float64Array(Number(metadata.num_rows))]));
  await parquetRead({
    file,
    metadata,
    columns: names,
    compressors: {
      ZSTD: (input, length) => zstd.decompress(input, { defaultHeapSize: length }),
      GZIP: (input) => gunzipSync(input),
    },
    onChunk({ columnName, columnData, rowStart }) {
      const column = columns.get(columnName)!;
      if (columnData instanceof Float64Array || columnData instanceof Int32Array) column.set(columnData, rowStart);
      else for (let row = 0; row < columnData.length; row++) column[rowStart + row] = toNumber(columnData[row]);
    },
  });
  return columns;
}
