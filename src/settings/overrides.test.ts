import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../platform/messages.ts";
import { draftStrategy } from "./drafts.ts";
import { matchesMask } from "./masks.ts";
import { applyOverrides } from "./overrides.ts";

const draft = (name, strategy, tags = []) => ({
  ...draftStrategy({ name, exchange: "bybit", symbol: "BTCUSDT", strategy }),
  tags,
});
const all = [draft("T_A", "zigzag", ["fast"]), draft("C_MU", "mrs2"), draft("C_L", "mrs3", ["Fast"])];

test("overrides apply in order, to copies", () => {
  const before = JSON.stringify(all);
  const { settings, applied, excluded, warnings } = applyOverrides(all, [
    { match: "t_*", mul: { "basic.balance_percentage_long": 2, "basic.balance_percentage_short": "1,1" }, cap_pct: 15 },
    { match: "C_MU", set: { "Basic.Use_Short": "false", "mrs2.ma_long": { LEN: 9 } } },
    { tag: "fast", mul: { "zigzag.depth": 1.5 } },
    { match: "C_?", exclude: true },
  ]);
  expect(applied).toEqual([
    {
      name: "T_A",
      changes: [
        "basic.balance_percentage_long: 10 → 20",
        "basic.balance_percentage_short: 10 → 11",
        "basic.balance_percentage_long: 20 → 15",
        "zigzag.depth: 5 → 8",
      ],
      not_applied: [],
    },
    { name: "C_MU", changes: ["basic.use_short: true → false", "mrs2.ma_long.len: 5 → 9"], not_applied: [] },
  ]);
  expect(settings[1].mrs2.ma_long).toMatchObject({ len: 9, multiplier: 0.99 });
  expect([settings.length, excluded, warnings]).toEqual([2, ["C_L"], []]);
  expect(JSON.stringify(all)).toBe(before);
});

test("a path that only some have is listed for the others", () => {
  expect(applyOverrides(all, [{ match: "C_*", set: { "mrs3.ma_long[0].len": 4 } }]).applied).toEqual([
    { name: "C_MU", changes: [], not_applied: ["mrs3.ma_long[0].len"] },
    { name: "C_L", changes: ["mrs3.ma_long[0].len: 5 → 4"], not_applied: [] },
  ]);
});

test("a new strategy brings its section", () => {
  const { settings } = applyOverrides([all[1]], [{ set: { "basic.strategy": "ZigZag", "zigzag.depth": 12 } }]);
  expect(settings[0]).toMatchObject({ basic: { strategy: "zigzag" }, zigzag: { depth: 12, detection: 3 } });
});

test.each([
  [{ set: { "basic.nothing": 1 } }, 'overrides[0]: none of the picked settings has the path "basic.nothing"'],
  [{ set: { "mrs3.ma_long[1].len": 1 } }, "none of the picked"],
  [{ set: { "__proto__.x": 1 } }, "none of the picked"],
  [{ set: { "basic.leverage": "high" } }, 'overrides[0]: T_A: basic.leverage is "high"'],
  [{ set: { "basic.symbol": "" } }, "basic.symbol is missing"],
  [{ set: { name: "x" } }, "name cannot be overridden"],
  [{ mul: { "basic.symbol": 2 } }, "is not a number"],
  [{ mul: { "zigzag.depth": 0 } }, "must be at least 1"],
])("%j is refused", (override, message) => expect(() => applyOverrides(all, [override])).toThrow(message));

test("overrides that change nothing warn", () => {
  expect(
    applyOverrides(all, [
      { match: "X", exclude: true },
      { match: "C_*", set: { "basic.my_fix_balance": 5 } },
    ]).warnings.map(textOf),
  ).toEqual([
    "overrides[0] picks no setting: check its match and tag",
    "The override of basic.my_fix_balance has no effect, because basic.use_fix is off: C_MU, C_L",
  ]);
});

test("sides only ever switch a side off", () => {
  const sidesOf = (...rest) =>
    applyOverrides([all[0]], ...rest).settings.map(({ name, basic }) => [name, basic.use_long, basic.use_short]);
  expect(sidesOf([], "short")).toEqual([["T_A", false, true]]);
  expect(sidesOf([], "split")).toEqual([
    ["T_A [long]", true, false],
    ["T_A [short]", false, true],
  ]);
  expect(sidesOf([{ set: { "basic.use_long": false } }], "long")).toEqual([["T_A", false, false]]);
});

test("masks agree with a regular expression, and many stars cost little", () => {
  const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  const agrees = (name, mask) => {
    const pattern = new RegExp(`^${mask.replaceAll("?", ".").replaceAll("*", ".*")}$`, "i");
    expect(matchesMask(name, mask)).toBe(pattern.test(name));
  };
  fc.assert(fc.property(text("aAb"), text("abB*?"), agrees), { seed: 3, numRuns: 3000 });
  expect(matchesMask("a".repeat(200), `${"*a".repeat(100)}b`)).toBe(false);
  expect([matchesMask("a.b", "a.b"), matchesMask("axb", "a.b")]).toEqual([true, false]);
});
