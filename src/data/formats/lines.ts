import { parse } from "csv-parse/sync";
import iconv from "iconv-lite";
import { AppError } from "../../platform/errors.ts";
import { encodingOf } from "../../platform/text.ts";
import { pacer } from "../pace.ts";
import { RowFault } from "./errors.ts";

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Line {
  number: number;
  text: string;
}

const PIECE_BYTES = 16 * 1024;
const MAX_LINE_LENGTH = 64 * 1024;
const MAX_LINES_IN_CELL = 20;

async function* textPieces(bytes: Bytes): AsyncGenerator<string> {
  const pace = pacer();
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for await (const chunk of bytes) {
    for (let offset = 0; offset < chunk.length; offset += PIECE_BYTES) {
      decoder ??= iconv.getDecoder(encodingOf(chunk));
      yield decoder.write(Buffer.from(chunk.subarray(offset, offset + PIECE_BYTES)));
      await pace();
    }
  }
  yield decoder?.end() ?? "";
}

const leavesQuoteOpen = (text: string): boolean => text.includes('"') && text.split('"').length % 2 === 0;

/** Cuts a text into the lines that hold anything. A line break inside quotes stays within its line. */
export class LineSplitter {
  private readonly file: string;
  private rest = "";
  private number = 0;
  private open: Line | undefined;

  constructor(file: string) {
    this.file = file;
  }

  /** The lines that this piece of the text completes. */
  add(piece: string): Line[] {
    // A carriage return at the very end may be half of a line break.
    const texts = (this.rest + piece).split(/\r*\n|\r(?!\r*$)/);
    this.rest = texts.pop()!;
    const lines: Line[] = [];
    for (const text of texts) {
      const { open } = this;
      const number = ++this.number;
      const line = open ? { number: open.number, text: `${open.text} ${text}` } : { number, text };
      this.open = leavesQuoteOpen(line.text) ? line : undefined;
      if (this.open && number - line.number > MAX_LINES_IN_CELL) throw this.unclosed(line);
      if (!this.open && /[^\s,;|"\p{Cc}]/u.test(line.text)) lines.push(line);
    }
    if (this.rest.length > MAX_LINE_LENGTH) {
      throw new AppError(
        400,
        `${this.file}, line ${this.number + 1}: the line is far too long for a table. Save the file as CSV`,
      );
    }
    return lines;
  }

  end(lastPiece = ""): Line[] {
    const lines = this.add(`${lastPiece}\n\n`);
    if (this.open) throw this.unclosed(this.open);
    return lines;
  }

  private unclosed(line: Line): AppError {
    return new AppError(400, `${this.file}, line ${line.number}: a quote is never closed. Close or remove it`);
  }
}

/** A stream's lines, in small batches. */
export async function* linesOf(bytes: Bytes, file: string): AsyncGenerator<Line[]> {
  const splitter = new LineSplitter(file);
  for await (const piece of textPieces(bytes)) yield splitter.add(piece);
  yield splitter.end();
}

export function cellsOf(text: string, delimiter: string): string[] {
  if (!text.includes('"')) return text.split(delimiter).map((cell) => cell.trim());
  try {
    const [cells = []] = parse(text, { delimiter, relax_quotes: true, bom: true, ltrim: delimiter !== "\t" });
    return cells.map((cell) =>
      cell
        .trim()
        .replace(/^=?"(.*)"$/, "$1")
        .trim(),
    );
  } catch {
    throw new RowFault("its quotes do not pair up. Correct or remove the row");
  }
}
