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
  yield `${decoder?.end() ?? ""}\n\n`;
}

const leavesQuoteOpen = (text: string): boolean => text.includes('"') && text.split('"').length % 2 === 0;

/** A text's lines that hold anything, in small batches. A line break inside quotes stays within its line. */
export async function* linesOf(bytes: Bytes, file: string): AsyncGenerator<Line[]> {
  let rest = "";
  let number = 0;
  let open: Line | undefined;
  const unclosed = (line: Line): AppError =>
    new AppError(400, `${file}, line ${line.number}: a quote is never closed. Close or remove it`);

  for await (const piece of textPieces(bytes)) {
    // A carriage return at the very end may be half of a line break.
    const texts = (rest + piece).split(/\r*\n|\r(?!\r*$)/);
    rest = texts.pop()!;
    const batch: Line[] = [];
    for (const text of texts) {
      number++;
      const line = open ? { number: open.number, text: `${open.text} ${text}` } : { number, text };
      open = leavesQuoteOpen(line.text) ? line : undefined;
      if (open && number - open.number > MAX_LINES_IN_CELL) throw unclosed(open);
      if (!open && /[^\s,;|"\p{Cc}]/u.test(line.text)) batch.push(line);
    }
    if (rest.length > MAX_LINE_LENGTH) {
      throw new AppError(
        400,
        `${file}, line ${number + 1}: the line is far too long for a table. Save the file as CSV`,
      );
    }
    yield batch;
  }
  if (open) throw unclosed(open);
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
