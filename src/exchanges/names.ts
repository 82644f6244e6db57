import type { SettlementCoin } from "../core/settlement.ts";
import { AppError } from "../platform/errors.ts";

/** Every real exchange that burrow can read prices from, by its id in settings. */
export const EXCHANGE_NAMES = {
  bybit: "Bybit",
  binance: "Binance",
  "binance-spot": "Binance Spot",
  okx: "OKX",
  bingx: "BingX",
  bitget: "Bitget",
  kucoin: "KuCoin",
  gate: "Gate",
  mexc: "MEXC",
} as const;

export type ExchangeId = keyof typeof EXCHANGE_NAMES;

export const TRADED_EXCHANGES = ["bybit", "binance", "okx", "bingx", "bitget"] as const satisfies ExchangeId[];

export type TradedExchangeId = (typeof TRADED_EXCHANGES)[number];

export function isExchangeId(id: string): id is ExchangeId {
  return Object.hasOwn(EXCHANGE_NAMES, id);
}

export function isTraded(id: string): id is TradedExchangeId {
  return TRADED_EXCHANGES.some((traded) => traded === id);
}

export function toExchangeId(name: string): ExchangeId {
  const id = name.trim().toLowerCase();
  if (isExchangeId(id)) return id;
  throw new AppError(400, `Unknown exchange "${name}". Use one of: ${Object.keys(EXCHANGE_NAMES).join(", ")}`);
}

export function toTradedId(name: string): TradedExchangeId {
  const id = name.trim().toLowerCase();
  if (isTraded(id)) return id;
  throw new AppError(400, `burrow cannot trade on "${name}". Use one of: ${TRADED_EXCHANGES.join(", ")}`);
}

/** Why no account on the exchange can be kept in the coin, if so. OKX delisted its USDC perpetuals in December 2025. */
export function settlementRefusal(exchange: string, coin: SettlementCoin): string | undefined {
  if (exchange !== "okx" || coin === "USDT") return undefined;
  return `${EXCHANGE_NAMES[exchange]} has no ${coin} perpetuals. Set the account's settlement_coin to USDT`;
}
