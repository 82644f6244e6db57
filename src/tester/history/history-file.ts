import { createReadStream, existsSync, statSync } from "node:fs";
import { appendFile, type FileHandle, mkdir, open, rename, rm, truncate } from "node:fs/promises";
import { join } from "node:path";
import {
  columnsWith,
  formatHeader,
  HISTORY_FILE,
  isBlankLine,
  parseHeader,
  rearranger,
  splitCells,
} from "./columns.ts";
import { encodeRecords, RECORD_BYTES, ROW_INDEX_FILE, ROW_INDEX_HEADER, UNKNOWN_ROW } from "./row-index.ts";
import { MatchedRecords } from "./row-records.ts";
import type { Rows } from "./rows.ts";
import { isInStep, markInStep, versionOfFile } from "./stamp.ts";

const LINE_FEED = 10;
const PADDING_RECORDS = 4096;

interface Lines {
  /** Whole lines that are not blank, the header among them. */
  count: number;
  header: string;
  /** The bytes up to the last line end, and what follows it. */
  wholeBytes: number;
  tail: string;
}

/**
 * A report folder's history file with its row index. A row's record reaches the disk before its line does, so that
 * after any crash the lines are the truth, and each has its record.
 */
export class HistoryFile {
  private readonly directory: string;
  private readonly path: string;
  private readonly indexPath: string;
  private columns: string[] | undefined;
  /** How the files looked when they were last left. Users edit and delete them, and `burrow test` appends. */
  private leftAs = "";
  /** False once the rows have been sorted by hand. */
  private keepsOrder = true;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(directory: string) {
    this.directory = directory;
    this.path = join(directory, HISTORY_FILE);
    this.indexPath = join(directory, ROW_INDEX_FILE);
  }

  /** Adds rows that are laid out in `columns`, widening the file when it lacks one of them. */
  append(columns: readonly string[], rows: Rows): Promise<void> {
    return this.inTurn(async () => {
      await mkdir(this.directory, { recursive: true });
      if (this.look() !== this.leftAs) await this.inspect(false);
      const fileColumns = await this.widenFor(columns);
      const fits = fileColumns.length === columns.length && fileColumns.every((name, at) => name === columns[at]);
      const lines = fits ? rows.text : rows.text.replace(/[^\n]+/g, rearranger(columns, fileColumns));
      await appendDurably(this.indexPath, rows.records);
      await appendFile(this.path, lines);
      await this.leave();
    });
  }

  /** Drops what a kill left half written. */
  recover(): Promise<void> {
    return this.inTurn(async () => {
      if (existsSync(this.directory)) await this.inspect(true);
    });
  }

  /** Resolves once every row so far would survive a power cut. */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      if (existsSync(this.path)) await appendDurably(this.path, new Uint8Array());
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  private look(): string {
    return [this.path, this.indexPath].map(versionOfFile).join();
  }

  private async leave(): Promise<void> {
    this.leftAs = this.look();
    if (this.keepsOrder) await markInStep(this.directory);
  }

  private async inspect(afterKill: boolean): Promise<void> {
    const lines = await scanLines(this.path);
    let rows = Math.max(lines.count - 1, 0);
    this.columns = lines.count > 0 ? parseHeader(lines.header) : undefined;
    if (lines.count + lines.tail.length > 0 && !this.columns?.includes("RunTag")) {
      await this.setAside();
      rows = 0;
    } else if (lines.tail !== "") {
      // An editor may have dropped the last line end from a row that is whole. A row cut in its last cell looks the
      // same, and is only dropped when its run is about to write it again.
      const isRedone = afterKill && this.indexBytes() > rows * RECORD_BYTES;
      const isWhole = !isRedone && splitCells(lines.tail).length >= (this.columns?.length ?? 0);
      await (isWhole ? appendFile(this.path, "\n") : truncate(this.path, lines.wholeBytes));
      rows += Number(isWhole);
    }
    this.keepsOrder = true;
    if (rows > 0 && !(await isInStep(this.directory))) await this.followEdits();
    await this.fitIndexTo(rows);
    await this.leave();
  }

  /** Drops the records of deleted rows. The others keep their order, which is all that says which is the newest. */
  private async followEdits(): Promise<void> {
    const matched = await MatchedRecords.read(this.directory);
    this.keepsOrder = matched.keepsOrder();
    await replaceFile(this.indexPath, async (file) => {
      await file.appendFile(ROW_INDEX_HEADER);
      for (const { bytes } of this.keepsOrder ? matched.byRow() : matched.byAge()) await file.appendFile(bytes);
    });
  }

  /** A file that a spreadsheet saved in another format is kept under a new name, and a fresh one begins. */
  private async setAside(): Promise<void> {
    const nameOf = (copy: number): string => this.path.replace(/\.csv$/, `_old_${copy}.csv`);
    let copy = 1;
    while (existsSync(nameOf(copy))) copy++;
    await rename(this.path, nameOf(copy));
    this.columns = undefined;
  }

  /** Of its records; negative without a header. */
  private indexBytes(): number {
    return (statSync(this.indexPath, { throwIfNoEntry: false })?.size ?? 0) - ROW_INDEX_HEADER.length;
  }

  private async fitIndexTo(rows: number): Promise<void> {
    const recordBytes = this.indexBytes();
    if (recordBytes < 0) {
      await rm(this.indexPath, { force: true });
      await appendFile(this.indexPath, ROW_INDEX_HEADER);
    }
    const kept = Math.min(rows, Math.floor(Math.max(recordBytes, 0) / RECORD_BYTES));
    await truncate(this.indexPath, ROW_INDEX_HEADER.length + kept * RECORD_BYTES);
    for (let left = rows - kept; left > 0; left -= PADDING_RECORDS) {
      await appendFile(this.indexPath, encodeRecords(Array(Math.min(left, PADDING_RECORDS)).fill(UNKNOWN_ROW)));
    }
  }

  private async widenFor(columns: readonly string[]): Promise<string[]> {
    const old = this.columns;
    if (old && columns.every((name) => old.includes(name))) return old;
    const wide = columnsWith([...(old ?? []), ...columns]);
    await replaceFile(this.path, async (file) => {
      await file.appendFile(formatHeader(wide));
      if (old) for await (const bytes of rearrangedRows(this.path, old, wide)) await file.appendFile(bytes);
    });
    this.columns = wide;
    return wide;
  }
}

async function replaceFile(path: string, write: (file: FileHandle) => Promise<void>): Promise<void> {
  const draft = `${path}.tmp`;
  const file = await open(draft, "w");
  try {
    await write(file);
    await file.datasync();
    await file.close();
    await rename(draft, path);
  } catch (error) {
    await file.close();
    await rm(draft, { force: true });
    throw error;
  }
}

async function appendDurably(path: string, bytes: Uint8Array): Promise<void> {
  const file = await open(path, "a");
  try {
    await file.appendFile(bytes);
    await file.datasync();
  } finally {
    await file.close();
  }
}

async function scanLines(path: string): Promise<Lines> {
  const lines: Lines = { count: 0, header: "", wholeBytes: 0, tail: "" };
  if (!existsSync(path)) return lines;
  let unfinished: Buffer[] = [];
  let offset = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 18 }) as AsyncIterable<Buffer>) {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      if (lines.count === 0) lines.header = Buffer.concat([...unfinished, chunk.subarray(0, end)]).toString();
      if (lines.count === 0 || !isBlankLine(offset + end - lines.wholeBytes)) lines.count++;
      from = end + 1;
      lines.wholeBytes = offset + from;
    }
    if (from > 0) unfinished = [];
    unfinished.push(chunk.subarray(from));
    offset += chunk.length;
  }
  return { ...lines, tail: Buffer.concat(unfinished).toString() };
}

/** Read as Latin-1, in which every byte is a character, so that text in any encoding comes through unchanged. */
async function* rearrangedRows(path: string, from: string[], to: string[]): AsyncGenerator<Buffer> {
  const rearrange = rearranger(from, to);
  let unfinished = "";
  let headers = 1;
  for await (const chunk of createReadStream(path, { encoding: "latin1" })) {
    const lines = `${unfinished}${chunk}`.split("\n");
    unfinished = lines.pop() ?? "";
    headers -= lines.splice(0, headers).length;
    const rows = lines.filter((line) => !isBlankLine(line.length));
    yield Buffer.from(rows.map((line) => `${rearrange(line.replace(/\r$/, ""))}\n`).join(""), "latin1");
  }
}
