import { type Chart, chart } from "../drawing/chart.ts";
import type { Html } from "../drawing/html.ts";
import { section } from "../drawing/parts.ts";
import type { RunReportInput } from "../inputs.ts";
import { type MinuteSeries, thin } from "./curves.ts";

const POINTS = 3000;
const EXPOSURE_POINTS = 1000;
const EQUITY_SHARE_OF_HEIGHT = 0.68;

export function balanceSection({ run, detail, options }: RunReportInput, series: MinuteSeries, coin: string): Html {
  const area = (label: string, color: "accent" | "loss", minutes: Float64Array, share: number, base: number): Html => {
    const { at, values } = thin(minutes, POINTS);
    return chart({
      label,
      height: options.chart_balance_height * share,
      decimals: 2,
      minutes: at.map((index) => run.start + index),
      series: [{ label, color, style: "area", values }],
      base,
    });
  };
  return section(
    "Equity and drawdown",
    area(`Margin balance, ${coin}`, "accent", detail.equity, EQUITY_SHARE_OF_HEIGHT, detail.stats.InitialBalance),
    area("Drawdown, %", "loss", series.drawdownPercent, 1 - EQUITY_SHARE_OF_HEIGHT, 0),
  );
}

/** The largest open notional of each stretch, as a percentage of the margin balance. */
function peakShares(notional: Float64Array, equity: Float64Array, stretchMinutes: number, sign: number): Float64Array {
  const peaks = new Float64Array(Math.ceil(equity.length / stretchMinutes));
  for (let minute = 0; minute < equity.length; minute++) {
    const open = notional[minute] ?? 0;
    if (open === 0) continue;
    const stretch = Math.floor(minute / stretchMinutes);
    peaks[stretch] = Math.max(peaks[stretch] ?? 0, (100 * open) / (equity[minute] ?? 0));
  }
  return peaks.map((peak) => peak * sign);
}

export function exposureSection({ run, detail, options }: RunReportInput): Html {
  const { equity, longNotional, shortNotional } = detail;
  const stretchMinutes = Math.ceil(equity.length / EXPOSURE_POINTS);
  const long = peakShares(longNotional, equity, stretchMinutes, 1);
  const short = peakShares(shortNotional, equity, stretchMinutes, -1);
  const series: Chart["series"] = [
    { label: "Long, % of balance", color: "gain", style: "columns", values: long },
    { label: "Short, % of balance", color: "loss", style: "columns", values: short },
  ];
  const minutes = Array.from(long, (_, stretch) => run.start + stretch * stretchMinutes);
  return section(
    "Exposure",
    chart({ label: "Exposure", height: options.chart_position_height, decimals: 1, minutes, series }),
  );
}
