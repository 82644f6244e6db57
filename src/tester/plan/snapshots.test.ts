import { expect, test } from "vitest";
import { readSnapshot } from "./snapshots.ts";

const settings = [{ name: "S", exchange: { name: "bybit" }, basic: { strategy: "mrs2", symbol: "BTCUSDT" } }];
const tester_config = { StartDate: "2025-03-30", EndDate: "2025-03-31" };
const span = { start: 29_054_880, end: 29_056_320, warmupDays: 30 };
const burrow = { v: 1, kind: "stress", span, candles: { "bybit/BTCUSDT": "abc" } };

test("keys in another case and numbers as text give the same snapshot", () => {
  const plain = readSnapshot({ settings, tester_config, burrow }, 0);
  expect(plain).toMatchObject({ extras: { kind: "stress", span }, warnings: [] });
  const typed = { ...burrow, kind: "Stress", span: { start: "29054880", end: "29056320", warmupDays: "30" } };
  expect(readSnapshot({ Settings: settings, TESTER_CONFIG: tester_config, Burrow: typed }, 0)).toEqual(plain);
});

test("burrow's own key may be absent, but one that cannot be read brings a warning", () => {
  expect(readSnapshot({ settings, tester_config }, 0).warnings).toEqual([]);
  expect(readSnapshot({ settings, tester_config, burrow: { ...burrow, span: null } }, 0)).toMatchObject({
    extras: undefined,
    warnings: [expect.stringContaining("runs as mining")],
  });
});
