import { settlementCoinOf } from "../../core/settlement.ts";
import { AppError } from "../../platform/errors.ts";
import { minedPairs, type StrategySettings, symbolsOf } from "../../settings/index.ts";
import type { Grid } from "../../settings/mining/combinations.ts";
import { testerText } from "../messages.ts";

/** A wallet has one coin. `wallet` lists the indexes of the settings that share it. */
export function checkOneCoin(grid: Grid, settings: readonly StrategySettings[], wallet: readonly number[]): void {
  // Mining may move a lone pair from coin to coin, since each run has a wallet of its own.
  if (wallet.flatMap((index) => settings[index] ?? []).flatMap(symbolsOf).length < 2) return;
  const symbols = minedPairs(grid, settings, wallet).map(({ symbol }) => symbol);
  const [usdt, usdc] = ["USDT", "USDC"].map((coin) => symbols.find((symbol) => settlementCoinOf(symbol) === coin));
  if (!usdt || !usdc) return;
  throw new AppError(400, testerText.two_coins({ usdt, usdc }));
}
