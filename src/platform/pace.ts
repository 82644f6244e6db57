// Long work on the bots' thread is cut into slices. One slice runs in each turn of the event loop, however many wait,
// so the bots' timers and sockets are served between any two.

/** Awaited inside a long loop. It gives up the thread once a slice of time is used up. */
export type Pace = () => Promise<void>;

interface Queue {
  /** The slices that it has had in a row, or `URGENT`. The lowest goes first. */
  turns: number;
  waiting: { rank: number; wake(): void }[];
}

const SLICE_MS = 2;
/** A queue goes before the others for this many slices, so that a short call does not wait for long ones. */
const EARLY_TURNS = 20;
const URGENT = -1;
/** Long enough for most urgent calls to end in. */
const URGENT_SLICE_MS = 10;
/** One turn in so many goes to whichever has waited longest, so that a run of short calls starves nothing. */
const FAIR_EVERY = 4;
/** Urgent work puts that turn off for so many, which is enough for a call to end in. */
const URGENT_TURNS = 4;

/** The one that was served longest ago comes first. */
const queues = new Map<unknown, Queue>();
let lastRank = 0;
let sinceFair = 0;

function wakeNext(): void {
  let next: [unknown, Queue] | undefined;
  const hasUrgent = [...queues.values()].some(({ turns, waiting }) => turns === URGENT && waiting.length > 0);
  const isFair = sinceFair >= FAIR_EVERY - 1 + (hasUrgent ? URGENT_TURNS : 0);
  for (const [key, queue] of queues) {
    if (queue.waiting.length === 0) queues.delete(key);
    else if (!next || (!isFair && queue.turns < next[1].turns)) next = [key, queue];
  }
  sinceFair = next && !isFair ? sinceFair + 1 : 0;
  if (!next) return;
  const [key, { turns, waiting }] = next;
  queues.delete(key);
  queues.set(key, { turns: turns === URGENT ? URGENT : Math.min(turns + 1, EARLY_TURNS), waiting });
  waiting.shift()?.wake();
  setImmediate(wakeNext);
}

function paceIn(key: unknown, turns: number, sliceEnd: number): Pace {
  const rank = ++lastRank;
  return async () => {
    if (performance.now() < sliceEnd) return;
    if (queues.size === 0) setImmediate(wakeNext);
    const queue = queues.get(key) ?? { turns, waiting: [] };
    queues.set(key, queue);
    const place = queue.waiting.findLastIndex((other) => other.rank <= rank) + 1;
    await new Promise<void>((wake) => queue.waiting.splice(place, 0, { rank, wake }));
    sliceEnd = performance.now() + (turns === URGENT ? URGENT_SLICE_MS : SLICE_MS);
  };
}

/** For work that takes turns with all other long work. */
export function pacer(): Pace {
  return paceIn(Symbol(), EARLY_TURNS, performance.now() + SLICE_MS);
}

/** Gives up the thread whatever the time, for work whose order of steps must not depend on the machine's speed. */
export function nextSlice(): Promise<void> {
  return paceIn(Symbol(), EARLY_TURNS, 0)();
}

/** As `nextSlice`, for trading that must not wait behind long calls. */
export function urgentSlice(): Promise<void> {
  return paceIn(Symbol(), URGENT, 0)();
}

/** Whether a later turn of the event loop has a slice to run. A simulated clock must not pass that by. */
export function hasWaitingSlices(): boolean {
  return queues.size > 0;
}

/**
 * For a call, which waits for its first slice too. The calls of one queue are served oldest first, so a flood of them
 * costs others no more than one does, and their replies are not all in memory at once.
 */
export function callPacer(queue: string, isUrgent = false): Pace {
  return paceIn(queue, isUrgent ? URGENT : 0, 0);
}

/** As `map`, in slices. */
export async function mapPaced<Item, Result>(
  items: Iterable<Item>,
  pace: Pace,
  step: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    await pace();
    results.push(await step(item));
  }
  return results;
}
