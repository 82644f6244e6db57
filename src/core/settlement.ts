/** The coins that a wallet can be kept in. A pair's prices, fees and PnL are in the coin that its name ends with. */
export const SETTLEMENT_COINS = ["USDT", "USDC"] as const;

export type SettlementCoin = (typeof SETTLEMENT_COINS)[number];

export const DEFAULT_SETTLEMENT_COIN: SettlementCoin = "USDT";

/** Undefined for a name that tells no such coin, as imported candles may have. Also reads the exchanges' own spellings. */
export function settlementCoinOf(symbol: string): SettlementCoin | undefined {
  if (symbol.endsWith("PERP")) return "USDC";
  return SETTLEMENT_COINS.find((coin) => symbol.replace(/-SWAP$/, "").endsWith(coin));
}

/** Why an account that is kept in `coin` cannot trade the pair, if the pair settles in another. */
export function settlementMismatch(symbol: string, coin: SettlementCoin): string | undefined {
  const own = settlementCoinOf(symbol);
  if (own === undefined || own === coin) return undefined;
  return `${symbol} settles in ${own}, and the account in ${coin}. Choose a ${coin} pair, or an account whose settlement_coin is ${own}`;
}

/** The coin of a wallet that trades these pairs. */
export function walletCoinOf(...symbols: string[]): SettlementCoin {
  return symbols.map(settlementCoinOf).find((coin) => coin !== undefined) ?? DEFAULT_SETTLEMENT_COIN;
}
