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
      `${NAME_THE_COLUMNS}: time, open, high, low, close and volume; time, price and size for trades; time and rate for funding; - for one to skip`,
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
  return /^(ticker|date|datetime)$/i.test(cells[0]!) && !cells.some(isNumber);
}

/** Reads the lines of delimited text: perhaps some titles, perhaps a header, then rows. */
export class TableReader {
  private readonly intake: Intake;
  private readonly file: string;
  private readonly options: TableOptions;
  private readonly named: Layout | undefined;
  private readonly titles: Line[] = [];
  private table: { layout: TableLayout; reader: RowReader } | undefined;

  constructor(intake: Intake, file: string, options: TableOptions) {
    this.intake = intake;
    this.file = file;
    this.options = options;
    this.named = options.columns && layoutOfOption(options.columns);
  }

  read(lines: readonly Line[]): void {
    for (const line of lines) {
      try {
        this.readLine(line);
      } catch (error) {
        throw locate(error, this.file, `line ${line.number}`);
      }
    }
  }

  end(): void {
    if (this.titles[0] && !this.table) throw notATable(this.file, this.titles[0]);
    this.table?.reader.end();
  }

  private readLine(line: Line): void {
    const { file, named, titles } = this;
    const text = line.text.replace(/^\uFEFF/, "");
    if (!this.table) {
      const layout = layoutStartingAt(text, file, named);
      if (layout) {
        refuseSkippedRows(titles, layout, file, named !== undefined);
        this.table = { layout, reader: new RowReader(this.intake, file, layout, this.options) };
      } else if (titles.push(line) > MAX_TITLE_LINES) throw notATable(file, titles[0]!);
    }
    if (!this.table || text === this.table.layout.header || text.startsWith("# ")) return;
    const cells = cellsOf(text, this.table.layout.delimiter);
    if (!continuesHeader(cells)) this.table.reader.read({ place: `line ${line.number}`, cells });
  }
}

export async function readTable(intake: Intake, file: string, bytes: Bytes, options: TableOptions): Promise<void> {
  const table = new TableReader(intake, file, options);
  for await (const lines of linesOf(bytes, file)) table.read(lines);
  table.end();
}
