import { setImmediate as nextTurn } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { callPacer, hasWaitingSlices, nextSlice, type Pace, pacer, urgentSlice } from "./pace.ts";

beforeEach(async () => {
  while (hasWaitingSlices()) await nextTurn();
});

/** Uses up each slice, and notes when it had one. */
async function work(name: string, slices: number, pace: Pace, served: string[]) {
  for (let slice = 0; slice < slices; slice++) {
    for (const end = performance.now() + 2.1; performance.now() < end; );
    await pace();
    served.push(name);
  }
}

test("the event loop turns between any two slices, however many wait", async () => {
  const served: string[] = [];
  let immediate: NodeJS.Immediate;
  const turn = () => {
    served.push("|");
    immediate = setImmediate(turn);
  };
  turn();
  await Promise.all(["a", "b", "c"].map((name) => work(name, 2, pacer(), served)));
  clearImmediate(immediate!);
  expect(served.join("")).toMatch(/^\|+a\|+b\|+c\|+a\|+b\|+c$/);
});

test("a short call passes long work and a flood of other calls, which end oldest first; the fourth turn is fair", async () => {
  const served: string[] = [];
  await Promise.all([
    work("long", 1, pacer(), served),
    ...["first", "second"].map((name) => work(name, 2, callPacer("flood"), served)),
    work("short", 1, callPacer("other"), served),
  ]);
  expect(served).toEqual(["first", "short", "first", "long", "second", "second"]);
});

/** Calls that each take one slice and follow each other without a gap, until `work` has ended. Answers how many ran. */
async function callsDuring(work: () => Promise<unknown>, isUrgent = false): Promise<number> {
  let [calls, isOver] = [0, false];
  const flood = Array.from({ length: 8 }, async (_, caller) => {
    for (; !isOver && calls < 5000; calls++) await callPacer(`flood ${caller}`, isUrgent)();
  });
  await work();
  const during = calls;
  isOver = true;
  await Promise.all(flood);
  return during;
}

const tenTimes = (slice: () => Promise<void>) => async () => {
  for (let count = 0; count < 10; count++) await slice();
};

test.each([false, true])("long work goes on during a flood of short calls (urgent: %s)", async (isUrgent) => {
  expect(await callsDuring(tenTimes(nextSlice), isUrgent)).toBeLessThan(500);
});

test("an urgent call of a few slices ends before long work has a turn", async () => {
  const served: string[] = [];
  const urgent = async () => {
    for (let slice = 0; slice < 5; slice++) served.push(await urgentSlice().then(() => "urgent"));
  };
  await Promise.all([work("long", 1, pacer(), served), urgent()]);
  expect(served.indexOf("long")).toBe(5);
});

test("urgent work goes before a flood of short calls", async () => {
  expect(await callsDuring(tenTimes(urgentSlice))).toBeLessThan(6);
});
