import type { ExchangeId } from "../names.ts";
import type { Dialect } from "../wire/dialect.ts";
import { binanceDialect } from "./binance/dialect.ts";
import { bingxDialect } from "./bingx/dialect.ts";
import { bitgetDialect } from "./bitget/dialect.ts";
import { bybitDialect } from "./bybit/dialect.ts";
import { okxDialect } from "./okx/dialect.ts";

export const DIALECTS: Partial<Record<ExchangeId, Dialect>> = {
  bybit: bybitDialect,
  binance: binanceDialect,
  okx: okxDialect,
  bingx: bingxDialect,
  bitget: bitgetDialect,
};
