import { expect, test } from "vitest";
import { randomBelow, seededRandom } from "./random.ts";

const take = (seed: number) => Array.from({ length: 5 }, seededRandom(seed));

test("a seed repeats its numbers, and another seed does not", () => {
  expect(take(7)).toEqual(take(7));
  expect(new Set([7, 8, -7, 7 + 2 ** 32].flatMap(take)).size).toBe(20);
});

test.each([10, 10 * 2 ** 40])("whole numbers below %d are spread evenly", (bound) => {
  const random = seededRandom(1);
  const tenths = new Array(10).fill(0);
  for (let draw = 0; draw < 20_000; draw++) tenths[Math.floor((randomBelow(random, bound) / bound) * 10)]++;
  expect(tenths).toHaveLength(10);
  for (const count of tenths) expect(Math.abs(count - 2000)).toBeLessThan(170);
});
