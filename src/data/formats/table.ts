import { DAY_MS } from "../../core/time.ts";
import { AppError } from "../../platform/errors.ts";
import { parseDay } from "../days.ts";
import { locate, quote } from "./errors.ts";
import type { Intake } from "./intake.ts";
import {
  isNumber,
  type Layout,
  layoutOfHeader,
  layoutOfOption,
  layoutOfRow,
  NAME_THE_COLUMNS,
  refuseContradiction,
} from "./layout.ts";
import { type Bytes, cellsOf, type Line, linesOf } from "./lines.ts";
import { type RowLayout, RowReader, type TableOptions } from "./rows.ts";
import { looksLikeTime } from "./times.ts";

const DELIMITERS = ["\t", ";", "|", ","];
const MAX_TITLE_LINES = 30;
/** A line above the table with this many cells is no title. */
const CELLS_OF_A_ROW = 4;
/** LEAN names a file after its day and counts milliseconds from that midnight. */
const LEAN_NAME = /(?:^|[/\\ ])(\d{4})(\d\d)(\d\d)_[^/\\]*$/;

interface TableLayout extends RowLayout {
  delimiter: string;
  /** The header's line, which joined files repeat. Undefined when the table has none that we read. */
  header?: string;
}

function notATable(file: string, line: Line): AppError {
  return new AppError(
    400,
    `${file}, line ${line.number}: ${quote(line.text)} is neither a known header nor a candle. ` +
      `${NAME_THE_COLUMNS}: time, open, high, low, close and volume; time, price and size for trades; - for one to skip`,
  );
}

function leanMidnight(file: string, firstTime: string): number | undefined {
  const [, year, month, date] = LEAN_NAME.exec(file) ?? [];
  const day = parseDay(`${year}-${month}-${date}`);
  return day !== undefined && /^(0|\d{1,4}0000)$/.test(firstTime) ? day * DAY_MS : undefined;
}

/** The layout of a table that starts on this line, with its header or with its first row. */
function layoutStartingAt(text: string, file: string, named: Layout | undefined): TableLayout | undefined {
  for (const delimiter of DELIMITERS.filter((candidate) => text.includes(candidate))) {
    const cells = cellsOf(text, delimiter);
    if (named) {
      const isRow = cells.length >= named.width && looksLikeTime(cells[named.at.date ?? named.at.time!]!);
      if (isRow) return { ...named, width: cells.length, delimiter };
      refuseContradiction(cells, named);
      continue;
    }
    const headed = layoutOfHeader(cells);
    if (headed) return { ...headed, delimiter, header: text };
    const bare = layoutOfRow(cells);
    if (bare) return { ...bare, delimiter, midnightMs: leanMidnight(file, cells[0]!) };
  }
  return undefined;
}

/** Skipping an unknown header would guess the columns' order, and skipping a broken first row would hide it. */
function refuseSkippedRows(titles: readonly Line[], layout: TableLayout, file: string, named: boolean): void {
  if (layout.header !== undefined) return;
  const counts = (cell: string): boolean => (named ? isNumber(cell) : cell.trim() !== "");
  const wide = titles.find(({ text }) => text.split(layout.delimiter).filter(counts).length >= CELLS_OF_A_ROW);
  if (wide) throw notATable(file, wide);
}

/** pandas writes a row for each level of the columns, and one for the index's name: yfinance's files have three. */
function continuesHeader(cells: readonly string[]): boolean {
  if (!/^(ticker|date|datetime)$/i.test(cells[0]!)) return false;
  return cells.slice(1).every((cell) => cell === cells[1]);
}

/** Reads delimited text: perhaps some titles, perhaps a header, then rows. */
export async function readTable(intake: Intake, file: string, bytes: Bytes, options: TableOptions): Promise<void> {
  const named = options.columns && layoutOfOption(options.columns);
  const titles: Line[] = [];
  let table: { layout: TableLayout; reader: RowReader } | undefined;

  const read = (line: Line): void => {
    const text = line.text.replace(/^\uFEFF/, "");
    if (!table) {
      const layout = layoutStartingAt(text, file, named);
      if (layout) {
        refuseSkippedRows(titles, layout, file, named !== undefined);
        table = { layout, reader: new RowReader(intake, file, layout, options) };
      } else if (titles.push(line) > MAX_TITLE_LINES) throw notATable(file, titles[0]!);
    }
    if (!table || text === table.layout.header || text.startsWith("# ")) return;
    const cells = cellsOf(text, table.layout.delimiter);
    if (!continuesHeader(cells)) table.reader.read({ place: `line ${line.number}`, cells });
  };

  for await (const lines of linesOf(bytes, file)) {
    for (const line of lines) {
      try {
        read(line);
      } catch (error) {
        throw locate(error, file, `line ${line.number}`);
      }
    }
  }
  if (titles[0] && !table) throw notATable(file, titles[0]);
  table?.reader.end();
}
