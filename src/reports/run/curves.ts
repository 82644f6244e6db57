import type { RunDetail } from "../../sim/run.ts";

export interface Curve {
  /** Indexes into the series that was thinned. */
  at: number[];
  values: number[];
}

/** At most `limit` points: the first, the last, and the lowest and highest of each stretch between. */
export function thin(series: Float64Array, limit: number): Curve {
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

function extremesOf(series: Float64Array, from: number, to: number): number[] {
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
  return {
    drawdownPercent,
    notional,
    minutesInMarket: addSides(longNotional, shortNotional, notional),
    longestDrawdownMinutes: traceDrawdown(equity, stats.InitialBalance, drawdownPercent),
  };
}

/** Fills `total`, and answers how many of its minutes are not 0. */
function addSides(long: Float64Array, short: Float64Array, total: Float64Array): number {
  let minutesOpen = 0;
  for (let minute = 0; minute < total.length; minute++) {
    const open = (long[minute] ?? 0) + (short[minute] ?? 0);
    total[minute] = open;
    minutesOpen += Math.sign(open);
  }
  return minutesOpen;
}

/** Fills `percents`, and answers the most minutes spent below a peak. */
function traceDrawdown(equity: Float64Array, initialBalance: number, percents: Float64Array): number {
  let peak = initialBalance;
  let minutesBelow = 0;
  let longest = 0;
  for (let minute = 0; minute < equity.length; minute++) {
    const balance = equity[minute] ?? 0;
    peak = Math.max(peak, balance);
    percents[minute] = (balance / peak - 1) * 100;
    minutesBelow = (minutesBelow + 1) * Math.sign(peak - balance);
    longest = Math.max(longest, minutesBelow);
  }
  return longest;
}
