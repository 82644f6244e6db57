// 200 paper bots on one-minute bars with a year's database, while every heavy call is made at once, again and again.
// The daily backup and retention run meanwhile. As root on cgroup v1 it caps the server at 1 GB by itself. Elsewhere:
//   BENCH_CAP="systemd-run --user --scope --quiet -p MemoryMax=1G -p MemorySwapMax=0"
import { readdirSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE_MS } from "../src/core/time.ts";
import { messageOf } from "../src/platform/errors.ts";
import { type HeavyCalls, LIVE_CALLS, RESEARCH_CALLS, RESEARCH_SETUP } from "./support/busy/calls.ts";
import { CAP_BYTES, type Cap, memoryCap } from "./support/busy/cap.ts";
import { type BusyServer, type Watch, withBusyServer } from "./support/busy/server.ts";
import { BOTS } from "./support/busy/year.ts";

/** From this process's start, so that the whole takes under four minutes. */
const WATCH_UNTIL_MS = Number(process.env.BENCH_SECONDS ?? 220) * 1000;
/** Without a pause, the shortest calls would take the time that the longest should have. */
const REPEAT_AFTER_MS = 1000;
/** An order that a paper bot sends later than this misses its bar's open. */
const LATE_MS = 15_000;

interface Repeated {
  /** How often each call ended. */
  ended: Map<string, number>;
  failures: string[];
}

async function watch(server: BusyServer, untilMs: number, closes: number[] = []): Promise<Watch & { peakMb: number }> {
  let peakMb = 0;
  const memory = setInterval(() => (peakMb = Math.max(peakMb, server.memoryMb())), 100).unref();
  const seen = await server.watch(untilMs, closes);
  clearInterval(memory);
  return { ...seen, peakMb };
}

/** Research answers so while its budget is taken, and asks for the call to be made later. */
function unlessMemoryInUse(error: unknown): void {
  if (!messageOf(error).includes('"code":"memory_in_use"')) throw error;
}

/** Makes each call again and again. One that is under way at the end is not waited for. */
async function repeat(server: BusyServer, calls: HeavyCalls, untilMs: number): Promise<Repeated> {
  const ended = new Map(Object.keys(calls).map((name) => [name, 0]));
  const failures: string[] = [];
  for (const [name, call] of Object.entries(calls)) {
    const again = async (): Promise<void> => {
      for (; Date.now() < untilMs; await sleep(REPEAT_AFTER_MS)) {
        await call(server).then(() => ended.set(name, ended.get(name)! + 1), unlessMemoryInUse);
      }
    };
    again().catch((error: unknown) =>
      failures.push(`${name}: ${messageOf((error instanceof Error && error.cause) || error)}`),
    );
  }
  await sleep(untilMs - Date.now());
  return { ended: new Map(ended), failures: [...failures] };
}

/** The minute closes that can be watched within the time limit: at least one. */
function closesToWatch(): number[] {
  const first = Math.ceil((Date.now() + 5000) / MINUTE_MS) * MINUTE_MS;
  const fitting = Math.floor((performance.timeOrigin + WATCH_UNTIL_MS - LATE_MS - first) / MINUTE_MS) + 1;
  return Array.from({ length: Math.max(1, fitting) }, (_, close) => first + close * MINUTE_MS);
}

const at = (times: number[], share: number): number => times[Math.ceil(share * times.length) - 1]!;
const spread = (seen: number[]): string =>
  `median ${at(seen, 0.5).toFixed(0)} ms, p99 ${at(seen, 0.99).toFixed(0)} ms, longest ${at(seen, 1).toFixed(0)} ms`;

async function measure(server: BusyServer, cap: Cap): Promise<void> {
  const idle = await watch(server, Date.now() + 3000);
  const { capBytes } = await server.probe();
  for (const request of RESEARCH_SETUP) await server.send(request);
  const closes = closesToWatch();
  const untilMs = closes.at(-1)! + LATE_MS;
  const calls = { ...LIVE_CALLS, ...RESEARCH_CALLS };
  const callers = readdirSync("/proc/self/task").map(Number);
  const watching = watch(server, untilMs, closes);
  // Real callers are on other machines, so the threads that stand for them go behind the server for the processor.
  for (const thread of callers) setPriority(thread, constants.priority.PRIORITY_BELOW_NORMAL);
  const [busy, { ended, failures }] = await Promise.all([watching, repeat(server, calls, untilMs)]);
  const { stretchMs } = await server.probe();

  const delays = [...busy.delaysMs.values()];
  const bars = BOTS * closes.length;
  const missed = bars - delays.filter((delay) => delay <= LATE_MS).length;
  const total = [...ended.values()].reduce((sum, count) => sum + count, 0);
  const unfinished = [...ended].flatMap(([name, count]) => (count === 0 ? name : []));
  const isCapped = capBytes > 0 && capBytes <= CAP_BYTES;
  console.log(`${BOTS} paper bots; ${Object.keys(calls).length} kinds of heavy call at once, ${total} in all`);
  console.log(`  list_bots before them: ${spread(idle.waitsMs)}`);
  console.log(
    `  list_bots among them:  ${spread(busy.waitsMs)} (target: at most 250), of ${busy.waitsMs.length} calls`,
  );
  console.log(`  its median is ${(at(busy.waitsMs, 0.5) / at(idle.waitsMs, 0.5)).toFixed(1)} times what it was before`);
  console.log(`  the main thread's CPU time during those waits: ${spread(busy.cpuMs)}`);
  console.log(`  the main thread's longest stretch: ${stretchMs.toFixed(0)} ms of CPU`);
  console.log(`  ${missed} of ${bars} bars missed (target: 0); the latest took ${Math.max(...delays)} ms`);
  console.log(`  peak memory over all processes: ${busy.peakMb.toFixed(0)} MB, from ${idle.peakMb.toFixed(0)} MB`);
  console.log(
    `  ${isCapped ? `under a cap of ${capBytes / 2 ** 20} MB` : "NO cap of 1 GB was in force"}: ${cap.report()}`,
  );
  if (unfinished.length > 0) console.log(`  still in their first turn: ${unfinished.join("; ")}`);
  for (const failure of failures) console.log(`  FAILED ${failure}`);
  if (failures.length > 0) process.exitCode = 1;
}

export async function run(): Promise<void> {
  const days = 330;
  const retention = { event_days: 60, bot_event_days: days, audit_days: days, balance_days: days };
  const cap = memoryCap();
  await withBusyServer({ program: { retention }, prefix: cap.prefix }, (server) => measure(server, cap)).finally(
    cap.remove,
  );
}
