import type { RunDetail } from "../../../sim/run.ts";

export interface Curve {
  /** Indexes into the series that was thinned. */
  at: number[];
  values: number[];
}

/** At most `limit` points: the first, the last, and the lowest and highest of each stretch between. */
export function thin(series: ArrayLike<number>, limit: number): Curve {
  const { length } = series;
  const stretches = Math.floor((limit - 2) / 2);
  const kept = new Set(length <= limit ? Array.from({ length }, (_, index) => index) : [0]);
  for (let stretch = 0; length > limit && stretch < stretches; stretch++) {
    const from = Math.floor((stretch * length) / stretches);
    const to = Math.floor(((stretch + 1) * length) / stretches);
    for (const index of extremesOf(series, from, to)) kept.add(index);
  }
  if (length > 0) kept.add(length - 1);
  const at = [...kept];
  return { at, values: at.map((index) => series[index] ?? 0) };
}

function extremesOf(series: ArrayLike<number>, from: number, to: number): number[] {
  let lowest = from;
  let highest = from;
  let low = series[from] ?? 0;
  let high = low;
  for (let index = from + 1; index < to; index++) {
    const value = series[index] ?? 0;
    if (value < low) {
      low = value;
      lowest = index;
    } else if (value > high) {
      high = value;
      highest = index;
    }
  }
  return lowest < highest ? [lowest, highest] : [highest, lowest];
}

/** What a report derives from the run's minutes. */
export interface MinuteSeries {
  /** Below the running peak, so never positive. */
  drawdownPercent: Float64Array;
  notional: Float64Array;
  minutesInMarket: number;
  longestDrawdownMinutes: number;
}

export function minuteSeriesOf({ equity, longNotional, shortNotional, stats }: RunDetail): MinuteSeries {
  const drawdownPercent = new Float64Array(equity.length);
  const notional = new Float64Array(equity.length);
  let peak = stats.InitialBalance;
  let peakAt = -1;
  let minutesInMarket = 0;
  let longestDrawdownMinutes = 0;
  for (let minute = 0; minute < equity.length; minute++) {
    const balance = equity[minute] ?? 0;
    if (balance >= peak) {
      peak = balance;
      peakAt = minute;
    } else {
      drawdownPercent[minute] = (balance / peak - 1) * 100;
      if (minute - peakAt > longestDrawdownMinutes) longestDrawdownMinutes = minute - peakAt;
    }
    const open = (longNotional[minute] ?? 0) + (shortNotional[minute] ?? 0);
    if (open === 0) continue;
    notional[minute] = open;
    minutesInMarket++;
  }
  return { drawdownPercent, notional, minutesInMarket, longestDrawdownMinutes };
}
