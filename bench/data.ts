import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as pause } from "node:timers/promises";
import { buildServices } from "../src/cli/services.ts";
import { DAY_MINUTES, MINUTE_MS } from "../src/core/time.ts";
import { importFiles } from "../src/data/import/import.ts";
import { SYNTHETIC, syntheticCandles } from "../src/data/synthetic.ts";
import type { MarketRequest } from "../src/exchanges/downloads/market-request.ts";

const START = Date.UTC(2025, 0, 1) / MINUTE_MS;
const END = START + 365 * DAY_MINUTES;
const PORTFOLIO_PAIRS = 200;

function yearOf(exchange: string, symbol: string): MarketRequest {
  return { exchange, symbol, start: START, end: END, warmupDays: 0, update: false, realFunding: false, seed: 1 };
}

async function measure(what: string, work: () => Promise<unknown>): Promise<void> {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await pause(5);
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  await work();
  const [wallMs, { user, system }] = [performance.now() - started, process.cpuUsage(cpuBefore)];
  await pause(5);
  stalls.disable();
  const figures = [
    `${wallMs.toFixed(0)} ms (CPU ${((user + system) / 1000).toFixed(0)} ms)`,
    `main thread held ${(stalls.percentile(99) / 1e6).toFixed(1)} ms at p99, ${(stalls.max / 1e6).toFixed(1)} ms at most`,
    `RSS ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB`,
  ];
  console.log(`${what}: ${figures.join("; ")}`);
}

function writeYear(path: string): void {
  const { timestamp, open, high, low, close, volume } = syntheticCandles(1, "SUIUSDT", START, END);
  const rows = Array.from(timestamp, (time, row) =>
    [time, open[row], high[row], low[row], close[row], volume[row]].join(),
  );
  writeFileSync(path, rows.join("\n"));
}

/** How quickly candles get from a file into the store, and from the store to the tester. */
export async function run(): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), "burrow-bench-"));
  const services = buildServices({ dir });
  const { candles, marketLoader, clock } = services;
  try {
    const pair = candles.pair("bench", "SUIUSDT");
    writeYear(join(dir, "year.csv"));
    await measure("Import a year of CSV", () => importFiles(pair, [join(dir, "year.csv")], clock.now()));
    pair.saveInstrument({ tick_size: 0.0001, qty_step: 0.01, min_qty: 0.01, min_notional: 5 });

    // Each request starts a minute later than the one before, so that none is answered from memory.
    let request = yearOf(pair.exchange, pair.symbol);
    const loadAnew = (): Promise<unknown> => {
      request = { ...request, start: request.start + 1 };
      return marketLoader.load(request);
    };
    await measure("Load a year from the cache", loadAnew);
    await measure("Load it again, from memory", () => marketLoader.load(request));
    rmSync(join(pair.path, ".cache"), { recursive: true });
    await measure("Load a year from Parquet, and rebuild the cache", loadAnew);
    await measure(`Load and hold ${PORTFOLIO_PAIRS} stored years`, () =>
      Promise.all(Array.from({ length: PORTFOLIO_PAIRS }, loadAnew)),
    );
    await measure("Generate a year of synthetic prices", () => marketLoader.load(yearOf(SYNTHETIC, "SUIUSDT")));
  } finally {
    await services.stop();
    rmSync(dir, { recursive: true, force: true });
  }
}
