import { z } from "zod";
import type { Hint } from "../../core/fields.ts";
import { guarded, off } from "./common.ts";

const CANDLES: Hint = [
  "Close after candles of one colour",
  "Fechar após candles de uma cor",
  "Закрытие после свечей одного цвета",
];
const CROSSING: Hint = [
  "Close when two averages cross",
  "Fechar no cruzamento de duas médias",
  "Закрытие при пересечении двух средних",
];
const HI_DEEP: Hint = ["Close on a HiDeep signal", "Fechar no sinal do HiDeep", "Закрытие по сигналу HiDeep"];

const number = (fallback: number): z.ZodDefault<z.ZodNumber> => z.number().default(fallback);
const word = (fallback: string): z.ZodDefault<z.ZodString> => z.string().default(fallback);

function crossing<Schema extends z.ZodType>(schema: Schema): Schema {
  return guarded(schema, CROSSING, ["ma_crossing"]);
}

/** hamster-bot's exits whose exact rules are not public. */
export const guardedOptionFields = {
  use_close_candle_long: guarded(off, CANDLES, ["basic.use_long"]),
  close_candle_count_long: guarded(number(1), CANDLES, ["basic.use_long", "use_close_candle_long"]),
  close_candle_color_long: guarded(word("green"), CANDLES, ["basic.use_long", "use_close_candle_long"]),
  use_close_candle_short: guarded(off, CANDLES, ["basic.use_short"]),
  close_candle_count_short: guarded(number(1), CANDLES, ["basic.use_short", "use_close_candle_short"]),
  close_candle_color_short: guarded(word("red"), CANDLES, ["basic.use_short", "use_close_candle_short"]),
  ma_crossing: guarded(off, CROSSING),
  ma_crossing_by_crosing: crossing(off),
  ma_crossing_fast_len: crossing(number(5)),
  ma_crossing_fast_type: crossing(word("SMA")),
  ma_crossing_fast_source: crossing(word("close")),
  ma_crossing_slow_len: crossing(number(10)),
  ma_crossing_slow_type: crossing(word("SMA")),
  ma_crossing_slow_source: crossing(word("close")),
  ma_crossing_min_profit: crossing(number(1)),
  ma_crossing_stop_loss: crossing(number(1)),
  ma_crossing_skip: crossing(number(0)),
  hd_close: guarded(off, HI_DEEP),
  hd_close_min_profit: guarded(number(0.5), HI_DEEP, ["hd_close"]),
  like_tv: guarded(off, ["Behave like TradingView", "Comportar-se como o TradingView", "Поведение как в TradingView"]),
};
