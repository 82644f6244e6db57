import { DAY_MINUTES, formatMinute } from "../../core/time.ts";
import { AppError } from "../../platform/errors.ts";
import { periodOf, type TesterConfig } from "../../settings/index.ts";
import type { RunGroup } from "./plan.ts";

/** One of the conditions under which each set of settings runs. */
export type Stage = Pick<RunGroup, "config" | "scenario">;

/** 0.00055 × 3 is 0.00165, not 0.0016500000000000002. */
function times(value: number, factor: number): number {
  return Number((value * factor).toPrecision(12));
}

/** A rebate, which is a negative fee, shrinks instead: the scenario must be the worse one. */
function worseFee(fee: number, factor: number): number {
  return fee < 0 && factor > 0 ? times(fee, 1 / factor) : times(fee, factor);
}

export function stressStages(config: TesterConfig): Stage[] {
  const { fee_x, slippage_x } = config.stress;
  const harsher: Stage[] = [
    {
      scenario: `Fees ×${fee_x}`,
      config: { MakerFee: worseFee(config.MakerFee, fee_x), TakerFee: worseFee(config.TakerFee, fee_x) },
    },
    { scenario: `Slippage ×${slippage_x}`, config: { SlippagePercent: times(config.SlippagePercent, slippage_x) } },
    { scenario: "Fills one tick through", config: { order_limit_fill_plus_tick: true } },
    { scenario: "Worst stop fills", config: { order_trigger_fill_worst: true } },
    { scenario: "Late market orders", config: { order_market_delay: true } },
    { scenario: "Volume check", config: { LimitOrderVolumeCheck: true } },
  ];
  const together: Partial<TesterConfig> = Object.assign({}, ...harsher.map((stage) => stage.config));
  if ((together.SlippagePercent ?? 0) >= 1) {
    throw new AppError(400, "SlippagePercent × stress.slippage_x is the whole price or more. Lower one of them");
  }
  return [{ scenario: "Base", config: {} }, ...harsher, { scenario: "All together", config: together }];
}

export function datesOf(start: number, end: number): Pick<TesterConfig, "StartDate" | "EndDate"> {
  const text = (minute: number): string => `${formatMinute(minute).replace(" ", "T")}:00`;
  return { StartDate: text(start), EndDate: text(end) };
}

/** The training windows that a whole test window follows within the period. */
export function trainingStages(config: TesterConfig, warn: (warning: string) => void): Stage[] {
  const { start, end } = periodOf(config);
  const { train_days, test_days } = config.walk_forward;
  const [train, test] = [train_days * DAY_MINUTES, test_days * DAY_MINUTES];
  const windows = Math.floor((end - start - train) / test);
  if (windows < 1) {
    throw new AppError(
      400,
      `Walk-forward needs train_days + test_days = ${train_days + test_days} days, and the period has ` +
        `${Math.floor((end - start) / DAY_MINUTES)}. Lengthen the period or shorten the windows`,
    );
  }
  const tested = start + train + windows * test;
  if (tested < end) warn(`Walk-forward ends at ${formatMinute(tested)}: the rest is shorter than test_days`);
  return Array.from({ length: windows }, (_, window) => ({
    config: datesOf(start + window * test, start + window * test + train),
  }));
}
