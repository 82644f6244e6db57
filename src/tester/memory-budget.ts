import { AppError } from "../platform/errors.ts";
import { sizeOf } from "../platform/json-pieces.ts";
import { CACHE_SHARE, cacheBytesOf, inMb, MB } from "../settings/memory.ts";
import { minuteBytes } from "../sim/windows.ts";
import { testerText } from "./messages.ts";
import { LOADING_BYTES_PER_MINUTE, memoryNeeded, THREAD_BYTES } from "./plan/memory.ts";
import type { RunPlan } from "./plan/plan.ts";

/** In bytes. */
export interface Need {
  /** With one thread. */
  bytes: number;
  /** Each further thread. */
  threadBytes: number;
}

/** Runs a task on a job's own thread, or on a further one while there is memory to spare. */
export type OnThread = <Result>(task: () => Promise<Result>) => Promise<Result>;

interface Waiting {
  signal?: AbortSignal | undefined;
  /** Called when it cannot start at once. */
  onWait?(): void;
}

/** The process itself, and its thread for reading results. */
const PROCESS_BYTES = 130 * MB;
/** The part of that which is for what the thread reads. */
const READING_BYTES = 20 * MB;
/** A report's bytes, its text and its objects. */
const READING_FACTOR = 3;
/** Settings are checked, printed and read back. */
const SAVING_FACTOR = 6;
/** A call that is no job has nothing to come back to, so it does not wait for the end of a search. */
const CALLER_PATIENCE_MS = 30_000;

export function needOf(plan: RunPlan): Need {
  const bytes = memoryNeeded(plan, 1);
  return { bytes, threadBytes: memoryNeeded(plan, 2) - bytes };
}

export function needOfReading(fileBytes: number): Need {
  return { bytes: Math.max(0, fileBytes * READING_FACTOR - READING_BYTES), threadBytes: 0 };
}

/** For settings that a caller sent. */
export function needOfSaving(given: unknown): Need {
  const bytes = sizeOf(given, Number.POSITIVE_INFINITY) * SAVING_FACTOR;
  return { bytes: Math.max(0, bytes - READING_BYTES), threadBytes: 0 };
}

/** For candles that are held whole, and made into bars on a thread. */
export function needOfCandles(pairs: number, minutes: number): Need {
  return { bytes: THREAD_BYTES + minutes * (LOADING_BYTES_PER_MINUTE + pairs * minuteBytes(true)), threadBytes: 0 };
}

/** Shares the budget among jobs. Each holds what it needs with one thread, and borrows further threads task by task. */
export class MemoryBudget {
  readonly totalBytes: () => number;
  private held = 0;
  private lent = 0;
  private readonly jobs = new Set<{ bytes: number; start(): void }>();
  private readonly tasks = new Set<(mayBorrow: boolean) => boolean>();

  constructor(totalBytes: () => number) {
    this.totalBytes = totalBytes;
  }

  /** What the whole process takes for this alone, on so many threads. */
  peakBytes({ bytes, threadBytes }: Need, threads = 1): number {
    return this.totalBytes() - this.room() + bytes + (threads - 1) * threadBytes;
  }

  /** Refuses what could not run even alone. */
  check(need: Need): void {
    if (need.bytes <= this.room()) return;
    // The cache grows with the budget, and the figure must be one that is enough when it is set.
    const least = need.bytes + PROCESS_BYTES;
    const needed_mb = inMb(least + cacheBytesOf(least / (1 - CACHE_SHARE)));
    throw new AppError(400, testerText.memory_too_small({ needed_mb, budget_mb: inMb(this.totalBytes()) }));
  }

  /** As many of the wanted threads as fit, and at least one. */
  threadsFor({ bytes, threadBytes }: Need, wanted: number): number {
    return Math.min(wanted, 1 + Math.max(0, Math.floor((this.room() - bytes) / threadBytes)));
  }

  /** Waits until it fits beside the others. Work must not wait for other work that holds memory. */
  async hold<Result>(need: Need, waiting: Waiting, work: (onThread: OnThread) => Promise<Result>): Promise<Result> {
    this.check(need);
    await this.take(need.bytes, waiting);
    try {
      return await work(this.threadsOf(need));
    } finally {
      this.held -= need.bytes;
      this.advance();
    }
  }

  /** As `hold`, for a caller who is waiting for the answer. */
  holdForCall<Result>(need: Need, work: () => Promise<Result>): Promise<Result> {
    if (need.bytes === 0) return work();
    const signal = AbortSignal.timeout(CALLER_PATIENCE_MS);
    return this.hold(need, { signal }, work).catch((error: unknown) => {
      if (!signal.aborted || error !== signal.reason) throw error;
      const free_mb = inMb(Math.max(0, this.room() - this.held));
      throw new AppError(409, testerText.memory_in_use({ needed_mb: inMb(need.bytes), free_mb }));
    });
  }

  private room(): number {
    const total = this.totalBytes();
    return total - PROCESS_BYTES - cacheBytesOf(total);
  }

  private take(bytes: number, { signal, onWait }: Waiting): Promise<void> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        this.jobs.delete(job);
        reject(signal?.reason);
        this.advance();
      };
      const start = (): void => {
        signal?.removeEventListener("abort", giveUp);
        resolve();
      };
      const job = { bytes, start };
      signal?.addEventListener("abort", giveUp);
      this.jobs.add(job);
      this.advance();
      if (this.jobs.has(job)) onWait?.();
    });
  }

  private threadsOf({ threadBytes }: Need): OnThread {
    let isOwnBusy = false;
    return async (task) => {
      const isOwn = await new Promise<boolean>((resolve) => {
        this.tasks.add((mayBorrow) => {
          if (isOwnBusy && !(mayBorrow && this.held + this.lent + threadBytes <= this.room())) return false;
          resolve(!isOwnBusy);
          if (isOwnBusy) this.lent += threadBytes;
          isOwnBusy = true;
          return true;
        });
        this.advance();
      });
      try {
        return await task();
      } finally {
        if (isOwn) isOwnBusy = false;
        else this.lent -= threadBytes;
        this.advance();
      }
    };
  }

  private advance(): void {
    const room = this.room();
    let mayBorrow = true;
    for (const job of this.jobs) {
      // With nothing held, even one that a lowered budget has outgrown goes on, or it would wait for ever.
      if (this.held > 0 && this.held + job.bytes > room) continue;
      if (this.lent > 0 && this.held + this.lent + job.bytes > room) mayBorrow = false;
      else {
        this.jobs.delete(job);
        this.held += job.bytes;
        job.start();
      }
    }
    for (const tryToStart of this.tasks) if (tryToStart(mayBorrow)) this.tasks.delete(tryToStart);
  }
}
