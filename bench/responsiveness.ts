// The API and running bots while every core is mining. It lasts until a one-minute bar has closed.
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE_MS } from "../src/core/time.ts";
import { addMarket } from "../test/support/market.ts";
import { type BenchServer, withFolder, withServer } from "./support/server.ts";
import { lacksCandles, STUDY_PAIRS, study, userStrategy } from "./support/workloads.ts";

interface Bot {
  last_bar_time: string | null;
  sync_missed_cycles: number;
}

const BOTS = 50;
const CALL_EVERY_MS = 20;
const LEAST_MS = 15_000;

async function startBots(server: BenchServer): Promise<void> {
  await server.call("settings/accounts", { name: "paper", exchange: "synthetic", mode: "paper" });
  for (let bot = 0; bot < BOTS; bot++) {
    const basic = { strategy: "mrs2", symbol: `COIN${bot}USDT`, time_frame: "1m", balance_percentage_long: 1 };
    const exchange = { name: "synthetic", account: "paper" };
    await server.call("settings/strategy", { name: `bot ${bot}`, is_runing: true, exchange, basic, mrs2: {} });
  }
  while ((await server.call<Bot[]>("current/bots")).some((bot) => bot.last_bar_time === null)) await sleep(200);
}

async function measure(server: BenchServer): Promise<void> {
  await server.saveSettings([userStrategy("binance", "SUIUSDT")]);
  await startBots(server);
  await server.call("tester/run", { config: { ...study(2000), max_parallel_runs: 0 } });
  const barClose = Math.ceil((Date.now() + LEAST_MS) / MINUTE_MS) * MINUTE_MS;
  const latenciesMs: number[] = [];
  let [before, bots]: Bot[][] = [[], []];
  do {
    await sleep(CALL_EVERY_MS);
    const startedMs = performance.now();
    bots = await server.call<Bot[]>("current/bots");
    latenciesMs.push(performance.now() - startedMs);
    if (Date.now() < barClose) before = bots;
  } while (
    Date.now() < barClose + MINUTE_MS &&
    bots.some((bot, at) => bot.last_bar_time === before![at]?.last_bar_time)
  );
  const lateMs = Date.now() - barClose;

  const mining = await server.fullRun();
  if (!mining.active) throw new Error(`Mining ended before the measurement did: ${mining.message}`);
  await server.call("tester/stop", { full: true });
  latenciesMs.sort((a, b) => a - b);
  const at = (share: number): string => latenciesMs[Math.ceil(share * latenciesMs.length) - 1]!.toFixed(1);
  const missed = bots.reduce((sum, bot) => sum + bot.sync_missed_cycles, 0);
  console.log(
    `${BOTS} paper bots, ${mining.parallel} threads mining (${mining.runs_done} runs), ${latenciesMs.length} calls`,
  );
  console.log(`  list_bots: median ${at(0.5)} ms, p99 ${at(0.99)} ms (target: under 50), worst ${at(1)} ms`);
  console.log(`  every bot had its new bar ${lateMs} ms after the close; ${missed} missed cycles`);
}

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  await withFolder(async (dir) => {
    for (const pair of STUDY_PAIRS) await addMarket(dir, "binance", pair);
    await withServer(dir, measure);
  });
}
