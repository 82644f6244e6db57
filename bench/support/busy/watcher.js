// A thread that calls `list_bots` again and again. On the thread that makes the heavy calls, it would time that one too.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";

const CALL_EVERY_MS = 50;
const MINUTE_MS = 60_000;

/** @type {{ url: string, headers: Record<string, string>, pid: number, untilMs: number, closes: number[] }} */
const { url, headers, pid, untilMs, closes } = workerData;
const cpuMs = () => Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, "latin1"), 10) / 1e6;

/** @type {import("./server.ts").Watch} */
const seen = { waitsMs: [], cpuMs: [], delaysMs: new Map() };
// The first call loads this thread's HTTP client.
await (await fetch(url, { headers })).arrayBuffer();
for (; Date.now() < untilMs; await sleep(CALL_EVERY_MS)) {
  const [startedMs, cpuBefore] = [performance.now(), cpuMs()];
  const text = await (await fetch(url, { headers })).text();
  seen.waitsMs.push(performance.now() - startedMs);
  seen.cpuMs.push(cpuMs() - cpuBefore);
  for (const { symbol, last_bar_time, state } of JSON.parse(text)) {
    const close = Date.parse(last_bar_time ?? "") + MINUTE_MS;
    const key = `${symbol} ${close}`;
    if (state === "running" && closes.includes(close) && !seen.delaysMs.has(key)) {
      seen.delaysMs.set(key, Date.now() - close);
    }
  }
}
for (const times of [seen.waitsMs, seen.cpuMs]) times.sort((a, b) => a - b);
parentPort?.postMessage(seen);
