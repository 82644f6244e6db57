import { createReadStream } from "node:fs";

export interface LineQuery {
  /** Lines to skip. */
  offset?: number;
  limit?: number;
  /** The last so many lines; it wins over `offset` and `limit`. */
  tailLines?: number;
  /** Only lines that hold this text, in any case. They are then the ones that are counted. */
  contains?: string;
  /** The first line is a header: always returned, never counted or filtered. */
  hasHeader?: boolean;
  /** The page ends early rather than pass this size, though it always has one line. */
  maxCharacters?: number;
  /** Rewrites each returned line, such as to pick columns. The header, when there is one, goes through it first. */
  transform?: (line: string) => string;
  signal?: AbortSignal;
}

export interface LinePage {
  header: string | undefined;
  lines: string[];
  /** Lines before the first one returned. */
  offset: number;
  total: number;
}

/** What fits in one reply to an agent. */
export const PAGE_CHARACTERS = 40_000;
/** The most that one reply holds in memory, whatever was asked for. */
export const MAX_PAGE_CHARACTERS = 16_000_000;
const MAX_LINE_LENGTH = 2_000_000;

/** A file's lines, a batch at a time, without line ends or a BOM. An enormous line is cut, so memory stays bounded. */
async function* readLineBatches(path: string, signal?: AbortSignal): AsyncGenerator<string[]> {
  let unfinished = "";
  let atStart = true;
  for await (const chunk of createReadStream(path, { encoding: "utf8", highWaterMark: 1 << 16, signal })) {
    const lines: string[] = (atStart ? chunk.replace(/^\uFEFF/, "") : chunk).split("\n");
    atStart = false;
    lines[0] = unfinished.length > MAX_LINE_LENGTH ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines.map(finishLine);
  }
  if (unfinished !== "") yield [finishLine(unfinished)];
}

function finishLine(line: string): string {
  if (line.length > MAX_LINE_LENGTH) return cutLine(line, MAX_LINE_LENGTH);
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}

function cutLine(line: string, maxLength: number): string {
  return line.length > maxLength ? `${line.slice(0, maxLength)}... [line cut at ${maxLength} characters]` : line;
}

/** One page of whole lines. The file is streamed, so its size costs time but no memory. */
export async function readLinePage(path: string, query: LineQuery = {}): Promise<LinePage> {
  const { tailLines, offset = 0, limit = Number.POSITIVE_INFINITY, transform = (line) => line } = query;
  const maxCharacters = Math.min(query.maxCharacters ?? MAX_PAGE_CHARACTERS, MAX_PAGE_CHARACTERS);
  const needle = query.contains?.toLowerCase();
  // A slice keeps its whole chunk alive, so a sparse filter copies what it keeps.
  const shape = (line: string): string => cutLine(transform(needle ? structuredClone(line) : line), maxCharacters);
  let header: string | undefined;
  let lines: string[] = [];
  let characters = 0;
  let total = 0;
  let isFull = false;

  for await (const batch of readLineBatches(path, query.signal)) {
    if (query.hasHeader && header === undefined && batch.length > 0) header = shape(batch.shift() ?? "");
    const matches = needle ? batch.filter((line) => line.toLowerCase().includes(needle)) : batch;
    if (tailLines !== undefined) {
      for (const line of matches.slice(Math.max(0, matches.length - tailLines)).map(shape)) {
        lines.push(line);
        characters += line.length + 1;
      }
      if (lines.length > 2 * tailLines || characters > 2 * maxCharacters) {
        lines = lastThatFit(lines, tailLines, maxCharacters);
        characters = lines.reduce((sum, line) => sum + line.length + 1, 0);
      }
    } else if (!isFull) {
      for (const match of matches.slice(Math.max(0, offset - total))) {
        const line = shape(match);
        characters += line.length + 1;
        isFull = lines.length >= limit || (lines.length > 0 && characters > maxCharacters);
        if (isFull) break;
        lines.push(line);
      }
    }
    total += matches.length;
  }

  if (tailLines === undefined) return { header, lines, offset: Math.min(offset, total), total };
  lines = lastThatFit(lines, tailLines, maxCharacters);
  return { header, lines, offset: total - lines.length, total };
}

/** The last lines within both bounds, and at least one. */
export function lastThatFit(lines: readonly string[], maxLines: number, maxCharacters: number): string[] {
  let characters = 0;
  const lastLeftOut = lines.findLastIndex((line, index) => {
    characters += line.length + 1;
    const kept = lines.length - index;
    return kept > maxLines || (kept > 1 && characters > maxCharacters);
  });
  return lines.slice(lastLeftOut + 1);
}

/** The page as text. A partial one ends by saying which lines it holds and how to get the next. */
export function formatLinePage({ header, lines, offset, total }: LinePage): string {
  const text = (header === undefined ? lines : [header, ...lines]).map((line) => `${line}\n`).join("");
  const end = offset + lines.length;
  if (lines.length === total) return text;
  if (lines.length === 0) return `${text}... [no lines after offset=${offset}; there are ${total}]`;
  return `${text}... [lines ${offset + 1}-${end} of ${total}${end < total ? `; continue with offset=${end}` : ""}]`;
}
