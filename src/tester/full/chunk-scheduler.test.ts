import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { systemClock } from "../../platform/clock.ts";
import { seededRandom } from "../../platform/random.ts";
import { ChunkScheduler } from "./chunk-scheduler.ts";

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

function runner(capacity: number, random, failureRate = 0) {
  const load = { now: 0, most: 0 };
  async function run({ numbers }) {
    load.most = Math.max(load.most, ++load.now);
    while (random() < 0.8) await nextTurn();
    load.now--;
    if (random() < failureRate) throw new Error("lost");
    return { numbers, finished: numbers.length, computeMs: numbers.length };
  }
  return { capacity: () => capacity, chunkMs: 7, run, load };
}

function dispatch(count: number, runners, onCommit = (_committed, _abort) => {}) {
  const waiting = upTo(count);
  const committed = [];
  const abort = new AbortController();
  const supply = {
    left: () => waiting.length,
    take: (size) => waiting.splice(0, size),
    prepare: async (numbers) => ({ numbers }),
    async commit(results) {
      await nextTurn();
      committed.push(...results.flatMap(({ numbers }) => numbers));
      onCommit(committed, abort);
    },
  };
  return new ChunkScheduler(supply, runners, systemClock).run(abort.signal).then(() => committed);
}

test.each([1, 8])(
  "%i threads commit every run once and in order, beside a runner that loses chunks",
  async (capacity) => {
    for (const failureRate of [0, 0.3, 1]) {
      const random = seededRandom(capacity);
      const local = runner(capacity, random);
      expect(await dispatch(500, [local, runner(4, random, failureRate)])).toEqual(upTo(500));
      expect(local.load.most).toBe(capacity);
    }
  },
);

test("a stop keeps what has finished, once each", async () => {
  const committed = await dispatch(5000, [runner(8, seededRandom(1))], (so, abort) => so.length > 100 && abort.abort());
  expect(committed.length).toBeLessThan(5000);
  expect(committed).toEqual(upTo(committed.length));
});

test("a chunk that always fails, or a failed write, ends the work with its error", async () => {
  await expect(dispatch(50, [runner(2, seededRandom(1), 1)])).rejects.toThrow("lost");
  const failWrite = () => {
    throw new Error("disk full");
  };
  await expect(dispatch(50, [runner(2, seededRandom(1))], failWrite)).rejects.toThrow("disk full");
});
