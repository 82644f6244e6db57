import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { MB, researchBudgetBytes } from "../settings/memory.ts";
import { readProgram } from "../settings/read.ts";
import { MemoryBudget } from "./memory-budget.ts";

/** It leaves 470 MB for jobs. */
const budgetOf = () => new MemoryBudget(() => 640 * MB);
const need = (mb: number, threadMb = 0) => ({ bytes: mb * MB, threadBytes: threadMb * MB });

/** Pieces of work that end when the test says so. */
function works() {
  const running = new Map<string, () => void>();
  return {
    work: (name: string) => () => new Promise<void>((end) => running.set(name, end)),
    async end(...names: string[]) {
      for (const name of names) {
        running.get(name)!();
        running.delete(name);
      }
      await nextTurn();
      return [...running.keys()];
    },
  };
}

test("the default budget leaves the bots their share of the limit", () => {
  const budgetMb = (limitMb: number, program = {}) => researchBudgetBytes(readProgram(program), limitMb * MB) / MB;
  expect([512, 1024, 8192].map((limitMb) => budgetMb(limitMb))).toEqual([256, 624, 6144]);
  expect(budgetMb(1024, { research_memory_mb: 2000 })).toBe(2000);
  expect(budgetMb(1024, { chart: { width: 4000, height: 4000 } })).toBe(452);
});

test("a job waits until it fits, a smaller one passes it, and one that is stopped leaves the line", async () => {
  const budget = budgetOf();
  const { work, end } = works();
  const stop = new AbortController();
  void budget.hold(need(300), {}, work("first"));
  const stopped = budget.hold(need(400), { signal: stop.signal }, work("stopped"));
  void budget.hold(need(300), {}, work("second"));
  void budget.hold(need(100), {}, work("small"));
  expect(await end()).toEqual(["first", "small"]);
  stop.abort(new Error("stopped"));
  await expect(stopped).rejects.toThrow("stopped");
  expect(await end("first", "small")).toEqual(["second"]);
});

test("a search borrows the threads that fit, and gives them up to a job beside it", async () => {
  const budget = budgetOf();
  const { work, end } = works();
  expect(budget.threadsFor(need(200, 100), 8)).toBe(3);
  void budget.hold(need(200, 100), {}, (onThread) => Promise.all([..."abcdef"].map((name) => onThread(work(name)))));
  expect(await end()).toEqual(["a", "b", "c"]);
  void budget.hold(need(250), {}, work("single"));
  expect(await end("a", "b")).toEqual(["c", "d"]);
  expect(await end("c")).toEqual(["d", "single"]);
  expect(await end("single")).toEqual(["d", "e", "f"]);
});

test("a call that needs nothing does not wait for a job that a lowered budget has outgrown", async () => {
  let total = 1024 * MB;
  const budget = new MemoryBudget(() => total);
  const answer = await budget.hold({ bytes: 500 * MB, threadBytes: 0 }, {}, () => {
    total = 256 * MB;
    return budget.holdForCall({ bytes: 0, threadBytes: 0 }, async () => "saved");
  });
  expect(answer).toBe("saved");
});
