import { setImmediate } from "node:timers/promises";

const SLICE_MS = 2;

/** Returns a function to await inside a long loop. It lets requests and bots run once a slice of time is used up. */
export function pacer(): () => Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < sliceEnd) return;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  };
}
