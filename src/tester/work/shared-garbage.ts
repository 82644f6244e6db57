// V8 does not count shared memory when it decides to collect garbage, and frees it only once every thread that has seen
// it has collected. Left alone, the candles of hundreds of pairs would pile up.

import { BroadcastChannel } from "node:worker_threads";

const CHANNEL = "burrow: collect garbage";
const MOST_GROWTH_BYTES = 48 * 2 ** 20;
const LOOK_EVERY_MS = 100;

let isCollecting = false;

/** The inspector needs no V8 flag, which would double the time that a thread takes to start. */
async function collect(): Promise<void> {
  if (isCollecting) return;
  isCollecting = true;
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  session.disconnect();
  isCollecting = false;
}

/** For the thread that loads candles, in a process without bots: a collection holds it for tens of milliseconds. */
export function limitSharedGarbage(): void {
  const channel = new BroadcastChannel(CHANNEL).unref();
  let leastBytes = Number.POSITIVE_INFINITY;
  setInterval(() => {
    const bytes = process.memoryUsage().arrayBuffers;
    leastBytes = Math.min(leastBytes, bytes);
    if (bytes - leastBytes < MOST_GROWTH_BYTES) return;
    leastBytes = bytes;
    channel.postMessage(null);
    void collect();
  }, LOOK_EVERY_MS).unref();
}

/** For the threads that it hands candles to. */
export function collectWhenAsked(): void {
  new BroadcastChannel(CHANNEL).unref().onmessage = collect;
}
