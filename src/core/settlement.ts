/** The coins that a wallet can be kept in. A pair's prices, fees and PnL are in the coin that its name ends with. */
export const SETTLEMENT_COINS = ["USDT", "USDC"] as const;

export type SettlementCoin = (typeof SETTLEMENT_COINS)[number];

export const DEFAULT_SETTLEMENT_COIN: SettlementCoin = "USDT";
