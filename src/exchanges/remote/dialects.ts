import { binanceDialect } from "../adapters/binance/dialect.ts";
import { bingxDialect } from "../adapters/bingx/dialect.ts";
import { bitgetDialect } from "../adapters/bitget/dialect.ts";
import { bybitDialect } from "../adapters/bybit/dialect.ts";
import { okxDialect } from "../adapters/okx/dialect.ts";
import type { ExchangeId } from "../names.ts";
import type { Dialect } from "../wire/dialect.ts";

export const DIALECTS: Partial<Record<ExchangeId, Dialect>> = {
  bybit: bybitDialect,
  binance: binanceDialect,
  okx: okxDialect,
  bingx: bingxDialect,
  bitget: bitgetDialect,
};
