import { expect, test } from "vitest";
import { seededRandom } from "../../../platform/random.ts";
import { crossValidate } from "./cross-validation.ts";
import { momentsOf, probabilityAbove, sharpeByLuck } from "./deflated-sharpe.ts";
import { fastestLoops, plainLoops } from "./loops.ts";
import { normalCdf, normalQuantile } from "./normal.ts";
import { judge } from "./verdict.ts";

test("the normal distribution has its tabulated values", () => {
  expect(normalCdf(0)).toBe(0.5);
  expect(normalCdf(1.959963984540054)).toBeCloseTo(0.975, 14);
  expect(normalCdf(-3)).toBeCloseTo(0.0013498980316301, 14);
  expect(normalQuantile(1 - 1e-6)).toBeCloseTo(4.753424308822899, 8);
});

test("five years of a daily Sharpe ratio of 2.5, the best of 100, deflate to 90%", () => {
  const threshold = sharpeByLuck(100, 0.5 / 250);
  expect(threshold).toBeCloseTo(0.1132, 4);
  const moments = { sharpe: 2.5 / Math.sqrt(250), skewness: -3, kurtosis: 10, periods: 1250 };
  expect(probabilityAbove(moments, threshold)).toBeCloseTo(0.9004, 4);
});

test("moments of a small sample", () => {
  const near = (value) => expect.closeTo(value, 12);
  expect(momentsOf([0, 0, 0, 4])).toEqual({
    sharpe: 0.5,
    skewness: near(2 / Math.sqrt(3)),
    kurtosis: near(7 / 3),
    periods: 4,
  });
  expect(momentsOf([0, 0, 0]).sharpe).toBe(0);
});

test("cross-validation equals trying every split plainly", () => {
  const random = seededRandom(3);
  const trials = [0, 0.05, 0.1, -0.05, 0].map((edge) =>
    Array.from({ length: 16 }, () => Math.fround(random() - 0.5 + edge)),
  );
  const sharpes = (mask) => trials.map((all) => momentsOf(all.filter((_, block) => mask & (1 << block))).sharpe);
  const splits = [...Array(1 << 16).keys()].filter((mask) => mask.toString(2).split("1").length === 9);
  let [below, losses] = [0, 0];
  for (const mask of splits) {
    const [inside, outside] = [sharpes(mask), sharpes(~mask)];
    const own = outside[inside.indexOf(Math.max(...inside))];
    const share = outside.filter((sharpe) => sharpe <= own).length / (trials.length + 1);
    below += share === 0.5 ? 0.5 : Number(share < 0.5);
    losses += Number(own <= 0);
  }
  expect(splits).toHaveLength(12_870);
  const expected = { pbo: below / 12_870, probabilityOfLoss: losses / 12_870 };
  expect(crossValidate(Float32Array.from(trials.flat()), fastestLoops)).toEqual(expected);
  expect(crossValidate(Float32Array.from(trials.flat()), plainLoops)).toEqual(expected);
});

test.each([2, 3, 40, 41])("SIMD and plain loops agree on %i trials with ties and idle blocks", (count) => {
  const random = seededRandom(count);
  const returns = Float32Array.from({ length: 16 * count }, () => Math.trunc(3 * random() - 1.7) / 8);
  returns.fill(0, 16, 32);
  expect(String(fastestLoops(32).loops.add)).toContain("native code");
  expect(crossValidate(returns, fastestLoops)).toEqual(crossValidate(returns, plainLoops));
});

test("returns too large to store still have a winner", () => {
  const returns = new Float32Array(32).fill(1e39);
  expect(crossValidate(returns)).toEqual({ pbo: 0.5, probabilityOfLoss: 0 });
});

test.each([
  [{}, true],
  [{ sharpe: -1 }, false],
  [{ deflatedSharpe: 0.949 }, false],
  [{ pbo: 0.51 }, false],
  [{ pbo: 0.9, probabilityOfLoss: 0.01 }, true],
])("with %j the verdict is a pass: %s", (change, passed) => {
  const evidence = { trials: 9, sharpe: 1, deflatedSharpe: 0.95, pbo: 0.5, probabilityOfLoss: 0.2 };
  expect(judge({ ...evidence, ...change }).passed).toBe(passed);
});
