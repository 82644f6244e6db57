export const DEFAULT_METRIC = "TotalPnLPercent";

export function lowerIsBetter(metric: string): boolean {
  return /^(MaxDrawdown|Ulcer)/i.test(metric);
}

/** The value that divides good from bad, for a metric that has one. */
export function neutralOf(metric: string): number | undefined {
  if (metric === "ProfitFactor") return 1;
  return /^(TotalPnL|MonthlyReturn_)/.test(metric) ? 0 : undefined;
}
