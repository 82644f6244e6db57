import type { Fleet } from "../live/fleet.ts";
import type { Holding } from "../live/views.ts";
import type { Stakes } from "../platform/preview.ts";
import { type StrategySettings, sameName } from "../settings/index.ts";

/** The coins of each position, by pair and side. */
export function positionStakes(holdings: readonly Holding[]): Stakes {
  return Object.fromEntries(
    holdings.flatMap(({ symbol, position }) => (position ? [[`${symbol} ${position.Side}`, position.Size]] : [])),
  );
}

/** The balance that a strategy's percentages are of; undefined until its account has been read. */
export function sizingBase(fleet: Fleet, { basic, exchange }: StrategySettings): number | undefined {
  if (basic.use_fix) return basic.my_fix_balance;
  const balance = fleet.balances().find(({ account }) => sameName(account, exchange.account));
  const funds = (exchange.use_upnl ? balance?.margin : balance?.wallet) ?? undefined;
  return funds !== undefined && basic.max_balance > 0 ? Math.min(funds, basic.max_balance) : funds;
}

/** A balance drifts with every fee and price, so it counts in steps of a quarter: a deposit shows, a drift seldom does. */
export function tradingStake(fleet: Fleet, strategy: StrategySettings, symbol: string): [string, number] {
  const steps = Math.ceil(Math.log(Math.max(1, sizingBase(fleet, strategy) ?? 0)) / Math.log(1.25));
  return [`${strategy.name} trades ${symbol}`, steps];
}
