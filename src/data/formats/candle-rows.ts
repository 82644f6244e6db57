import { MINUTE_MS } from "../../core/time.ts";
import { AppError } from "../../platform/errors.ts";
import { looksSwapped } from "../anomalies.ts";
import { type Candle, candleFault } from "../candles.ts";
import { RowFault } from "./errors.ts";
import type { Intake } from "./intake.ts";
import { type Layout, NAME_THE_COLUMNS, type Role } from "./layout.ts";

const PRICES = ["open", "high", "low", "close"] as const;
const NOTHING = /^(|nan|null|none)$/i;
const ROWS_TO_CHECK_THE_ORDER = 2000;
const FEWEST_ROWS_OF_AVERAGES = 5;
/** Binance's own klines have this many cells. */
const KLINE_WIDTH = 12;

/** Takes the rows of one table of candles, with the habits of the programs that write them. */
export class CandleRows {
  private readonly intake: Intake;
  private readonly file: string;
  private readonly layout: Layout;
  /** Decided by the first row that holds anything but zeros. */
  private holds: "candles" | "funding" | undefined;
  private readonly leadingZeros: Candle[] = [];
  private readonly sample: Candle[] = [];
  private withoutPrices = 0;

  constructor(intake: Intake, file: string, layout: Layout) {
    this.intake = intake;
    this.file = file;
    this.layout = layout;
    if (/funding_rate[^/\\]*$/i.test(file)) this.holds = "funding";
  }

  add(timestamp: number, cell: (role: Role) => string | undefined, number: (role: Role) => number): void {
    const isEmpty = (role: Role): boolean => NOTHING.test(cell(role) ?? "");
    // pandas and data vendors write a minute without trades as a row without prices.
    if (PRICES.every(isEmpty) && (isEmpty("volume") || number("volume") === 0)) {
      this.withoutPrices++;
      return;
    }
    const { at } = this.layout;
    const optional = (role: Role): number => (cell(role) ? number(role) : 0);
    const [open, high, low, close] = [number("open"), number("high"), number("low"), number("close")];
    const isOkxSpot = cell("okx_turnover") !== undefined && cell("okx_turnover") === cell("volume");
    const [volume, buy_volume] = [number(isOkxSpot ? "okx_volume" : "volume"), optional("buy_volume")];
    const sellsAreTheRest = at.sell_volume === undefined && at.buy_volume !== undefined;
    const sell_volume = sellsAreTheRest ? Number((volume - buy_volume).toFixed(8)) : optional("sell_volume");
    const candle = { timestamp, open, high, low, close, volume, buy_volume, sell_volume, trades: optional("trades") };

    // freqtrade keeps funding in the shape of candles: the rate stands as the open, and the rest is 0.
    const onlyOpen = high === 0 && low === 0 && close === 0 && volume === 0;
    if (!this.holds && onlyOpen && open === 0) this.leadingZeros.push(candle);
    else {
      this.holds ??= onlyOpen ? "funding" : "candles";
      for (const row of [...this.leadingZeros.splice(0), candle]) this.take(row);
    }
  }

  end(): void {
    const { intake, file, layout, sample } = this;
    const leftOut = this.withoutPrices + this.leadingZeros.length;
    if (leftOut > 0)
      intake.warnings.push(`${file}: left out ${leftOut} rows without prices, as minutes without a trade`);
    if (this.holds === "funding") return;
    if (layout.at.volume === undefined) {
      intake.warnings.push(`${file} has no volume column, so its volumes are 0. Keep LimitOrderVolumeCheck off`);
    }
    sample.sort((a, b) => a.timestamp - b.timestamp);
    if (looksSwapped({ open: sample.map(({ open }) => open), close: sample.map(({ close }) => close) })) {
      throw new AppError(
        400,
        `${file}: each close follows the open before it, so those two columns are swapped. ${NAME_THE_COLUMNS}`,
      );
    }
    const moving = sample.filter(({ high, low }) => high > low);
    if (
      moving.length >= FEWEST_ROWS_OF_AVERAGES &&
      moving.every(({ high, low, volume }) => volume >= low && volume <= high)
    ) {
      throw new AppError(
        400,
        `${file}: the column read as volume holds prices, such as an average or an adjusted close. ${NAME_THE_COLUMNS}`,
      );
    }
  }

  private take(candle: Candle): void {
    if (this.holds === "funding") {
      this.intake.addFunding(candle.timestamp, candle.open);
      return;
    }
    const { unnamed, width, at } = this.layout;
    // For some weeks of 2017 and 2018, Binance's candles begin some seconds past the minute.
    const isLateKline = width === KLINE_WIDTH && at.buy_volume !== undefined && candle.timestamp % MINUTE_MS !== 0;
    try {
      this.intake.addCandle(candle, isLateKline || undefined);
    } catch (error) {
      if (!(unnamed && error instanceof RowFault && candleFault(candle))) throw error;
      throw new RowFault(`${error.message}. Are the prices in another order? ${NAME_THE_COLUMNS}`);
    }
    if (unnamed && this.sample.length < ROWS_TO_CHECK_THE_ORDER) this.sample.push(candle);
  }
}
