import { AppError } from "../../platform/errors.ts";
import { CandleRows } from "./candle-rows.ts";
import { locate, quote, RowFault } from "./errors.ts";
import { type Intake, tidySum } from "./intake.ts";
import { isClock, isNumber, type Layout, type Role, simplify } from "./layout.ts";
import { type DecimalMark, markShownBy, readNumber, tryNumber } from "./numbers.ts";
import { DATE_ORDERS, type DateOrder, ordersFitting, readTime, type TimeStyle } from "./times.ts";

/** What a user can say about a table when the file itself does not. */
export interface TableOptions {
  decimal?: DecimalMark | undefined;
  dateOrder?: DateOrder | undefined;
  utcOffsetMinutes?: number | undefined;
  /** The columns' names in order, in place of the header. */
  columns?: string[] | undefined;
}

export interface RowLayout extends Layout {
  delimiter?: string;
  /** When set, times are milliseconds from this moment. */
  midnightMs?: number | undefined;
}

export interface Row {
  /** `line 7`. */
  place: string;
  cells: string[];
}

/** Over 13 days of minutes, which always include a day that cannot be a month. */
const MAX_SAMPLE_ROWS = 20_000;
const NUMBER_ROLES: Role[] = ["open", "high", "low", "close", "volume", "price", "size", "rate"];
/** A spreadsheet shows a long number as 1.76991E+12, and saves only what it shows. */
const SHORTENED_EPOCH = /^\d[.,]\d{1,5}e\+?(0?9|1\d)$/i;
const METATRADER_TIME = /^\d{4}\.\d\d\.\d\d \d\d:\d\d(:\d\d)?$/;
/** By Binance's is_buyer_maker. */
const SIDE_OF_TAKER = new Map([
  ["true", "sell"],
  ["false", "buy"],
]);

/** Reads the rows of one table into an intake, once they have shown how their numbers and dates are written. */
export class RowReader {
  private readonly intake: Intake;
  private readonly file: string;
  private readonly layout: RowLayout;
  private readonly options: TableOptions;
  /** Rows that wait until one of them shows the decimal mark and the order of day and month. */
  private readonly sample: Row[] = [];
  private decimal: DecimalMark | undefined;
  private orders: readonly DateOrder[] = DATE_ORDERS;
  private style: TimeStyle | undefined;
  private symbol: string | undefined;
  private readonly candleRows: CandleRows;

  constructor(intake: Intake, file: string, layout: RowLayout, options: TableOptions) {
    this.intake = intake;
    this.file = file;
    this.layout = layout;
    this.options = options;
    this.decimal = options.decimal;
    this.candleRows = new CandleRows(intake, file, layout);
  }

  read(row: Row): void {
    if (!this.style) {
      this.study(row);
      return;
    }
    try {
      this.take(row.cells, this.style);
    } catch (error) {
      throw locate(error, this.file, row.place);
    }
  }

  end(): void {
    if (!this.style) this.settle();
    if (this.layout.kind === "candles") this.candleRows.end();
  }

  private study(row: Row): void {
    this.sample.push(row);
    for (const cell of this.numberCells(row)) this.decimal ??= markShownBy(cell);
    const fitting = this.options.dateOrder ? undefined : ordersFitting(this.timeCell(row.cells));
    const left = this.orders.filter((order) => fitting?.includes(order) ?? true);
    if (left.length > 0) this.orders = left;
    const datesClear = fitting === undefined || this.orders.length === 1;
    if ((this.decimal && datesClear) || this.sample.length >= MAX_SAMPLE_ROWS) this.settle();
  }

  private settle(): void {
    const dateOrder = this.options.dateOrder ?? (this.orders.length === 1 ? this.orders[0] : undefined);
    this.style = {
      decimal: this.decimal ?? this.usualMark(),
      dateOrder,
      utcOffsetMinutes: this.options.utcOffsetMinutes,
    };
    if (this.sample[0]) this.warnOfUnits(this.sample[0].cells);
    for (const row of this.sample.splice(0)) this.read(row);
  }

  /** Some programs write times or sizes in a unit that their files do not state. */
  private warnOfUnits(cells: readonly string[]): void {
    const { intake, file } = this;
    if (this.options.utcOffsetMinutes === undefined && METATRADER_TIME.test(this.timeCell(cells))) {
      intake.warnings.push(
        `${file} has MetaTrader's times, which were read as UTC but are usually the broker's, and +03:00 in Bybit's ` +
          "files. If so, delete these days and import it again with --utc-offset",
      );
    }
    if (this.layout.kind === "trades" && this.cell(cells, "symbol")?.endsWith("-SWAP")) {
      intake.warnings.push(
        `${file} counts contracts, not coins, and so do its volumes. ` +
          "Import OKX's candlesticks instead, or keep LimitOrderVolumeCheck off",
      );
    }
  }

  /** Every number so far reads under both marks. Semicolons go with decimal commas; otherwise `1,234` is in doubt. */
  private usualMark(): DecimalMark {
    for (const row of this.sample) {
      const cell = this.numberCells(row).find((text) => text.includes(",") && isNumber(text));
      if (cell === undefined) continue;
      if (this.layout.delimiter === ";") return "comma";
      const readings = `${tryNumber(cell, "comma")} or ${tryNumber(cell, "point")}`;
      throw new AppError(
        400,
        `${this.file}, ${row.place}: ${quote(cell)} is ambiguous: it could be ${readings}. ` +
          "Say which with --decimal comma or --decimal point",
      );
    }
    return "point";
  }

  private numberCells({ cells }: Row): string[] {
    return NUMBER_ROLES.flatMap((role) => this.cell(cells, role)?.replace(/%$/, "") ?? []);
  }

  private cell(cells: readonly string[], role: Role): string | undefined {
    const index = this.layout.at[role];
    return index === undefined ? undefined : cells[index];
  }

  /** Joins a date and a time of day that stand in two columns. */
  private timeCell(cells: readonly string[]): string {
    const [date, time] = [this.cell(cells, "date"), this.cell(cells, "time")];
    if (date === undefined || time === undefined) return time ?? date ?? "";
    return isClock(time) || /^\d{8} \d{6}$/.test(`${date} ${time}`) ? `${date} ${time}` : time;
  }

  private timeOf(cells: readonly string[], style: TimeStyle): number {
    const text = this.timeCell(cells);
    if (SHORTENED_EPOCH.test(text)) {
      throw new RowFault(`the time ${quote(text)} has lost digits. Format that column as whole numbers and save again`);
    }
    const { midnightMs } = this.layout;
    return midnightMs === undefined ? readTime(text, style) : midnightMs + readNumber(text, style.decimal, "time");
  }

  private checkShape(cells: readonly string[]): void {
    const { width } = this.layout;
    if (cells.length < width || (cells.length > width && cells.slice(width).some((cell) => cell !== ""))) {
      throw new RowFault(`the row has ${cells.length} cells where the table has ${width}. Correct or remove it`);
    }
    const symbol = this.cell(cells, "symbol");
    this.symbol ||= symbol;
    if (symbol && this.symbol && symbol !== this.symbol && simplify(symbol) !== simplify(this.symbol)) {
      throw new RowFault(`${quote(symbol)} follows rows of ${quote(this.symbol)}. Import one pair at a time`);
    }
  }

  private take(cells: readonly string[], style: TimeStyle): void {
    this.checkShape(cells);
    const { kind } = this.layout;
    const timestamp = this.timeOf(cells, style);
    const number = (role: Role): number => readNumber(this.cell(cells, role) ?? "0", style.decimal, role);
    if (kind === "trades") {
      const side = (
        this.cell(cells, "side") ?? SIDE_OF_TAKER.get(this.cell(cells, "buyer_is_maker")?.toLowerCase() ?? "")
      )?.toLowerCase();
      this.intake.addTrade(
        timestamp,
        number("price"),
        number("size"),
        side === "buy" || side === "sell" ? side : undefined,
      );
    } else if (kind === "funding") {
      const percent = /^(.*)%$/.exec(this.cell(cells, "rate") ?? "")?.[1];
      const rate = percent === undefined ? number("rate") : tidySum(readNumber(percent, style.decimal, "rate") / 100);
      this.intake.addFunding(timestamp, rate);
    } else this.candleRows.add(timestamp, (role) => this.cell(cells, role), number);
  }
}
