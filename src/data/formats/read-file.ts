import { pipeline, Readable } from "node:stream";
import { promisify } from "node:util";
import { createGunzip } from "node:zlib";
import { stripComments } from "jsonc-parser";
import { AppError, codeOf, messageOf } from "../../platform/errors.ts";
import { decodeText } from "../../platform/text.ts";
import { locate } from "./errors.ts";
import type { Intake } from "./intake.ts";
import type { Bytes } from "./lines.ts";
import { arrowRecords, jsonRecords, parquetRecords, type Records, readRecords } from "./records.ts";
import type { TableOptions } from "./rows.ts";
import { readTable } from "./table.ts";

const HEAD_BYTES = 4096;
/** Tables and gzip are streamed; every other format is held in memory. */
const MAX_WHOLE_BYTES = 500 * 2 ** 20;
const MAX_NESTING = 2;

/** The stream's first bytes, and the whole stream again. */
async function peek(bytes: Bytes): Promise<{ head: Buffer; all: AsyncGenerator<Uint8Array> }> {
  const source = (async function* () {
    yield* bytes;
  })();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await source.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  const all = (async function* () {
    try {
      yield head;
      yield* source;
    } finally {
      await source.return();
    }
  })();
  return { head, all };
}

function tooLarge(file: string): AppError {
  return new AppError(
    413,
    `${file} is over ${MAX_WHOLE_BYTES / 2 ** 20} MB. Split it, or import it as CSV or gzipped CSV`,
  );
}

export async function readWhole(bytes: Bytes, file: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_WHOLE_BYTES) throw tooLarge(file);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function damaged(file: string, error: unknown): AppError {
  if (error instanceof AppError) return error;
  return new AppError(400, `${file} is damaged or cut short (${messageOf(error)}). Download or export it again`);
}

async function* gunzip(bytes: Bytes, file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* pipeline(Readable.from(bytes), createGunzip(), () => {});
  } catch (error) {
    throw codeOf(error)?.startsWith("Z_") ? damaged(file, error) : error;
  }
}

async function unzip(bytes: Uint8Array, file: string): Promise<[string, Uint8Array][]> {
  const fflate = await import("fflate");
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    size += originalSize;
    return size <= MAX_WHOLE_BYTES && !/(^|\/)(\.|__MACOSX)|\/$/.test(name);
  };
  // fflate inflates a large entry on a thread of its own.
  const extract = promisify<Record<string, Uint8Array>>((done) => fflate.unzip(bytes, { filter }, done));
  const entries = await extract().catch((error) => Promise.reject(damaged(file, error)));
  if (size > MAX_WHOLE_BYTES) throw tooLarge(file);
  if ("[Content_Types].xml" in entries || "mimetype" in entries) throw isWorkbook(file);
  return Object.entries(entries);
}

function isWorkbook(file: string): AppError {
  return new AppError(400, `${file} is a spreadsheet's own format. Save it as CSV and import that`);
}

function recordReaderFor(head: Buffer): ((bytes: Uint8Array, file: string) => Records | Promise<Records>) | undefined {
  const magic = head.toString("latin1", 0, 6);
  if (magic.startsWith("PAR1")) return parquetRecords;
  if (magic === "ARROW1") return arrowRecords;
  const start = stripComments(decodeText(head.subarray(0, HEAD_BYTES)));
  return /^\s*(\{|\[\s*[[{\]])/.test(start) ? jsonRecords : undefined;
}

/** Reads a file of any known format, which is told from its content and never from its name. */
export async function readFileInto(
  intake: Intake,
  file: string,
  bytes: Bytes,
  options: TableOptions,
  depth = 0,
): Promise<void> {
  if (depth > MAX_NESTING) throw new AppError(400, `${file} is packed too many times over. Unpack it first`);
  const { head, all } = await peek(bytes);
  const magic = head.toString("hex", 0, 4);
  if (magic === "d0cf11e0") throw isWorkbook(file);
  if (magic === "89484446") throw new AppError(400, `${file} is HDF5. Convert it to feather, Parquet, JSON or CSV`);
  if (magic.startsWith("1f8b")) return readFileInto(intake, file, gunzip(all, file), options, depth + 1);
  if (magic === "504b0304") {
    for (const [name, content] of await unzip(await readWhole(all, file), file)) {
      await readFileInto(intake, `${file}: ${name}`, [content], options, depth + 1);
    }
    return;
  }

  const toRecords = recordReaderFor(head);
  if (toRecords) {
    const whole = await readWhole(all, file);
    const decode = async (): Promise<Records> => toRecords(whole, file);
    readRecords(intake, file, await decode().catch((error) => Promise.reject(damaged(file, error))), options);
  } else await readTable(intake, file, all, options);
  try {
    intake.endFile(file);
  } catch (error) {
    throw locate(error, file, "among its trades");
  }
}
