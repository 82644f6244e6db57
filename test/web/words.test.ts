import { afterEach, expect, test } from "vitest";
import { allOperations } from "../../src/api/catalog.ts";
import { RUN_WARNINGS, runWarning } from "../../src/sim/warnings.ts";
import { codedWarning } from "../../src/tester/work/coded-warnings.ts";
import { freeName } from "../../web/pages/tester/free-name.ts";
import { exact, money } from "../../web/text/format.ts";
import { language } from "../../web/text/language.ts";
import { AREAS } from "../../web/text/messages/index.ts";
import { readNumber, writeNumber } from "../../web/text/numbers.ts";
import { ACTIONS } from "../../web/text/operations.ts";
import { pt } from "../../web/text/pt/index.ts";
import { ru } from "../../web/text/ru/index.ts";
import { word } from "../../web/text/word.ts";
import { ENGLISH, TOOL_NAME } from "./support.ts";

afterEach(() => language.set("en"));

const places = (text: string) => [...new Set(text.match(/(?<=\{)\w+(?=[:}])/g))].sort().join();

test("translations have the same places to fill", () => {
  const phrases = Object.keys(pt);
  expect(phrases.filter((phrase) => [pt, ru].some((words) => places(words[phrase]) !== places(phrase)))).toEqual([]);
  const uneven = AREAS.flatMap(Object.entries).filter(
    ([, { en, pt, ru }]) => new Set([en, pt, ru].map(places)).size > 1,
  );
  expect(uneven).toEqual([]);
});

test("a message's code stands in one area, and its words name no tool", () => {
  const all = AREAS.flatMap(Object.entries);
  expect(all.map(([code]) => code).filter((code, at, codes) => codes.indexOf(code) !== at)).toEqual([]);
  const texts = [
    ...all.flatMap(([, words]) => Object.values(words)),
    ...Object.entries(pt).flat(),
    ...Object.values(ru),
  ];
  expect(texts.filter((text) => TOOL_NAME.test(text))).toEqual([]);
});

test("every action has a name for the audit log and for approvals", () => {
  expect(
    allOperations.filter(({ name, effect }) => effect !== "read" && !ACTIONS[name]).map(({ name }) => name),
  ).toEqual([]);
});

test.each([
  [
    "en",
    {
      "0.01": 0.01,
      "10,000": 10_000,
      "1,234.5": 1234.5,
      "-2": -2,
      "0,01": undefined,
      "1,005": undefined,
      "1,5": undefined,
    },
  ],
  ["pt", { "0,01": 0.01, "10.000": 10_000, "1.234,5": 1234.5, "0.01": 0.01, "1.005": undefined, "1,234.5": undefined }],
  [
    "ru",
    { "0,01": 0.01, "10 000": 10_000, "1\u00a0234,5": 1234.5, "−2,5": -2.5, "10.000": undefined, "1 2": undefined },
  ],
])("%s reads numbers as they are typed there, and refuses what is ambiguous", (code, cases) => {
  language.set(code);
  expect(Object.fromEntries(Object.keys(cases).map((text) => [text, readNumber(text)]))).toEqual(cases);
  for (const text of ["", "1e", "0x10", "1_000", "1..2", "5%", "Infinity"])
    expect(readNumber(text), text).toBeUndefined();
  for (const number of [0.01, 1.01, 12.5, 1005, 10_000, 1_234_567.25, -999.99]) {
    expect([writeNumber, exact, money].map((write) => readNumber(write(number)))).toEqual([
      number,
      Number(number.toPrecision(8)),
      number,
    ]);
  }
  for (const number of [1.005, 1e-7, 100.125]) expect(readNumber(writeNumber(number))).toBe(number);
});

test("a search's free folder counts on, and is told by the name that it gets on disk", () => {
  const folders = ["grid", "grid-2_STRESS", "BTC_USDT", "year-2025"];
  const offered = ["grid", "grid-2_STRESS", "BTC/USDT", "year-2025", "grid-9"].map((name) => freeName(name, folders));
  expect(offered).toEqual(["grid-3", "grid-3", "BTC_USDT-2", "year-2025-2", "grid-9"]);
});

test("each of the simulator's warnings gets its code back, and with it its translation", () => {
  language.set("ru");
  const numbers = { sum: "12.50", times: "3.25", leverage: 2, count: 3, limit: 2 };
  const values = { ...numbers, at: "2026-01-05 10:00", first: "2026-01-07 00:00", name: "A (1.5)", symbol: "BTCUSDT" };
  for (const code of Object.keys(RUN_WARNINGS)) {
    const coded = codedWarning(runWarning(code, values));
    expect(coded.code).toBe(code);
    expect(word(coded)).not.toMatch(ENGLISH);
    expect(word(coded)).not.toContain("–");
  }
});
