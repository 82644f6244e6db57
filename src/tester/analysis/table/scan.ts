import { readSync } from "node:fs";

const [LINE_FEED, RETURN, COMMA] = [10, 13, 44];
export const QUOTE = 34;
/** Also the longest line. */
const CHUNK_BYTES = 1 << 20;

/** Where each line starts, and last where the final whole line ends. Blank lines count as the end of the line before. */
export function findLines(file: number, size: number): Float64Array {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let starts = new Float64Array(1024);
  let count = 1;
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const bytes = chunk.subarray(0, readSync(file, chunk, 0, Math.min(CHUNK_BYTES, size - position), position));
    for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) {
      if (count === starts.length) {
        const grown = new Float64Array(count * 2);
        grown.set(starts);
        starts = grown;
      }
      const next = position + at + 1;
      if (count > 1 && next - (starts[count - 1] ?? 0) <= 2) count--;
      starts[count++] = next;
    }
  }
  return starts.subarray(0, count);
}

export function readLine(file: number, from: number, to: number): string {
  const bytes = Buffer.allocUnsafe(Math.min(to - from, CHUNK_BYTES));
  return bytes.toString("utf8", 0, readSync(file, bytes, 0, bytes.length, from)).replace(/^\uFEFF|[\r\n]+$/g, "");
}

export interface CellReader {
  column: number;
  read(row: number, bytes: Buffer, from: number, to: number): void;
}

function cellEnd(bytes: Buffer, from: number, lineEnd: number): number {
  let at = from;
  if (bytes[at] === QUOTE) {
    for (let inside = false; at < lineEnd && (inside || bytes[at] !== COMMA); at++) {
      if (bytes[at] === QUOTE) inside = !inside;
    }
    return at;
  }
  while (at < lineEnd && bytes[at] !== COMMA) at++;
  return at;
}

/** Hands each reader its cell of every row. Row N is the bytes from `starts[N]` to `starts[N + 1]`. */
export function scanCells(file: number, starts: Float64Array, readers: readonly CellReader[]): void {
  const inOrder = readers.toSorted((a, b) => a.column - b.column);
  const bytes = Buffer.allocUnsafe(CHUNK_BYTES);
  let base = 0;
  let length = 0;
  for (let row = 0; row < starts.length - 1; row++) {
    const [start, next] = [starts[row] ?? 0, starts[row + 1] ?? 0];
    if (next > base + length) {
      base = start;
      length = readSync(file, bytes, 0, CHUNK_BYTES, base);
    }
    let lineEnd = Math.min(next - base, length) | 0;
    while (bytes[lineEnd - 1] === LINE_FEED || bytes[lineEnd - 1] === RETURN) lineEnd--;
    let from = (start - base) | 0;
    let to = cellEnd(bytes, from, lineEnd);
    let column = 0;
    for (const reader of inOrder) {
      for (; column < reader.column; column++) {
        from = Math.min(to + 1, lineEnd);
        to = cellEnd(bytes, from, lineEnd);
      }
      reader.read(row, bytes, from, to);
    }
  }
}
