// A line-for-line port of `with_loop` in vectorbt_sweep.py: one strategy, three results, no ticks, funding or margin.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { sharedPath } from "../../test/support/shared.ts";

const FEE = 0.0002;
const CASH = 10_000;
const START = Date.UTC(2025, 0, 1);
const MINUTES = 365 * 1440;
const WARMUP = 24 * 60;

type Candles = [open: Float64Array, high: Float64Array, low: Float64Array, close: Float64Array];

export interface LoopResult {
  msPerRun: number;
  cpuMsPerRun: number;
  totalTrades: number;
}

function load(): Candles {
  const folder = sharedPath("market", "binance-spot", "SUIUSDT");
  const column = (): Float64Array => new Float64Array(WARMUP + MINUTES);
  const candles: Candles = [column(), column(), column(), column()];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".csv.gz"))) {
    for (const line of gunzipSync(readFileSync(join(folder, file)))
      .toString()
      .split("\n")) {
      const cells = line.split(",");
      const minute = (Number(cells[0]) - START) / 60_000 + WARMUP;
      if (!(minute >= 0 && minute < WARMUP + MINUTES)) continue;
      for (let at = 0; at < candles.length; at++) candles[at]![minute] = Number(cells[at + 1]);
    }
  }
  return candles;
}

/** One row per length: for each hour of 2025, the SMA of the bars closed before it. */
function averages(close: Float64Array, lengths: readonly number[]): Float64Array[] {
  return lengths.map((length) => {
    const levels = new Float64Array(MINUTES / 60);
    for (let hour = 0; hour < levels.length; hour++) {
      let sum = 0;
      for (let back = 0; back < length; back++) sum += close[WARMUP + (hour - back) * 60 - 1]!;
      levels[hour] = sum / length;
    }
    return levels;
  });
}

function withLoop([o, h, l, c]: Candles, sma: Float64Array[], mults: readonly number[]): Float64Array {
  const runs = sma.length * mults.length;
  const results = new Float64Array(runs * 3);
  for (let run = 0; run < runs; run++) {
    const levels = sma[Math.floor(run / mults.length)]!;
    const mult = mults[run % mults.length]!;
    let cash = CASH;
    let qty = 0;
    let trades = 0;
    let peak = CASH;
    let worst = 1;
    for (let hour = 0; hour < levels.length; hour++) {
      const exitLevel = levels[hour]!;
      const entryLevel = levels[hour]! * mult;
      for (let i = hour * 60; i < hour * 60 + 60; i++) {
        if (qty === 0) {
          if (l[i]! > entryLevel) continue;
          qty = cash / (Math.min(entryLevel, o[i]!) * (1 + FEE));
          cash = 0;
          trades += 1;
        } else if (h[i]! >= exitLevel) {
          cash = qty * Math.max(exitLevel, o[i]!) * (1 - FEE);
          qty = 0;
        }
        const value = cash + qty * c[i]!;
        if (value > peak) peak = value;
        else if (value < peak * worst) worst = value / peak;
      }
    }
    results[run * 3] = cash + qty * c[c.length - 1]!;
    results[run * 3 + 1] = trades;
    results[run * 3 + 2] = 1 - worst;
  }
  return results;
}

/** The best of three passes; a first one compiles and is dropped. Loading is not timed, and the averages are. */
export function timeBareLoop(lengths: readonly number[], mults: readonly number[]): LoopResult {
  const candles = load();
  const year = candles.map((column) => column.subarray(WARMUP)) as Candles;
  const runs = lengths.length * mults.length;
  const passes = Array.from({ length: 4 }, (): LoopResult => {
    const [startedMs, cpuBefore] = [performance.now(), process.cpuUsage()];
    const results = withLoop(year, averages(candles[3], lengths), mults);
    const { user, system } = process.cpuUsage(cpuBefore);
    const msPerRun = (performance.now() - startedMs) / runs;
    const totalTrades = results.reduce((sum, value, at) => (at % 3 === 1 ? sum + value : sum), 0);
    return { msPerRun, cpuMsPerRun: (user + system) / 1000 / runs, totalTrades };
  });
  return passes.slice(1).sort((a, b) => a.msPerRun - b.msPerRun)[0]!;
}
