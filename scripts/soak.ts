// Runs 200 paper bots, mining and MCP traffic together, and fails unless memory and handles stay flat.
// Usage: npm run soak [-- minutes]. Under about ten minutes, warming up alone can look like growth.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { StrategySettings } from "../src/settings/index.ts";
import { BUILT_BURROW, type BurrowProcess, mineToEnd, startBurrow } from "./support/burrow-process.ts";
import { type Gauge, judgeGrowth } from "./support/growth.ts";

const BOTS = 200;
const IDLE_BOT = { account: "demo", strategy: "idle" };
const SAMPLES = 180;
const MEGABYTE = 2 ** 20;

const minutes = Number(process.argv[2] ?? 30);
if (!(minutes > 0)) throw new Error("Give the duration in minutes, such as: npm run soak -- 30");

async function addBots(burrow: BurrowProcess): Promise<void> {
  const present = (await burrow.tool<unknown[]>("list_bots")).length;
  const model = await burrow.tool<StrategySettings>("get_strategy", { strategy: "BTC dips" });
  // The one that is paused and played never fills, since a pause under a position is rightly logged as an error.
  const mrs2 = { ma_long: { multiplier: 0.5 }, ma_short: { multiplier: 2 } };
  const idle = { ...model, name: IDLE_BOT.strategy, basic: { ...model.basic, symbol: "IDLEUSDT" }, mrs2 };
  await burrow.tool("save_strategy", { settings: idle });
  for (let index = present + 1; index < BOTS; index++) {
    const size = { balance_percentage_long: 1, balance_percentage_short: 1 };
    const basic = { ...model.basic, ...size, symbol: `SOAK${index}USDT` };
    await burrow.tool("save_strategy", { settings: { ...model, name: `soak ${index}`, basic } });
  }
}

/** Returns how many combinations were run. */
async function keepMining(burrow: BurrowProcess, ended: AbortSignal): Promise<number> {
  const parameter_mining = [
    { name: "settings[*].mrs2.ma_long.len", start: 2, end: 41, step: 1 },
    { name: "settings[*].mrs2.ma_long.multiplier", start: 0.95, end: 0.999, step: 0.001 },
  ];
  let runs = 0;
  while (!ended.aborted) {
    runs += await mineToEnd(burrow, { name_comment: "soak", parameter_mining });
    await burrow.tool("tester_mining_top", { report_folder: "soak" });
    await burrow.tool("delete_tester_file", { path: "soak" });
  }
  return runs;
}

/** Returns how many tools were called. */
async function keepCalling(burrow: BurrowProcess, ended: AbortSignal): Promise<number> {
  const account = "demo";
  let calls = 0;
  for (let round = 0; !ended.aborted; round++) {
    const bot = { account, strategy: `soak ${10 + (round % (BOTS - 10))}` };
    const tools: [string, Record<string, unknown>?][] = [
      ["list_bots"],
      ["list_positions"],
      ["list_orders"],
      ["get_balances"],
      ["get_bot_state", bot],
      ["get_bot_bars", { ...bot, limit: 100 }],
      ["list_fills", { limit: 50 }],
      ["get_balance_history", { account, max: 200 }],
      ["get_log"],
      ["get_errors"],
      ["pause_bot", { ...IDLE_BOT, cancel_entries: true }],
      ["play_bot", IDLE_BOT],
    ];
    for (const [name, given] of tools) {
      await burrow.tool(name, given);
      calls++;
      await sleep(100);
    }
  }
  return calls;
}

async function watch(burrow: BurrowProcess): Promise<Gauge[]> {
  const descriptors = `/proc/${burrow.pid}/fd`;
  const meters = [
    { name: "resident MB", allowed: 30, metric: "process_resident_memory_bytes", unit: MEGABYTE },
    { name: "heap MB", allowed: 8, metric: "nodejs_heap_size_used_bytes", unit: MEGABYTE },
    { name: "sockets and timers", allowed: 10, metric: "nodejs_active_resources", unit: 1 },
  ].map((meter) => ({ ...meter, samples: [] as number[] }));
  const files: Gauge = { name: "open files", allowed: 10, samples: [] };
  const researchMemory: Gauge = { name: "research's resident MB", allowed: 40, samples: [] };
  const researchFiles: Gauge = { name: "research's open files", allowed: 10, samples: [] };
  const hasProc = existsSync(descriptors);
  const gauges = hasProc ? [...meters, files, researchMemory, researchFiles] : meters;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await sleep((minutes * 60_000) / SAMPLES);
    const text = await burrow.get("/metrics");
    for (const { metric, unit, samples } of meters) {
      samples.push(Number(new RegExp(`^${metric} (\\S+)$`, "m").exec(text)?.[1]) / unit);
    }
    if (hasProc) {
      const research = `/proc/${JSON.parse(await burrow.get("/api/tester/status")).process.pid}`;
      files.samples.push(readdirSync(descriptors).length);
      researchMemory.samples.push(
        Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`${research}/status`, "utf8"))?.[1]) / 1024,
      );
      researchFiles.samples.push(readdirSync(`${research}/fd`).length);
    }
    if (sample % (SAMPLES / 10) !== 0) continue;
    const figures = gauges.map(({ name, samples }) => `${name} ${samples.at(-1)?.toFixed(0)}`);
    console.log(`${((minutes * sample) / SAMPLES).toFixed(1)} min: ${figures.join(", ")}`);
  }
  return gauges;
}

const dir = mkdtempSync(join(tmpdir(), "burrow-soak-"));
const burrow = await startBurrow(BUILT_BURROW, { dir, demo: true });
try {
  await addBots(burrow);
  const end = new AbortController();
  const [gauges, runs, calls] = await Promise.all([
    watch(burrow).finally(() => end.abort()),
    keepMining(burrow, end.signal),
    keepCalling(burrow, end.signal),
  ]);
  const bots: { is_live: boolean }[] = JSON.parse(await burrow.get("/api/current/bots"));
  const live = bots.filter((bot) => bot.is_live).length;
  const traded = JSON.parse(await burrow.get("/api/current/fills?limit=1"));
  const errors: { source: string; message: string }[] = JSON.parse(await burrow.get("/api/logs/errors"));
  const verdicts = [
    ...gauges.map(judgeGrowth),
    { passed: live === BOTS, text: `${live} of ${BOTS} bots are live` },
    { passed: traded.total > 0, text: `${traded.total} fills, ${runs} mining runs, ${calls} tool calls` },
    {
      passed: errors.length === 0,
      text: `${errors.length} kinds of error${errors[0] ? `: ${errors[0].message}` : ""}`,
    },
  ];
  for (const { passed, text } of verdicts) console.log(`${passed ? "ok  " : "FAIL"} ${text}`);
  if (verdicts.some(({ passed }) => !passed)) process.exitCode = 1;
} finally {
  await burrow.stop();
  rmSync(dir, { recursive: true, force: true });
}
