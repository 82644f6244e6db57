import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile } from "../../src/platform/package.ts";
import type { FullRunView, StatusView } from "../../src/tester/views.ts";
import { residentMb } from "./peak-memory.ts";

const CLOSED_PORT = "http://127.0.0.1:1";
const OFFLINE = { BURROW_ARCHIVE_URL: CLOSED_PORT, BURROW_EXCHANGE_URL: CLOSED_PORT, BURROW_TELEGRAM_URL: CLOSED_PORT };
const POLL_MS = 100;

export interface Started {
  child: ChildProcessWithoutNullStreams;
  output(): string;
  stop(): Promise<void>;
}

/** Resolves once the program has printed `ready`. */
export async function startProcess(command: string, args: string[], ready: RegExp, env = {}): Promise<Started> {
  const child = spawn(command, args, { env: { ...process.env, ...OFFLINE, ...env } });
  const closed = once(child, "close");
  let output = "";
  await new Promise<void>((resolve, reject) => {
    const hear = (chunk: Buffer): void => {
      output += chunk;
      if (ready.test(output)) resolve();
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    closed.then(() => reject(new Error(`${command} ended:\n${output}`)), reject);
  });
  const stop = async (): Promise<void> => {
    child.kill("SIGTERM");
    await closed;
  };
  return { child, output: () => output, stop };
}

export function startBurrow(args: string[], ready: RegExp, env = {}): Promise<Started> {
  const flags = process.env.BENCH_NODE_FLAGS?.split(" ") ?? [];
  return startProcess(process.execPath, [...flags, builtFile("cli/main.js"), ...args], ready, env);
}

const procNumbers = (path: string): number[] =>
  readFileSync(path, "utf8")
    .replace(/^.*\) /, "")
    .split(" ")
    .filter(Boolean)
    .map(Number);

/** With the children that have ended, and those that still run. */
function cpuTicksOf(pid: number): number {
  const own = procNumbers(`/proc/${pid}/stat`).slice(11, 15);
  const children = procNumbers(`/proc/${pid}/task/${pid}/children`).map(cpuTicksOf);
  return [...own, ...children].reduce((sum, ticks) => sum + ticks);
}

/** CPU time so far, where the system tells it: of a process with its children, or of its main thread. */
export function cpuMsOf({ child: { pid } }: Started, part: "process" | "main thread" = "process"): number {
  if (pid === undefined || !existsSync(`/proc/${pid}/task/${pid}/children`)) return Number.NaN;
  return part === "process" ? 10 * cpuTicksOf(pid) : procNumbers(`/proc/${pid}/task/${pid}/schedstat`)[0]! / 1e6;
}

/** Resident memory, where the system tells it: of a process with its children, research among them. */
export function memoryMbOf({ child: { pid } }: Started): number {
  return pid !== undefined && existsSync(`/proc/${pid}`) ? residentMb(pid) : Number.NaN;
}

export interface Mined {
  runs: number;
  /** From the call until the run has ended, with its summary written. */
  ms: number;
  cpuMs: number;
}

export function fastest(passes: Mined[]): Mined {
  return passes.reduce((best, pass) => (pass.ms < best.ms ? pass : best));
}

/** A real server in a process of its own, called over HTTP. */
export class BenchServer {
  readonly process: Started;
  private readonly url: string;
  private sweeps = 0;

  constructor(started: Started) {
    this.process = started;
    this.url = /running at (\S+)/.exec(started.output())![1]!;
  }

  async call<Reply = unknown>(path: string, body?: unknown): Promise<Reply> {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${this.url}/api/${path}`, body === undefined ? {} : post);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  async fullRun(): Promise<FullRunView> {
    return (await this.call<StatusView>("tester/status")).run;
  }

  memoryMb(): number {
    return memoryMbOf(this.process);
  }

  async saveSettings(settings: object[]): Promise<void> {
    await this.call("tester/settings/import", { settings, folder: "", on_conflict: "replace" });
  }

  /** Mines into a folder of its own, unless the config names one. `watch` sees each poll. */
  async mine(config: object, watch?: (run: FullRunView) => Promise<void> | void): Promise<Mined> {
    const [startedMs, cpuBefore] = [Date.now(), cpuMsOf(this.process)];
    await this.call("tester/run", { config: { name_comment: `sweep_${process.pid}_${++this.sweeps}`, ...config } });
    for (;;) {
      await sleep(POLL_MS);
      const run = await this.fullRun();
      await watch?.(run);
      if (run.active) continue;
      if (run.status !== "Completed" || run.runs_failed > 0) throw new Error(`${run.status}: ${run.message}`);
      const ms = Date.parse(run.finished_utc ?? "") - startedMs;
      return { runs: run.runs_done, ms, cpuMs: cpuMsOf(this.process) - cpuBefore };
    }
  }

  /** One pass to load the candles and compile, then the best of some more, as the peers are timed. */
  async mineRepeatedly(config: object, passes = 3): Promise<{ first: Mined; best: Mined }> {
    const first = await this.mine(config);
    const later: Mined[] = [];
    for (let pass = 0; pass < passes; pass++) later.push(await this.mine(config));
    return { first, best: fastest(later) };
  }
}

export async function withFolder<Result>(work: (dir: string) => Promise<Result>): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), "burrow-bench-"));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export async function withServer<Result>(
  dir: string,
  work: (server: BenchServer) => Promise<Result>,
  env = {},
): Promise<Result> {
  const started = await startBurrow(["start", "--dir", dir, "--port", "0"], /claude mcp add/, env);
  try {
    return await work(new BenchServer(started));
  } finally {
    await started.stop();
  }
}
