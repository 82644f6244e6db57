import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { AppError } from "../../platform/errors.ts";
import { builtFile } from "../../platform/package.ts";
import { THREAD_NICENESS } from "../../platform/priority.ts";
import { testerText } from "../messages.ts";
import { askToStop, type StopFlag, type Tasks } from "./tasks.ts";

export const CORES = availableParallelism();

const MAX_WAITING_TASKS = 64;
const STOP_WITHIN_MS = 500;
const IDLE_THREAD_MS = 30_000;

/** `max_parallel_runs` and the like: 0 is every core, and more than the cores gains nothing. */
export function threadsFor(wanted: number): number {
  return wanted > 0 ? Math.min(wanted, CORES) : CORES;
}

/** Worker threads, started on demand and ended when idle. */
export class Pool {
  /** Where a thread keeps a long run's trades and fills. */
  scratchFolder: string | undefined;
  private readonly maxThreads: number;
  /** Of the tasks under way. A file of candles is closed when nothing on this thread refers to it. */
  private readonly inputs = new Map<StopFlag, unknown>();
  private threads: Promise<Piscina> | undefined;
  private startingAhead: Promise<void> | undefined;

  /** One more than the cores, so that a single run finds a thread while a sweep has all the others. */
  constructor(maxThreads = CORES + 1) {
    this.maxThreads = maxThreads;
  }

  /** An abort asks the task to end early, with what it finished. One that is deep in a run loses its thread, and rejects. */
  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const stop = new Int32Array(new SharedArrayBuffer(4));
    const cutOff = signal && new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const raise = (): void => {
      if (askToStop(stop)) timer = setTimeout(() => cutOff?.abort(signal?.reason), STOP_WITHIN_MS);
    };
    if (signal?.aborted) raise();
    signal?.addEventListener("abort", raise);
    this.inputs.set(stop, input);
    try {
      this.threads ??= this.startThreads();
      return await (await this.threads).run(
        { name, input, stop, scratchFolder: this.scratchFolder },
        { signal: cutOff?.signal ?? null },
      );
    } finally {
      this.inputs.delete(stop);
      clearTimeout(timer);
      signal?.removeEventListener("abort", raise);
    }
  }

  /** An abort ends the task's thread, and rejects. Only for work that writes nothing. */
  async runUntil<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.threads ??= this.startThreads();
    return (await this.threads).run({ name, input }, { signal });
  }

  /** Resolves once a thread has begun to load its code, which `warmUp` then waits for. */
  async startAhead(): Promise<void> {
    this.startingAhead = this.run("warmUp", false).catch(() => {});
    await this.threads;
  }

  /** Wait for it before the first task, which would otherwise find these threads busy and start yet another. */
  async warmUp(threads: number, withReports: boolean): Promise<void> {
    await this.startingAhead;
    // Whatever fails here fails again in the task that follows, which reports it.
    await Promise.allSettled(Array.from({ length: threads }, () => this.run("warmUp", withReports)));
  }

  /** For work that a caller waits on, which no queue of runs bounds. */
  async requireRoom(): Promise<void> {
    if (((await this.threads)?.queueSize ?? 0) < MAX_WAITING_TASKS) return;
    throw new AppError(429, testerText.simulations_waiting({ limit: MAX_WAITING_TASKS }));
  }

  /** Tasks that are under way reject. */
  async stop(): Promise<void> {
    const threads = this.threads;
    this.threads = undefined;
    await (await threads)?.destroy();
  }

  private async startThreads(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const threads = new Piscina({
      filename: builtFile("tester/work/main.js"),
      minThreads: 0,
      maxThreads: this.maxThreads,
      idleTimeout: IDLE_THREAD_MS,
      niceIncrement: THREAD_NICENESS,
      // What a run allocates dies with it, so more room than this would only be memory spent on every thread.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
      atomics: "disabled",
      recordTiming: false,
      // A loader that the main thread was started with has no part in running built files.
      execArgv: [],
    });
    // A thread that dies rejects its own task. One that dies idle is replaced, and must not end the program.
    threads.on("error", () => {});
    return threads;
  }
}
