// Large single runs on stored candles, each on a fresh server, with both reports written and a page of fills read back.
// BENCH_CANDLES names a folder that keeps the candles for the next time, and BENCH_CASES picks cases, as in "1,3".
import { existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DAY_MINUTES, MINUTE_MS } from "../src/core/time.ts";
import { COLUMNS, columnsOf } from "../src/data/candles.ts";
import { PairFolder } from "../src/data/store/pair-folder.ts";
import { syntheticCandles, syntheticInstrument } from "../src/data/synthetic.ts";
import type { SectionReply } from "../src/tester/analysis/reading/sections.ts";
import type { SingleRunView } from "../src/tester/views.ts";
import { ownPeakMb, withPeakMb } from "./support/peak-memory.ts";
import { type BenchServer, withFolder, withServer } from "./support/server.ts";
import { longOnly, YEAR } from "./support/workloads.ts";

const CASES = [
  { pairs: 50, years: 1, time_frame: "1h", targetMb: 600 },
  { pairs: 3, years: 1, time_frame: "1m", targetMb: 600 },
  { pairs: 200, years: 3, time_frame: "1h", targetMb: 1024 },
];
type Case = (typeof CASES)[number];

const SOURCES = ["SUIUSDT", "LINKUSDT", "DOGEUSDT"];
const dayOf = (date: string): number => Date.parse(date) / MINUTE_MS / DAY_MINUTES;
const MB = 2 ** 20;

/** Generated prices as day files, with the cache that an import leaves. */
async function storePair(path: string, symbol: string): Promise<void> {
  const pair = new PairFolder("bench", symbol, path);
  const days = Array.from({ length: dayOf(YEAR.EndDate) - dayOf("2022-12-30") }, (_, at) => dayOf("2022-12-30") + at);
  for (const day of days) {
    const made = new Map(Object.entries(syntheticCandles(1, symbol, day * DAY_MINUTES, (day + 1) * DAY_MINUTES)));
    const candles = columnsOf(COLUMNS, (name) => Float64Array.from(made.get(name) ?? new Float64Array(DAY_MINUTES)));
    await pair.write([{ day, candles, spans: [[0, DAY_MINUTES]] }]);
  }
  await pair.fillCache(days);
  pair.saveInstrument(syntheticInstrument(symbol));
}

/** Each pair is a link to one of a few folders, and is loaded as any other. Its levels differ, and so its trades. */
function addPairs(dir: string, candles: string, { pairs, time_frame }: Case): object[] {
  const folder = join(dir, "tester", "data", "bench");
  mkdirSync(folder, { recursive: true });
  return Array.from({ length: pairs }, (_, pair) => {
    const symbol = `COIN${pair}USDT`;
    symlinkSync(join(candles, SOURCES[pair % SOURCES.length]!), join(folder, symbol));
    const basic = { time_frame, use_short: true, use_fix: true, my_fix_balance: 1000 };
    const gap = (time_frame === "1m" ? 0.0004 : 0.01) * (1 + pair / pairs);
    const exit = { multiplier: 1 };
    const levels = {
      ma_long: { multiplier: 1 - gap },
      ma_short: { multiplier: 1 + gap },
      ma_close_long: exit,
      ma_close_short: exit,
      distance_filter: 0,
    };
    return longOnly("bench", symbol, basic, levels);
  });
}

async function runOnce(server: BenchServer, config: object): Promise<SingleRunView> {
  let view = await server.call<SingleRunView>("tester/wizard-run", { config, wait_seconds: 50 });
  while (view.status === "Running" || view.status === "Queued") {
    view = await server.call(`tester/wizard-runs/${view.run_id}?wait_seconds=50`);
  }
  if (view.status !== "Completed") throw new Error(`${view.status}: ${view.message}`);
  return view;
}

async function timeLastPage(server: BenchServer, path: string): Promise<string> {
  const times: string[] = [];
  for (let [page, offset] = [0, 0]; page < 2; page++) {
    const startedMs = performance.now();
    const query = new URLSearchParams({ path, sections: "fills", trades_offset: `${offset}`, trades_limit: "100" });
    const { fills } = await server.call<SectionReply>(`tester/reports/json?${query}`);
    times.push(`${(performance.now() - startedMs).toFixed(0)} ms`);
    offset = (fills?.count ?? 0) - 100;
  }
  return `the first page of fills takes ${times[0]}, then the last ${times[1]}`;
}

async function measure(dir: string, candles: string, one: Case): Promise<void> {
  const settings = addPairs(dir, candles, one);
  await withServer(dir, async (server) => {
    await server.saveSettings(settings);
    const pid = server.process.child.pid!;
    const period = { StartDate: `${2026 - one.years}-01-01`, InitialBalance: 1_000_000 };
    const config = { ...YEAR, ...period, report: { enable_html_report: true } };
    const { memory_mb } = await server.call<{ memory_mb: number }>("tester/estimate", { config });
    const startedMs = performance.now();
    const [view, runMb] = await withPeakMb(pid, () => runOnce(server, config));
    const seconds = (performance.now() - startedMs) / 1000;
    const path = join(dir, "tester", "report", view.report_json_path!);
    const [pages, readMb] = await withPeakMb(pid, () => timeLastPage(server, view.report_json_path!));
    const peakMb = Math.max(runMb, readMb);
    console.log(
      `${one.pairs} pairs on ${one.time_frame} for ${one.years} y: ${peakMb.toFixed(0)} MB at most over all processes ` +
        `(target: under ${one.targetMb}), in ${seconds.toFixed(0)} s\n` +
        `  research took ${(peakMb - ownPeakMb(pid)).toFixed(0)} MB of that; its estimate was ${memory_mb}\n` +
        `  ${view.stats?.TotalTrades} trades in a report of ${(statSync(path).size / MB).toFixed(0)} MB; ${pages}`,
    );
  });
}

/** Each pair's candles are garbage once it is ranked, so the peak must not grow with the pairs. */
async function screen(server: BenchServer, pairs: number): Promise<void> {
  const symbols = Array.from({ length: pairs }, (_, pair) => `COIN${pair}USDT`);
  const query = { exchange: "synthetic", symbols, rank_by: "volume", lookback_days: 180 };
  const [, peakMb] = await withPeakMb(server.process.child.pid!, () => server.call("tester/screen", query));
  console.log(`Screening ${pairs} pairs on 180 days: ${peakMb.toFixed(0)} MB at most over all processes`);
}

export async function run(): Promise<void> {
  if (process.platform !== "linux") return console.log("Skipped: needs Linux's /proc");
  const picked = process.env.BENCH_CASES?.split(",").map(Number);
  for (const pairs of picked ? [] : [50, 500])
    await withFolder((dir) => withServer(dir, (server) => screen(server, pairs)));
  await withFolder(async (temporary) => {
    const candles = process.env.BENCH_CANDLES ?? temporary;
    for (const symbol of SOURCES) {
      if (!existsSync(join(candles, symbol, "instrument.json"))) await storePair(join(candles, symbol), symbol);
    }
    for (const one of CASES.filter((_, at) => picked?.includes(at + 1) ?? true)) {
      await withFolder((dir) => measure(dir, candles, one));
    }
  });
}
