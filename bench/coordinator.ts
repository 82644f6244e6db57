// What a chunk costs the server and Redis when a worker elsewhere mines it, and so how many threads they can feed.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addMarket } from "../test/support/market.ts";
import { freePort, hasRedis, MISSING_REDIS, redisArguments } from "../test/support/redis-server.ts";
import {
  type BenchServer,
  cpuMsOf,
  type Started,
  startBurrow,
  startProcess,
  withFolder,
  withServer,
} from "./support/server.ts";
import { lacksCandles, STUDY_PAIRS, study, USER_GRID, userStrategy } from "./support/workloads.ts";

async function measure(label: string, config: object, server: BenchServer, redis: Started, url: string): Promise<void> {
  const mineWithWorker = async (): Promise<{ chunks: number; runs: number; cpuMs: number[] }> => {
    const worker = await startBurrow(["worker", "--redis", url, "--threads", "1"], /waiting for mining/);
    const cpuNow = (): number[] => [
      cpuMsOf(worker),
      cpuMsOf(server.process, "main thread"),
      cpuMsOf(redis, "main thread"),
    ];
    const before = cpuNow();
    let cpuMs: number[] = [];
    try {
      await server.mine(config);
      cpuMs = cpuNow().map((ms, at) => ms - before[at]!);
    } finally {
      await worker.stop();
    }
    const [, runs, chunks] = /after (\d+) runs in (\d+) chunks/.exec(worker.output()) ?? [];
    return { runs: Number(runs), chunks: Number(chunks), cpuMs };
  };
  // The first pass loads the candles and uploads them.
  await mineWithWorker();
  const { chunks, runs, cpuMs } = await mineWithWorker();
  const [workerMs = 0, serverMs = 0, redisMs = 0] = cpuMs.map((ms) => ms / chunks);
  console.log(`${label}: ${chunks} chunks of ${(runs / chunks).toFixed(0)} runs and ${workerMs.toFixed(0)} ms`);
  console.log(
    `  a chunk costs the server's main thread ${serverMs.toFixed(2)} ms, status polls included, and Redis ${redisMs.toFixed(2)} ms`,
  );
  console.log(`  so one server can feed about ${(workerMs / Math.max(serverMs, redisMs)).toFixed(0)} worker threads`);
}

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  if (!hasRedis) return console.log(`Skipped: ${MISSING_REDIS}`);
  if (process.platform !== "linux") return console.log("Skipped: needs Linux, for each thread's CPU time");
  await withFolder(async (dir) => {
    await addMarket(dir, "binance-spot", "SUIUSDT");
    for (const pair of STUDY_PAIRS) await addMarket(dir, "binance", pair);
    const port = await freePort();
    const url = `redis://127.0.0.1:${port}`;
    writeFileSync(join(dir, "settings_program.json"), JSON.stringify({ redis_url: url }));
    const redis = await startProcess("redis-server", redisArguments(port, dir), /Ready to accept/);
    const work = async (server: BenchServer): Promise<void> => {
      await server.saveSettings([userStrategy("binance-spot", "SUIUSDT")]);
      await measure("Runs of a year", USER_GRID, server, redis, url);
      await server.saveSettings([userStrategy("binance", "SUIUSDT")]);
      await measure("Runs of 23 days", study(25), server, redis, url);
    };
    await withServer(dir, work, { BURROW_MINE_LOCALLY: "0" }).finally(redis.stop);
  });
}
