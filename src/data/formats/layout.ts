import { AppError } from "../../platform/errors.ts";
import { quote, RowFault } from "./errors.ts";
import { DECIMAL_MARKS, tryNumber } from "./numbers.ts";
import { looksLikeTime } from "./times.ts";

/** The names that each column goes by, the best first, in lower case and without spaces, signs or accents. */
const NAMES = {
  time: "opentime timestamp unix unixtime unixtimestamp epoch datetime starttime start opendate timeopen time t ts calctime fundingtime transacttime createdtime fundingratetimestamp settletime timeutc utc gmttime datahora hora zeit время",
  date: "date day data datum fecha дата",
  open: "open o openprice priceopen opening abertura apertura eroffnung открытие",
  high: "high h highprice pricehigh max maxima maximo hoch максимум",
  low: "low l lowprice pricelow min minima minimo tief минимум",
  close: "close c closeprice priceclose closing last fechamento cierre schluss закрытие",
  volume: "volume basevolume volumebase baseassetvolume volccy vol v volumen объем",
  buy_volume: "buyvolume takerbuyvolume takerbuybasevolume takerbuybaseassetvolume",
  sell_volume: "sellvolume",
  trades: "trades count numberoftrades tradecount",
  price: "price",
  size: "size qty quantity amount",
  side: "side",
  rate: "rate fundingrate lastfundingrate",
  /** OKX's. On spot its vol_ccy is the turnover too, and vol the coins; on futures vol counts contracts. */
  okx_volume: "vol",
  okx_turnover: "volquote",
  buyer_is_maker: "isbuyermaker",
  symbol: "symbol ticker pair instrumentname",
};
export type Role = keyof typeof NAMES;
const ROLES = Object.keys(NAMES) as Role[];
const NEEDS = { candles: ["open", "high", "low", "close"], trades: ["price", "size"], funding: ["rate"] } as const;
const BARE_CANDLE = ["time", "open", "high", "low", "close", "volume"];
const BINANCE_KLINE = [...BARE_CANDLE, "", "", "trades", "buy_volume", "", ""];
const FREQTRADE_TRADE = ["time", "", "", "side", "price", "size", ""];
const BINANCE_SPOT_TRADES = [
  ["", "price", "size", "", "time", "is_buyer_maker", ""],
  ["", "price", "size", "", "", "time", "is_buyer_maker", ""],
];

/** What a table holds, and the place of each column that matters. */
export interface Layout {
  kind: keyof typeof NEEDS;
  at: Partial<Record<Role, number>>;
  /** The cells that every row has. */
  width: number;
  /** Nothing in the file names its columns, so their order is assumed or was given by the user. */
  unnamed?: boolean;
}

/** A name without its case, spaces, signs, accents and brackets. */
export function simplify(name: string): string {
  return name
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\(.*\)|\[.*\]/, "")
    .replace(/[^\p{L}\d]/gu, "");
}

const widthOf = (cells: readonly string[]): number => cells.findLastIndex((cell) => cell !== "") + 1;

/** The layout that a header stands for, or undefined when it lacks what any kind of table needs. */
export function layoutOfHeader(header: readonly string[]): Layout | undefined {
  // A volume that is counted in the quote currency is turnover, and no use here.
  const names = header.map((name) => (/vol.*(usd|quote)/i.test(name) && name !== "vol_quote" ? "" : simplify(name)));
  const at: Layout["at"] = {};
  for (const role of ROLES) {
    const name = NAMES[role].split(" ").find((known) => names.includes(known));
    if (name !== undefined) at[role] = names.indexOf(name);
  }
  const namedVolume = names.findIndex((name) => /^volume/.test(name) && !/^volume(ma|to)$/.test(name));
  if (namedVolume >= 0) at.volume ??= namedVolume;
  // Bybit's spot trades call their size a volume. Beside a price alone, it may be a whole day's.
  if (at.side !== undefined && at.volume !== undefined) at.size ??= at.volume;

  const kinds = Object.keys(NEEDS) as Layout["kind"][];
  const kind = kinds.find((candidate) => NEEDS[candidate].every((role) => at[role] !== undefined));
  // pandas writes its index first, without a name, and yfinance under the name of the header's row.
  if (kind === "candles" && at.date === undefined && /^(price|unnamed0|index|)$/.test(simplify(header[0]!)))
    at.time ??= 0;
  if (!kind || (at.time ?? at.date) === undefined) return undefined;
  const twice = Object.values(at).find((index) => names[index] !== "" && names.lastIndexOf(names[index]!) !== index);
  if (twice !== undefined) {
    throw new RowFault(`two columns are named ${quote(header[twice]!)}. Keep the columns of one pair, each name once`);
  }
  return { kind, at, width: widthOf(header) };
}

export function isNumber(cell: string): boolean {
  return DECIMAL_MARKS.some((mark) => tryNumber(cell, mark) !== undefined);
}

export const isClock = (cell: string): boolean => /^\d{1,2}:\d\d/.test(cell);

/** Its seventh cell is the closing time, in milliseconds or microseconds. */
const isBinanceKline = (cells: readonly string[]): boolean =>
  cells.length >= BINANCE_KLINE.length && /^\d{13}(\d{3})?$/.test(cells[6]!);

/** The columns of trades that come without a header, told by the words in a row. */
function tradeColumnsOf(cells: readonly string[]): string[] | undefined {
  if (cells.length === FREQTRADE_TRADE.length && /^(buy|sell)$/.test(cells[3]!)) return FREQTRADE_TRADE;
  if (!cells.slice(-2).every((cell) => /^(true|false)$/i.test(cell))) return undefined;
  return BINANCE_SPOT_TRADES.find(({ length }) => length === cells.length);
}

/** The layout of a table without a header, from its first row: a time, four prices and perhaps a volume. */
export function layoutOfRow(cells: readonly string[]): Layout | undefined {
  const width = widthOf(cells);
  const trade = tradeColumnsOf(cells);
  if (trade) return { ...layoutOfHeader(trade)!, width };
  const hasClock = isClock(cells[1] ?? "");
  const prices = cells.slice(hasClock ? 2 : 1, hasClock ? 6 : 5);
  if (prices.length < 4 || !prices.every(isNumber) || !looksLikeTime(cells[0]!)) return undefined;
  const names = hasClock ? ["date", ...BARE_CANDLE] : isBinanceKline(cells) ? BINANCE_KLINE : BARE_CANDLE;
  return { ...layoutOfHeader(names.slice(0, width))!, width, unnamed: names !== BINANCE_KLINE };
}

/** The layout that the user gave with `--columns`. */
export function layoutOfOption(columns: readonly string[]): Layout {
  const layout = layoutOfHeader(columns.map((name) => (simplify(name) === "" ? "skipped" : name)));
  if (layout) return { ...layout, unnamed: true };
  throw new AppError(
    400,
    "--columns must name time,open,high,low,close for candles, time,price,size for trades or time,rate for funding. " +
      "Write - for a column to skip",
  );
}

/** Refuses `--columns` that put a price elsewhere than the file's own header does. */
export function refuseContradiction(header: readonly string[], given: Layout): void {
  for (const role of NEEDS.candles) {
    const named = header[given.at[role] ?? -1] ?? "";
    const other = NEEDS.candles.find((one) => one !== role && NAMES[one].split(" ").includes(simplify(named)));
    // A single letter may just as well number the columns.
    if (other && named.length > 1) {
      throw new RowFault(
        `the file calls a column ${quote(named)} that --columns calls ${role}. Name them in the file's order`,
      );
    }
  }
}

export const NAME_THE_COLUMNS = "Name the columns with --columns, in the order that this file has them";
