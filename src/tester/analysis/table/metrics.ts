export const DEFAULT_METRIC = "TotalPnLPercent";

/** The value that divides good from bad, for a metric that has one. */
export function neutralOf(metric: string): number | undefined {
  if (metric === "ProfitFactor") return 1;
  return /^(TotalPnL|MonthlyReturn_)/.test(metric) ? 0 : undefined;
}
