import { type Clock, sleep } from "../../platform/clock.ts";
import type { Chunk, ChunkResult, ChunkRunner } from "../work/tasks.ts";

export interface Supply {
  /** How many runs have not been taken. */
  left(): number;
  take(count: number): number[];
  prepare(numbers: number[]): Promise<Chunk>;
  /** Receives results in the order that their runs were taken, one call at a time. */
  commit(results: ChunkResult[]): Promise<void>;
}

interface PendingChunk {
  place: number;
  numbers: number[];
  attempts: number;
}

const MAX_CHUNK_RUNS = 4000;
const MAX_ATTEMPTS = 10;
/** After this many tries a chunk waits for the first runner, in case a remote worker is at fault. */
const ATTEMPTS_ANYWHERE = 2;
/** Bounds the rows that wait in memory for a slow chunk or a slow disk. */
const MAX_UNCOMMITTED_RUNS = 200_000;
const RECOUNT_CAPACITY_MS = 250;

/** Keeps every runner busy, and commits in order, so that the rows are the same whoever computed them. */
export class ChunkScheduler {
  private readonly supply: Supply;
  private readonly runners: readonly ChunkRunner[];
  private readonly clock: Clock;
  private readonly busy = new Map<ChunkRunner, number>();
  private readonly returned: PendingChunk[] = [];
  private readonly finished = new Map<number, ChunkResult>();
  private readonly halt = new AbortController();
  private handedOut = 0;
  private nextToCommit = 0;
  private uncommittedRuns = 0;
  private isCommitting = false;
  private fault: { error: unknown } | undefined;
  private last = { runs: 0, msPerRun: Number.POSITIVE_INFINITY };
  private changed = new AbortController();

  constructor(supply: Supply, runners: readonly ChunkRunner[], clock: Clock) {
    this.supply = supply;
    this.runners = runners;
    this.clock = clock;
  }

  /** After an abort it commits what has finished, gaps or not, and resolves. */
  async run(signal: AbortSignal): Promise<void> {
    const halted = AbortSignal.any([signal, this.halt.signal]);
    for (;;) {
      if (!halted.aborted) this.fillRunners(halted);
      const isWorking = this.isCommitting || [...this.busy.values()].some((count) => count > 0);
      if (!isWorking && (halted.aborted || this.supply.left() + this.returned.length === 0)) break;
      this.changed = new AbortController();
      await sleep(this.clock, RECOUNT_CAPACITY_MS, this.changed.signal);
    }
    if (this.fault) throw this.fault.error;
    const rest = [...this.finished].sort(([a], [b]) => a - b).map(([, result]) => result);
    if (rest.length > 0) await this.supply.commit(rest);
  }

  private fillRunners(signal: AbortSignal): void {
    for (const runner of this.runners) {
      while ((this.busy.get(runner) ?? 0) < runner.capacity()) {
        const pending = this.takeReturned(runner) ?? this.takeNew(runner);
        if (!pending) break;
        void this.carry(runner, pending, signal);
      }
    }
  }

  private takeReturned(runner: ChunkRunner): PendingChunk | undefined {
    const isSurest = runner === this.runners.find((one) => one.capacity() > 0);
    const index = this.returned.findIndex(({ attempts }) => isSurest || attempts < ATTEMPTS_ANYWHERE);
    return index < 0 ? undefined : this.returned.splice(index, 1)[0];
  }

  private takeNew(runner: ChunkRunner): PendingChunk | undefined {
    const left = this.supply.left();
    if (left === 0 || this.uncommittedRuns >= MAX_UNCOMMITTED_RUNS) return undefined;
    const capacity = this.runners.reduce((sum, one) => sum + one.capacity(), 0);
    const share = Math.min(left, MAX_UNCOMMITTED_RUNS / 2) / capacity;
    // Chunks grow from one run as the cost becomes known, and shrink at the end so that all runners finish together.
    const size = Math.min(runner.chunkMs / this.last.msPerRun, 4 * this.last.runs, share, MAX_CHUNK_RUNS);
    const numbers = this.supply.take(Math.max(Math.ceil(size), 1));
    this.uncommittedRuns += numbers.length;
    return { place: this.handedOut++, numbers, attempts: 0 };
  }

  private async carry(runner: ChunkRunner, pending: PendingChunk, signal: AbortSignal): Promise<void> {
    this.busy.set(runner, (this.busy.get(runner) ?? 0) + 1);
    try {
      const chunk = await this.supply.prepare(pending.numbers);
      signal.throwIfAborted();
      const result = await runner.run(chunk, signal);
      if (result.finished > 0) this.last = { runs: result.finished, msPerRun: result.computeMs / result.finished };
      this.finished.set(pending.place, result);
    } catch (error) {
      if (++pending.attempts < MAX_ATTEMPTS) this.returned.push(pending);
      else this.fail(error);
    }
    this.busy.set(runner, (this.busy.get(runner) ?? 1) - 1);
    if (!signal.aborted) this.fillRunners(signal);
    if (!this.isCommitting) void this.commitInOrder();
  }

  private async commitInOrder(): Promise<void> {
    this.isCommitting = true;
    try {
      while (!this.fault && this.finished.has(this.nextToCommit)) {
        const results: ChunkResult[] = [];
        for (let next = this.finished.get(this.nextToCommit); next; next = this.finished.get(this.nextToCommit)) {
          results.push(next);
          this.finished.delete(this.nextToCommit++);
        }
        await this.supply.commit(results);
        for (const { finished } of results) this.uncommittedRuns -= finished;
      }
    } catch (error) {
      this.fail(error);
    }
    this.isCommitting = false;
    this.changed.abort();
  }

  private fail(error: unknown): void {
    this.fault ??= { error };
    this.halt.abort();
  }
}
