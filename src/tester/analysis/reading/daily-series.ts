import { sumOf } from "../../../reports/run/figures.ts";

export function added(series: readonly (readonly number[])[], length: number): number[] {
  return Array.from({ length }, (_, day) => sumOf(series, (values) => values[day] ?? 0));
}

/** Each day's own PnL, from the running total. */
export function changesOf(cumulative: readonly number[]): number[] {
  return cumulative.map((value, day) => value - (cumulative[day - 1] ?? 0));
}

/** Falls from the running peak of `initial` plus the cumulative PnL. */
export function drawdownOf(
  cumulative: readonly number[],
  initial: number,
): { amount: number; percent: number; ulcer: number } {
  let peak = initial;
  const falls = cumulative.map((pnl) => {
    peak = Math.max(peak, initial + pnl);
    return { amount: peak - initial - pnl, percent: (1 - (initial + pnl) / peak) * 100 };
  });
  return {
    amount: Math.max(0, ...falls.map((fall) => fall.amount)),
    percent: Math.max(0, ...falls.map((fall) => fall.percent)),
    ulcer: Math.sqrt(sumOf(falls, (fall) => fall.percent ** 2) / falls.length),
  };
}

/** Scaled so that the sum of two such series' products is their Pearson correlation. Undefined when it never varies. */
export function standardised(values: readonly number[]): number[] | undefined {
  const mean = sumOf(values, Number) / values.length;
  const size = Math.sqrt(sumOf(values, (value) => (value - mean) ** 2));
  return size < 1e-9 ? undefined : values.map((value) => (value - mean) / size);
}
