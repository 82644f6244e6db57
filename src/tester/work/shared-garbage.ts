// V8 does not count shared memory when it decides to collect garbage, and frees it only once every thread that has seen
// it has collected. Left alone, the candles of hundreds of pairs would pile up.

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { BroadcastChannel } from "node:worker_threads";

const CHANNEL = "burrow: collect garbage";
const MOST_GROWTH_BYTES = 48 * 2 ** 20;
const LOOK_EVERY_MS = 100;

let collectGarbage: (() => void) | undefined;

function collect(): void {
  collectGarbage ??= runInNewContext("gc");
  collectGarbage?.();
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
    // Not before it is needed, since threads take twice as long to start once any flag is set.
    if (!collectGarbage) setFlagsFromString("--expose-gc");
    channel.postMessage(null);
    collect();
  }, LOOK_EVERY_MS).unref();
}

/** For the threads that it hands candles to. */
export function collectWhenAsked(): void {
  let asked: NodeJS.Immediate | undefined;
  new BroadcastChannel(CHANNEL).unref().onmessage = () => {
    // Many requests may have come during one task.
    clearImmediate(asked);
    asked = setImmediate(collect);
  };
}
