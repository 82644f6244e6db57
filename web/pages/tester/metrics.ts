import { figure, percent, ratio, signedMoney, signedPercent, whole } from "../../text/format.ts";
import { type Phrase, t } from "../../text/language.ts";

interface Metric {
  label: Phrase;
  format: typeof figure;
  /** The value that divides good from bad. */
  neutral?: number;
}

/** The history file's columns that are worth ranking by. */
export const METRICS: Record<string, Metric> = {
  TotalPnLPercent: { label: "PnL, %", format: signedPercent, neutral: 0 },
  TotalPnL: { label: "PnL", format: signedMoney, neutral: 0 },
  MaxDrawdownPercent: { label: "Drawdown", format: percent },
  ProfitFactor: { label: "Profit factor", format: ratio, neutral: 1 },
  WinRate: { label: "Win rate", format: percent },
  TotalTrades: { label: "Trades", format: whole },
  UlcerIndex: { label: "Ulcer index", format: ratio },
};

export const DEFAULT_METRIC = "TotalPnLPercent";

export const metricChoices = (): [string, string][] =>
  Object.entries(METRICS).map(([name, { label }]) => [name, t(label)]);

export const formatOf = (metric: string): typeof figure => METRICS[metric]?.format ?? figure;
