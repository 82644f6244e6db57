import { expect, test } from "vitest";
import { judgeGrowth } from "../../scripts/support/growth.ts";

const passes = (at: (index: number) => number) =>
  judgeGrowth({ name: "heap", allowed: 8, samples: Array.from({ length: 180 }, (_, index) => at(index)) }).passed;

test("the soak's judge passes garbage and warming up, and fails a slow leak or a missing figure", () => {
  const garbage = (index: number) => (index % 7) * 15;
  expect(passes((index) => 50 + Math.min(index, 50) + garbage(index))).toBe(true);
  expect(passes((index) => 50 + index * 0.2 + garbage(index))).toBe(false);
  expect(passes(() => Number.NaN)).toBe(false);
});
