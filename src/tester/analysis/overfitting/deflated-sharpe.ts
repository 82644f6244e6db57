// Bailey and López de Prado, "The Deflated Sharpe Ratio" (2014). Every Sharpe ratio here is per period, not annualised.
import { normalCdf, normalQuantile } from "./normal.ts";

const EULER_MASCHERONI = 0.5772156649015329;

export interface Moments {
  sharpe: number;
  skewness: number;
  /** 3 for a normal distribution. */
  kurtosis: number;
  periods: number;
}

/** Returns that never vary, as without a trade, have a Sharpe ratio of 0. */
export function momentsOf(returns: ArrayLike<number>): Moments {
  const periods = returns.length;
  let mean = 0;
  for (let at = 0; at < periods; at++) mean += (returns[at] ?? 0) / periods;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let at = 0; at < periods; at++) {
    const gap = (returns[at] ?? 0) - mean;
    const square = gap * gap;
    second += square / periods;
    third += (square * gap) / periods;
    fourth += (square * square) / periods;
  }
  if (second < 1e-24) return { sharpe: 0, skewness: 0, kurtosis: 3, periods };
  const sharpe = mean / Math.sqrt((second * periods) / (periods - 1));
  return { sharpe, skewness: third / (second * Math.sqrt(second)), kurtosis: fourth / (second * second), periods };
}

/** The expected best Sharpe ratio of so many trials without an edge, whose ratios vary by `variance`. */
export function sharpeByLuck(trials: number, variance: number): number {
  const best =
    (1 - EULER_MASCHERONI) * normalQuantile(1 - 1 / trials) +
    EULER_MASCHERONI * normalQuantile(1 - 1 / (trials * Math.E));
  return Math.sqrt(variance) * best;
}

/** How much the Sharpe ratios of independent trials without an edge vary: that of Student's t, scaled. */
export function varianceByLuck(periods: number): number {
  return (periods - 1) / (periods - 3) / periods;
}

/** The probability that the true Sharpe ratio is above `threshold`. */
export function probabilityAbove({ sharpe, skewness, kurtosis, periods }: Moments, threshold: number): number {
  const spread = Math.max(1e-12, 1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe * sharpe);
  return normalCdf((sharpe - threshold) * Math.sqrt((periods - 1) / spread));
}
