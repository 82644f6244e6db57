import { DAY_MS } from "../../core/time.ts";
import { AppError } from "../../platform/errors.ts";
import { parseDay } from "../days.ts";
import { locate, quote, RowFault } from "./errors.ts";
import { type Intake, tidySum } from "./intake.ts";
import { isClock, isNumber, type Layout, layoutOfHeader, layoutOfRow, type Role } from "./layout.ts";
import { type Bytes, cellsOf, type Line, linesOf } from "./lines.ts";
import { type DecimalMark, markShownBy, readNumber, tryNumber } from "./numbers.ts";
import { DATE_ORDERS, type DateOrder, looksLikeTime, ordersFitting, readTime, type TimeStyle } from "./times.ts";

/** What a user can say about a table when the file itself does not. */
export interface TableOptions extends Partial<TimeStyle> {
  /** The columns' names in order, in place of the header. */
  columns?: string[] | undefined;
}

const DELIMITERS = ["\t", ";", "|", ","];
const MAX_TITLE_LINES = 30;
/** Over 13 days of minutes, which always include a day that cannot be a month. */
const MAX_SAMPLE_ROWS = 20_000;
const NUMBER_ROLES: Role[] = ["open", "high", "low", "close", "volume", "price", "size", "rate"];
/** LEAN names a file after its day and counts milliseconds from that midnight. */
const LEAN_NAME = /(?:^|[/\\ ])(\d{4})(\d\d)(\d\d)_[^/\\]*$/;
const NAME_COLUMNS = "Give it the header time,open,high,low,close,volume, or name its columns in order with --columns";

interface Shape extends Layout {
  delimiter: string;
  header?: string;
}

interface Row {
  line: number;
  cells: string[];
}

/** Reads a table of candles, trades or funding rates, a line at a time, working out how it is written. */
class TableReader {
  private readonly intake: Intake;
  private readonly file: string;
  private readonly options: TableOptions;
  private readonly titles: Line[] = [];
  private shape: Shape | undefined;
  /** Rows that wait until one of them shows the decimal mark and the order of day and month. */
  private sample: Row[] = [];
  private decimal: DecimalMark | undefined;
  private orders: readonly DateOrder[] = DATE_ORDERS;
  private style: TimeStyle | undefined;
  private midnightMs: number | undefined;
  private symbol: string | undefined;

  constructor(intake: Intake, file: string, options: TableOptions) {
    this.intake = intake;
    this.file = file;
    this.options = options;
    this.decimal = options.decimal;
  }

  read(line: Line): void {
    try {
      if (!this.shape) this.shape = this.findShape(line);
      if (!this.shape || line.text.trim() === this.shape.header || line.text.startsWith("#")) return;
      const row = { line: line.number, cells: cellsOf(line.text, this.shape.delimiter) };
      if (this.style) this.take(row.cells, this.shape, this.style);
      else this.study(row, this.shape);
    } catch (error) {
      throw locate(error, this.file, `line ${line.number}`);
    }
  }

  end(): void {
    if (!this.shape)
      throw this.titles.length > 0 ? this.noTable() : new AppError(400, `${this.file} is empty. Leave it out`);
    if (!this.style) this.settle(this.shape);
    if (this.shape.kind === "candles" && this.shape.at.volume === undefined) {
      this.intake.warnings.push(
        `${this.file} has no volume column, so volumes are 0. Keep LimitOrderVolumeCheck off with it`,
      );
    }
  }

  private noTable(line = this.titles[0]!): AppError {
    const cause = `${quote(line.text)} is neither a known header nor a candle`;
    return new AppError(400, `${this.file}, line ${line.number}: ${cause}. ${NAME_COLUMNS}`);
  }

  /** Undefined while the lines are still titles above the table. */
  private findShape(line: Line): Shape | undefined {
    const named = this.options.columns && layoutOfHeader(this.options.columns);
    for (const delimiter of DELIMITERS.filter((candidate) => line.text.includes(candidate))) {
      const cells = cellsOf(line.text, delimiter);
      if (named) {
        const time = cells[named.at.date ?? named.at.time!] ?? "";
        if (cells.length >= named.width && looksLikeTime(time))
          return this.afterTitles({ ...named, width: cells.length, delimiter }, isNumber);
        continue;
      }
      const headed = layoutOfHeader(cells);
      if (headed) return { ...headed, delimiter, header: line.text.trim() };
      const bare = layoutOfRow(cells);
      if (!bare) continue;
      const [, year, month, day] = LEAN_NAME.exec(this.file) ?? [];
      const leanDay = parseDay(`${year}-${month}-${day}`);
      if (leanDay !== undefined && Number(cells[0]) < DAY_MS) this.midnightMs = leanDay * DAY_MS;
      return this.afterTitles({ ...bare, delimiter }, (cell) => cell !== "");
    }
    this.titles.push(line);
    if (this.titles.length > MAX_TITLE_LINES) throw this.noTable();
    return undefined;
  }

  /** A line above that has several such cells is no title: it is an unknown header or a broken first row. */
  private afterTitles(shape: Shape, counts: (cell: string) => boolean): Shape {
    const wide = this.titles.find(
      ({ text }) => !text.startsWith("#") && text.split(shape.delimiter).filter(counts).length >= 4,
    );
    if (wide) throw this.noTable(wide);
    return shape;
  }

  private study(row: Row, shape: Shape): void {
    this.sample.push(row);
    for (const cell of numberCells(row, shape)) this.decimal ??= markShownBy(cell);
    const fitting = this.options.dateOrder ? undefined : ordersFitting(timeCell(row.cells, shape));
    const left = this.orders.filter((order) => fitting?.includes(order) ?? true);
    if (left.length > 0) this.orders = left;
    const datesClear = fitting === undefined || this.orders.length === 1 || left.length === 0;
    if ((this.decimal && datesClear) || this.sample.length >= MAX_SAMPLE_ROWS) this.settle(shape);
  }

  private settle(shape: Shape): void {
    const dateOrder = this.options.dateOrder ?? (this.orders.length === 1 ? this.orders[0] : undefined);
    const decimal = this.decimal ?? this.usualMark(shape);
    this.style = { decimal, dateOrder, utcOffsetMinutes: this.options.utcOffsetMinutes };
    for (const { line, cells } of this.sample.splice(0)) {
      try {
        this.take(cells, shape, this.style);
      } catch (error) {
        throw locate(error, this.file, `line ${line}`);
      }
    }
  }

  /** Every number so far reads under both marks. Only `1,234` in a file that semicolons do not divide is in doubt. */
  private usualMark(shape: Shape): DecimalMark {
    for (const row of this.sample) {
      const cell = numberCells(row, shape).find((text) => text.includes(",") && isNumber(text));
      if (cell === undefined) continue;
      if (shape.delimiter === ";") return "comma";
      const readings = `${tryNumber(cell, "comma")} or ${tryNumber(cell, "point")}`;
      throw new AppError(
        400,
        `${this.file}, line ${row.line}: ${quote(cell)} is ambiguous: it could be ${readings}. ` +
          "Say which with --decimal comma or --decimal point",
      );
    }
    return "point";
  }

  private take(cells: string[], shape: Shape, style: TimeStyle): void {
    const { at, kind, width } = shape;
    if (cells.length < width || (cells.length > width && cells.slice(width).some((cell) => cell !== ""))) {
      throw new RowFault(`the row has ${cells.length} cells where the table has ${width}. Correct or remove it`);
    }
    const symbol = at.symbol === undefined ? undefined : cells[at.symbol]?.toUpperCase();
    this.symbol ||= symbol;
    if (symbol && symbol !== this.symbol) {
      throw new RowFault(`${quote(symbol)} follows rows of ${quote(this.symbol ?? "")}. Import one pair at a time`);
    }

    const text = timeCell(cells, shape);
    // A spreadsheet shows a long number as 1.76991E+12, and saves only what it shows.
    if (/^\d[.,]\d{1,5}e\+?\d+$/i.test(text) && !/e\+?0?4$/i.test(text)) {
      throw new RowFault(
        `the time ${quote(text)} has lost digits. Format that column as a whole number and save again`,
      );
    }
    const timestamp =
      this.midnightMs === undefined ? readTime(text, style) : this.midnightMs + readNumber(text, "point", "time");
    const number = (role: Role): number =>
      at[role] === undefined ? 0 : readNumber(cells[at[role]]!, style.decimal, role);
    if (kind === "funding") {
      const rate = cells[at.rate!]!;
      const percent = rate.endsWith("%") ? readNumber(rate.slice(0, -1), style.decimal, "rate") : undefined;
      this.intake.addFunding(timestamp, percent === undefined ? number("rate") : tidySum(percent / 100));
    } else if (kind === "trades") {
      const side = cells[at.side ?? -1]?.toLowerCase();
      this.intake.addTrade(
        timestamp,
        number("price"),
        number("size"),
        side === "buy" || side === "sell" ? side : undefined,
      );
    } else {
      const optional = (role: Role): number => (cells[at[role] ?? -1] ? number(role) : 0);
      const [volume, buy_volume] = [number("volume"), optional("buy_volume")];
      const sellsAreTheRest = at.sell_volume === undefined && at.buy_volume !== undefined;
      this.intake.addCandle({
        timestamp,
        open: number("open"),
        high: number("high"),
        low: number("low"),
        close: number("close"),
        volume,
        buy_volume,
        sell_volume: sellsAreTheRest ? Number((volume - buy_volume).toFixed(8)) : optional("sell_volume"),
        trades: optional("trades"),
      });
    }
  }
}

function numberCells({ cells }: Row, { at }: Layout): string[] {
  return NUMBER_ROLES.flatMap((role) => cells[at[role] ?? -1]?.replace(/%$/, "") ?? []);
}

/** Joins a date and a time of day that stand in two columns. */
function timeCell(cells: readonly string[], { at }: Layout): string {
  const time = cells[at.time ?? at.date!] ?? "";
  return at.date !== undefined && isClock(time) ? `${cells[at.date]} ${time}` : time;
}

export async function readTable(intake: Intake, file: string, bytes: Bytes, options: TableOptions): Promise<void> {
  if (options.columns && !layoutOfHeader(options.columns)) {
    throw new AppError(400, "--columns must name at least time,open,high,low,close. Write - for a column to skip");
  }
  const reader = new TableReader(intake, file, options);
  for await (const lines of linesOf(bytes, file)) for (const line of lines) reader.read(line);
  reader.end();
}
