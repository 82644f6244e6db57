import { seededRandom } from "../../platform/random.ts";
import type { MetricsOf } from "./metric-list.ts";

/** Samples times trades: under a second of work. */
const MAX_DRAWS = 20_000_000;
const MAX_SAMPLES = 100_000;

/** Each trade's PnL as a share of the balance before it, so that the trades in their own order compound to the result. */
function tradeReturns(netPnls: readonly number[], initialBalance: number): Float64Array {
  let balance = initialBalance;
  return Float64Array.from(netPnls, (pnl) => {
    const share = balance > 0 ? Math.max(-1, pnl / balance) : -1;
    balance += pnl;
    return share;
  });
}

/** Draws as many trades as the run had, with replacement, to show what other luck could have made of the same trading. */
export function resampleTrades(
  netPnls: readonly number[],
  initialBalance: number,
  wantedSamples: number,
  seed: number,
): MetricsOf<"Resampled trades"> {
  const returns = tradeReturns(netPnls, initialBalance);
  const affordable = returns.length < 2 ? 0 : Math.min(MAX_SAMPLES, MAX_DRAWS / returns.length);
  const samples = Math.max(0, Math.floor(Math.min(wantedSamples, affordable)));
  const [drawdowns, pnls] = [new Float64Array(samples), new Float64Array(samples)];
  const random = seededRandom(seed);
  for (let sample = 0; sample < samples; sample++) {
    let balance = 1;
    let peak = 1;
    let lowestShare = 1;
    for (let draw = 0; draw < returns.length; draw++) {
      balance *= 1 + (returns[Math.floor(random() * returns.length)] ?? 0);
      if (balance > peak) peak = balance;
      else if (balance < peak * lowestShare) lowestShare = balance / peak;
    }
    drawdowns[sample] = (1 - lowestShare) * 100;
    pnls[sample] = (balance - 1) * 100;
  }
  drawdowns.sort();
  pnls.sort();
  const percentile = (ascending: Float64Array, share: number): number | null =>
    ascending[Math.round((samples - 1) * share)] ?? null;
  return {
    mc_samples: samples,
    mc_max_dd_p5: percentile(drawdowns, 0.05),
    mc_max_dd_p50: percentile(drawdowns, 0.5),
    mc_max_dd_p95: percentile(drawdowns, 0.95),
    mc_pnl_percent_p5: percentile(pnls, 0.05),
    mc_pnl_percent_p50: percentile(pnls, 0.5),
    mc_pnl_percent_p95: percentile(pnls, 0.95),
    mc_loss_probability: samples === 0 ? null : pnls.filter((pnl) => pnl < 0).length / samples,
  };
}
