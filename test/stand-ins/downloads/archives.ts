import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { DAY, MINUTE, type StandInCandle, standInCandles, standInFunding } from "./candles.ts";

const BINANCE =
  /^\/data\/(futures\/um|spot)\/(?:daily|monthly)\/(klines|fundingRate)\/(\w+)\/(?:1m\/)?(\3-\w+-([\d-]+))\.zip(\.CHECKSUM)?$/;
const BYBIT = /^\/trading\/(\w+)\/\1(\d{4}-\d\d-\d\d)\.csv\.gz$/;
const KLINE_HEADER =
  "open_time,open,high,low,close,volume,close_time,quote_volume,count,taker_buy_volume,taker_buy_quote_volume,ignore";
const TRADE_HEADER =
  "timestamp,symbol,side,size,price,tickDirection,trdMatchID,grossValue,homeNotional,foreignNotional";

export interface ArchiveContent {
  symbols: string[];
  /** A file exists when its day or month overlaps these times, and has ended by the second. */
  from: number;
  until: number;
  /** Changes a file's text before it is packed and summed. */
  edit?: (text: string, name: string) => string;
}

function periodOf(date: string): [number, number] {
  const start = new Date(date);
  const end = date.length === 7 ? Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1) : start.getTime() + DAY;
  return [start.getTime(), end];
}

function klines(candles: StandInCandle[], spot: boolean): string[] {
  const rows = candles.map(({ time, open, high, low, close, volume }) => {
    const unit = spot && time >= Date.UTC(2025, 0, 1) ? 1000 : 1;
    return [
      time * unit,
      open,
      high,
      low,
      close,
      volume,
      (time + MINUTE) * unit - 1,
      volume * close,
      4,
      volume / 4,
      0,
      0,
    ].join();
  });
  return spot ? rows : [KLINE_HEADER, ...rows];
}

/** Four trades make each candle; the last two share a time. Only the first is a buy. */
function trades(candles: StandInCandle[], symbol: string): string[] {
  const rows = candles.flatMap(({ time, open, high, low, close, volume }) =>
    [open, high, low, close].map((price, index) => {
      const seconds = (time / 1000 + [0, 20.5, 59.9999, 59.9999][index]).toFixed(4);
      return [
        seconds,
        symbol,
        index === 0 ? "Buy" : "Sell",
        volume / 4,
        price,
        "PlusTick",
        "id",
        "4.5e+08",
        1,
        1,
      ].join();
    }),
  );
  return [TRADE_HEADER, ...rows];
}

/** The file at a path of Binance's or Bybit's archive, or undefined for a 404. */
export function archiveFile(path: string, content: ArchiveContent): Buffer | undefined {
  const [binance, bybit] = [BINANCE.exec(path), BYBIT.exec(path)];
  const [symbol, date] = binance ? [binance[3], binance[5]] : (bybit?.slice(1) ?? []);
  if (!content.symbols.includes(symbol)) return undefined;
  const [start, end] = periodOf(date);
  if (end <= content.from || end > content.until) return undefined;
  const from = Math.max(start, content.from);
  const text = (rows: string[]) => Buffer.from((content.edit ?? String)(`${rows.join("\n")}\n`, path));
  if (!binance) return gzipSync(text(trades(standInCandles(from, end - 1), symbol)), { level: 1 });

  const [, market, kind, , name, , checksum] = binance;
  const rows =
    kind === "klines"
      ? klines(standInCandles(from, end - 1), market === "spot")
      : [
          "calc_time,funding_interval_hours,last_funding_rate",
          ...standInFunding(from, end - 1).map(({ time, rate }) => `${time + 7},8,${rate.toFixed(8)}`),
        ];
  const zip = zipSync({ [`${name}.csv`]: text(rows) }, { level: 1, mtime: end });
  return Buffer.from(checksum ? `${createHash("sha256").update(zip).digest("hex")}  ${name}.zip\n` : zip);
}
