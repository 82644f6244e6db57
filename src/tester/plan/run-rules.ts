import type { TesterConfig } from "../../settings/index.ts";
import type { RunRules } from "../../sim/run.ts";

/** The part of a config that the simulator reads, always in one shape so that its hot loop stays monomorphic. */
export function runRulesOf(config: TesterConfig): RunRules {
  const { enabled, profit_balance, loss_balance } = config.account.close_by_margin;
  return {
    InitialBalance: config.InitialBalance,
    WarmupDays: config.WarmupDays,
    MakerFee: config.MakerFee,
    TakerFee: config.TakerFee,
    SlippagePercent: config.SlippagePercent,
    FundingRate: config.FundingRate,
    FundingIntervalHours: config.FundingIntervalHours,
    maintenance_margin_rate: config.maintenance_margin_rate,
    LimitOrderVolumeCheck: config.LimitOrderVolumeCheck,
    order_limit_fill_plus_tick: config.order_limit_fill_plus_tick,
    order_trigger_fill_worst: config.order_trigger_fill_worst,
    order_market_delay: config.order_market_delay,
    account: {
      open_positions_limiter: config.account.open_positions_limiter,
      close_by_margin: { enabled, profit_balance, loss_balance },
    },
  };
}
