import { type Clock, sleep } from "../../platform/clock.ts";
import type { Chunk, ChunkResult } from "../work/tasks.ts";

/** Somewhere that chunks run: this machine's threads, or the workers behind Redis. */
export interface Venue {
  /** How many chunks it can hold now. */
  lanes(): number;
  /** How long a chunk should take: long enough to dwarf its own cost, short enough for progress and a stop. */
  readonly chunkMs: number;
  /** A rejection hands the chunk back, for any venue to try again. */
  run(chunk: Chunk, signal: AbortSignal): Promise<ChunkResult>;
}

export interface Supply {
  /** How many runs have not been taken. */
  left(): number;
  take(count: number): number[];
  prepare(numbers: number[]): Promise<Chunk>;
  /** Receives results in the order that their runs were taken, one call at a time. */
  commit(results: ChunkResult[]): Promise<void>;
}

interface Parcel {
  place: number;
  numbers: number[];
  attempts: number;
}

const MAX_CHUNK_RUNS = 4000;
const MAX_ATTEMPTS = 10;
/** After this many tries a chunk waits for the first venue, in case a remote worker is at fault. */
const ATTEMPTS_ANYWHERE = 2;
/** Bounds the rows that wait in memory for a slow chunk or a slow disk. */
const MAX_UNCOMMITTED_RUNS = 200_000;
const RECOUNT_LANES_MS = 250;

/** Keeps every lane busy, and commits in order, so that the rows are the same whoever computed them. */
export class Dispatcher {
  private readonly supply: Supply;
  private readonly venues: readonly Venue[];
  private readonly clock: Clock;
  private readonly busy = new Map<Venue, number>();
  private readonly returned: Parcel[] = [];
  private readonly finished = new Map<number, ChunkResult>();
  private readonly halt = new AbortController();
  private handedOut = 0;
  private nextToCommit = 0;
  private uncommittedRuns = 0;
  private isCommitting = false;
  private fault: { error: unknown } | undefined;
  private last = { runs: 0, msPerRun: Number.POSITIVE_INFINITY };
  private changed = new AbortController();

  constructor(supply: Supply, venues: readonly Venue[], clock: Clock) {
    this.supply = supply;
    this.venues = venues;
    this.clock = clock;
  }

  /** After an abort it commits what has finished, gaps or not, and resolves. */
  async run(signal: AbortSignal): Promise<void> {
    const halted = AbortSignal.any([signal, this.halt.signal]);
    for (;;) {
      if (!halted.aborted) this.fillLanes(halted);
      const isWorking = this.isCommitting || [...this.busy.values()].some((count) => count > 0);
      if (!isWorking && (halted.aborted || this.supply.left() + this.returned.length === 0)) break;
      this.changed = new AbortController();
      await sleep(this.clock, RECOUNT_LANES_MS, this.changed.signal);
    }
    if (this.fault) throw this.fault.error;
    const rest = [...this.finished].sort(([a], [b]) => a - b).map(([, result]) => result);
    if (rest.length > 0) await this.supply.commit(rest);
  }

  private fillLanes(signal: AbortSignal): void {
    for (const venue of this.venues) {
      while ((this.busy.get(venue) ?? 0) < venue.lanes()) {
        const parcel = this.takeReturned(venue) ?? this.takeNew(venue);
        if (!parcel) break;
        void this.carry(venue, parcel, signal);
      }
    }
  }

  private takeReturned(venue: Venue): Parcel | undefined {
    const isSurest = venue === this.venues.find((one) => one.lanes() > 0);
    const index = this.returned.findIndex(({ attempts }) => isSurest || attempts < ATTEMPTS_ANYWHERE);
    return index < 0 ? undefined : this.returned.splice(index, 1)[0];
  }

  private takeNew(venue: Venue): Parcel | undefined {
    const left = this.supply.left();
    if (left === 0 || this.uncommittedRuns >= MAX_UNCOMMITTED_RUNS) return undefined;
    const lanes = this.venues.reduce((sum, one) => sum + one.lanes(), 0);
    const share = Math.min(left, MAX_UNCOMMITTED_RUNS / 2) / lanes;
    // Chunks grow from one run as the cost becomes known, and shrink at the end so that all lanes finish together.
    const size = Math.min(venue.chunkMs / this.last.msPerRun, 4 * this.last.runs, share, MAX_CHUNK_RUNS);
    const numbers = this.supply.take(Math.max(Math.ceil(size), 1));
    this.uncommittedRuns += numbers.length;
    return { place: this.handedOut++, numbers, attempts: 0 };
  }

  private async carry(venue: Venue, parcel: Parcel, signal: AbortSignal): Promise<void> {
    this.busy.set(venue, (this.busy.get(venue) ?? 0) + 1);
    try {
      const chunk = await this.supply.prepare(parcel.numbers);
      signal.throwIfAborted();
      const result = await venue.run(chunk, signal);
      if (result.finished > 0) this.last = { runs: result.finished, msPerRun: result.computeMs / result.finished };
      this.finished.set(parcel.place, result);
    } catch (error) {
      if (++parcel.attempts < MAX_ATTEMPTS) this.returned.push(parcel);
      else this.fail(error);
    }
    this.busy.set(venue, (this.busy.get(venue) ?? 1) - 1);
    if (!signal.aborted) this.fillLanes(signal);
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
