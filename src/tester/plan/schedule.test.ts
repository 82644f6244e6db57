import fc from "fast-check";
import { expect, test } from "vitest";
import { indexesOf } from "../../settings/mining/combinations.ts";
import { Schedule } from "./schedule.ts";

function scheduleOf(axes, { groups = 1, sample = 0, shuffle_miner = false, seed = 1 } = {}) {
  const grid = {
    count: axes.reduce((product, [, size]) => product * size, 1),
    axes: axes.map(([path, size]) => ({
      values: Array(size).fill(0),
      targets: [{ settings: 0, path: path.split(".") }],
    })),
  };
  const runsPerGroup = Math.min(sample || grid.count, grid.count);
  const schedule = new Schedule({
    grid,
    runsPerGroup,
    groups: Array(groups).fill({}),
    config: { shuffle_miner, seed },
  });
  const numbers = Array.from({ length: groups * runsPerGroup }, (_, place) => schedule.numberAt(place));
  return { grid, runsPerGroup, numbers, combinations: numbers.map((number) => schedule.combinationOf(number)) };
}

test("any schedule holds each run once, and each group the same distinct combinations", () => {
  const axis = fc.tuple(fc.constantFrom("mrs2.x", "basic.symbol", "basic.time_frame"), fc.integer({ min: 1, max: 5 }));
  const options = fc.record({
    groups: fc.integer({ min: 1, max: 3 }),
    sample: fc.nat(40),
    shuffle_miner: fc.boolean(),
    seed: fc.integer(),
  });
  fc.assert(
    fc.property(fc.array(axis, { maxLength: 3 }), options, (axes, chosen) => {
      const { grid, runsPerGroup, numbers, combinations } = scheduleOf(axes, chosen);
      expect(numbers.toSorted((a, b) => a - b)).toEqual(numbers.map((_, index) => index + 1));
      expect(new Set(combinations).size).toBe(runsPerGroup);
      expect(combinations.every((one) => Number.isInteger(one) && one >= 1 && one <= grid.count)).toBe(true);
    }),
    { seed: 1 },
  );
});

test("the pair changes most slowly and then the time frame, wherever they stand in the grid", () => {
  const { numbers } = scheduleOf([
    ["mrs2.x", 2],
    ["basic.time_frame", 2],
    ["basic.symbol", 2],
  ]);
  expect(numbers).toEqual([1, 5, 3, 7, 2, 6, 4, 8]);
});

test("a sample of a vast grid is even along every axis", () => {
  const { grid, combinations } = scheduleOf(Array(15).fill(["mrs2.x", 10]), { sample: 3000 });
  expect(new Set(combinations).size).toBe(3000);
  const counts = grid.axes.map(() => Array(10).fill(0));
  for (const combination of combinations)
    for (const [axis, index] of indexesOf(grid, combination).entries()) counts[axis][index]++;
  expect(Math.min(...counts.flat())).toBeGreaterThan(240);
  expect(Math.max(...counts.flat())).toBeLessThan(360);
});

test("a seed's sample never changes, since stored rows are found again by it", () => {
  expect(scheduleOf([["mrs2.x", 1000]], { sample: 4, seed: 42 }).combinations).toMatchInlineSnapshot(`
    [
      123,
      273,
      748,
      962,
    ]
  `);
});
