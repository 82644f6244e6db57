import { type Clock, sleep } from "../../platform/clock.ts";

const PAUSES_MS = [300, 2000];
const MAX_FAULTS_IN_A_ROW = 4;
const LONGEST_PAUSE_MS = 60_000;

/** A failure that another attempt may well not have. */
export class PassingFault extends Error {
  /** How long the other side asked to be left alone. */
  readonly waitMs: number;

  constructor(message: string, waitMs = 0) {
    super(message);
    this.waitMs = waitMs;
  }
}

export async function withRetries<Result>(
  clock: Clock,
  signal: AbortSignal,
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      const pauseMs = PAUSES_MS[failures];
      if (!(error instanceof PassingFault) || pauseMs === undefined || error.waitMs > LONGEST_PAUSE_MS) throw error;
      await sleep(clock, Math.max(pauseMs, error.waitMs), signal);
    }
  }
}

/** Stops waiting once the signal aborts, for work that cannot itself be stopped. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Works through the items a few at a time, and then throws the first failure, if any. One bad item does not hold up
 * the others, but after several in a row the source is taken to be down, and no more are started.
 */
export async function inParallel<Item>(
  items: readonly Item[],
  workers: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const waiting = [...items];
  const faults: unknown[] = [];
  let inARow = 0;
  const worker = async (): Promise<void> => {
    for (let item = waiting.shift(); item !== undefined && inARow < MAX_FAULTS_IN_A_ROW; item = waiting.shift()) {
      try {
        await work(item);
        inARow = 0;
      } catch (error) {
        faults.push(error);
        inARow++;
      }
    }
  };
  await Promise.all(Array.from({ length: workers }, worker));
  if (faults.length > 0) throw faults[0];
}
