import fc from "fast-check";
import { expect, test } from "vitest";
import { toMinutes } from "../core/minutes.ts";
import { SYNTHETIC_SYMBOLS, syntheticCandles, syntheticInstrument, syntheticMinutes } from "./synthetic.ts";

const START = Date.UTC(2025, 0, 1) / 60_000;
const COLUMNS = ["open", "high", "low", "close", "volume"] as const;

test("a minute is the same in every request that includes it", () => {
  const anyRange = [fc.nat(), fc.string(), fc.integer({ min: -1e6, max: 6e7 }), fc.nat(300), fc.nat(300)] as const;
  const property = fc.property(...anyRange, (seed, symbol, from, skipped, length) => {
    const whole = syntheticMinutes(seed, symbol, from, from + skipped + length);
    const part = syntheticMinutes(seed, symbol.toLowerCase(), from + skipped, from + skipped + length);
    for (const column of COLUMNS) expect(part[column]).toEqual(whole[column].slice(skipped));
  });
  fc.assert(property, { seed: 1 });
});

test("seeds and symbols give other prices", () => {
  const closes = [
    [1, "AUSDT"],
    [2, "AUSDT"],
    [1, "BUSDT"],
  ].map(([seed, symbol]) => syntheticMinutes(seed, symbol, START, START + 9).close.join());
  expect(new Set(closes).size).toBe(3);
});

test("prices in coins are the same minutes", () => {
  const minutes = toMinutes([syntheticCandles(1, "DOGEUSDT", START, START + 500)], syntheticInstrument("DOGEUSDT"));
  const expected = syntheticMinutes(1, "DOGEUSDT", START, START + 500);
  for (const column of COLUMNS) expect([...minutes[column]]).toEqual([...expected[column]]);
});

test.each([SYNTHETIC_SYMBOLS[0], "ANYTHING"])("a year of %s looks like a market", (symbol) => {
  const { open, high, low, close, volume } = syntheticMinutes(1, symbol, START, START + 525_600);
  const broken = close.findIndex(
    (price, at) =>
      !(low[at] > 1000 && low[at] <= Math.min(open[at], price) && high[at] >= Math.max(open[at], price)) ||
      !(Number.isInteger(volume[at]) && volume[at] > 0) ||
      (at > 0 && open[at] !== close[at - 1]),
  );
  expect(broken).toBe(-1);

  const movesOver = (minutes: number) =>
    Array.from({ length: close.length / minutes - 1 }, (_, at) =>
      Math.abs(close[(at + 1) * minutes] / close[at * minutes] - 1),
    );
  const hoursBeyondOnePercent = movesOver(60).filter((move) => move > 0.01).length / 8760;
  expect(hoursBeyondOnePercent).toBeGreaterThan(0.1);
  expect(hoursBeyondOnePercent).toBeLessThan(0.4);
  expect(movesOver(5).filter((move) => move > 0.03).length).toBeGreaterThan(20);
  expect(Math.max(...movesOver(43_200))).toBeGreaterThan(0.15);
});
