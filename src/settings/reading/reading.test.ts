import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AppError } from "../../platform/errors.ts";
import { dateToMinute, readDateText } from "./dates.ts";
import { parseJson } from "./parse.ts";
import { readBoolean, readNumber } from "./scalars.ts";

const SEEDED = { seed: 20_260_720, numRuns: 500 };

describe("numbers", () => {
  test.each([
    ["1,003", 1.003],
    [" -0,5 ", -0.5],
    ["−2", -2],
    ["+.5", 0.5],
    ["1e-05", 0.00001],
    ["1,5E3", 1500],
    ["1,234.5", 1234.5],
    ["1.234,5", 1234.5],
    ["1\u00a0234,5", 1234.5],
    ["1'234'567", 1_234_567],
    ["1,234,567", 1_234_567],
  ])("%s is %d", (text, value) => expect(readNumber(text, false)).toEqual({ value }));

  test.each(["", "abc", "10%", "1,2,3", "1.234.5", "0x10", "Infinity", "1e999", "1 2", true, [1], Number.NaN])(
    "%j is refused",
    (raw) => expect(readNumber(raw, false)).toHaveProperty("problem"),
  );

  test("a sum is refused where its separator could mean either", () => {
    expect(readNumber("2,500", true).problem.text).toContain("could mean 2500 or 2.5");
    expect(readNumber("10.000", true).problem.text).toContain("could mean 10000 or 10");
    const clear = ["0,500", "2,5", "2 500", "2500,000", "2,500.00"];
    expect(clear.map((text) => readNumber(text, true).value)).toEqual([0.5, 2.5, 2500, 2500, 2500]);
  });

  test("any number reads back from its text, with a point or a comma", () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
    const readsBack = (value) => {
      expect(readNumber(String(value), false)).toEqual({ value });
      expect(readNumber(String(value).replace(".", ","), false)).toEqual({ value });
    };
    fc.assert(fc.property(finite, readsBack), SEEDED);
  });
});

test("switches", () => {
  expect(["True", " yes", 1, "FALSE", "off", 0].map((raw) => readBoolean(raw).value)).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
  for (const raw of ["", "maybe", 2, [true]]) expect(readBoolean(raw)).toHaveProperty("problem");
});

describe("dates", () => {
  test.each([
    ...[
      "2026-07-20",
      "2026/7/20",
      "20.07.2026",
      "20/07/2026",
      "7/20/2026",
      "20 Jul 2026",
      "July 20th, 2026",
      20260720,
    ].map((raw) => [raw, "2026-07-20"]),
    ["01.02.2026", "2026-02-01"],
    ["03/03/2026", "2026-03-03"],
    ["2026-07-20T00:00:00", "2026-07-20T00:00:00"],
    ["2026-07-20 7:05", "2026-07-20T07:05:00"],
    ["2026-07-20T00:00:00.0000000Z", "2026-07-20T00:00:00"],
    ["2026-07-20T01:00:00+03:00", "2026-07-19T22:00:00"],
    ["7/20/2026 12:30:00 AM", "2026-07-20T00:30:00"],
    [1784505600, "2026-07-20T00:00:00"],
    ["1784505600000", "2026-07-20T00:00:00"],
  ])("%s is %s", (raw, value) => expect(readDateText(raw)).toEqual({ value }));

  test.each([
    ["01/02/2026", "could mean 2026-02-01 or 2026-01-02"],
    ["2026-02-30", "not a day of the calendar"],
    ["0026-02-03", "not a day of the calendar"],
    ["20/07/26", "must be a date"],
    ["2026-07-20T24:00", "must be a date"],
    ["yesterday", "must be a date"],
  ])("%s is refused", (raw, cause) => expect(readDateText(raw).problem.text).toContain(cause));

  test("both spellings are UTC", () => {
    expect([dateToMinute("1970-01-02"), dateToMinute("1970-01-02T01:30:00")]).toEqual([1440, 1530]);
  });

  test("scrambled dates are refused or read to a fixed point", () => {
    const piece = fc.constantFrom(..."2026 07 1 31 00 - - . / T : : Z + pm jul ,".split(" "), " ");
    const settles = (pieces) => {
      const { value } = readDateText(pieces.join(""));
      if (value !== undefined) expect(readDateText(value)).toEqual({ value });
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 14 }), settles), { ...SEEDED, numRuns: 5000 });
  });
});

describe("files", () => {
  const text = '{"name": "Стратегия ação"}';
  test.each([
    ["UTF-8 with a BOM", Buffer.from(`\uFEFF${text}`)],
    ["UTF-16 LE", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
    ["UTF-16 LE without a BOM", Buffer.from(text, "utf16le")],
    ["UTF-16 BE without a BOM", Buffer.from(text, "utf16le").swap16()],
  ])("%s", (_name, bytes) => expect(parseJson(bytes, "f")).toEqual({ name: "Стратегия ação" }));

  test("Windows code pages", () => {
    expect(parseJson(Buffer.from('["\xd2\xe5\xf1\xf2 BTC"]', "latin1"), "f")).toEqual(["Тест BTC"]);
    expect(parseJson(Buffer.from('["a\xe7\xe3o \xe9 \x80"]', "latin1"), "f")).toEqual(["ação é €"]);
  });

  test("comments, trailing commas and long ids", () => {
    const json = '// top\r\n{"a": [1, 2,], /* why */ "url": "http://x//y", "id": 8389765491632963845,}';
    expect(parseJson(json, "f")).toEqual({ a: [1, 2], url: "http://x//y", id: "8389765491632963845" });
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', "f, line 3, column 1: a comma is missing"],
    ['{\r\n"a": 1,5}', 'f, line 2, column 8: a "key" should stand here; a decimal comma needs quotes'],
    ['{"dir": "C:\\data"}', "backslash in text must be doubled"],
    ['{"a": 1,\n"a": 2}', 'line 2, column 6: the key "a" stands twice'],
    ['{"a": {"b": 1}', "a closing } is missing"],
    [" \n", "f is empty"],
    ["[".repeat(100_000), "nested more than 64 deep"],
  ])("fault %#", (json, message) => expect(() => parseJson(json, "f")).toThrow(message));

  test("__proto__ is a key like any other", () => {
    const parsed = parseJson('{"__proto__": {"polluted": 1}}', "f");
    expect(Object.keys(parsed)).toEqual(["__proto__"]);
    expect(parsed.polluted).toBeUndefined();
  });

  test("plain JSON reads as JSON.parse reads it", () => {
    const agrees = (json) => {
      expect(JSON.stringify(parseJson(Buffer.from(json), "f"))).toBe(JSON.stringify(JSON.parse(json)));
    };
    fc.assert(fc.property(fc.json({ stringUnit: "grapheme" }), agrees), SEEDED);
  });

  test("damaged bytes give a value or a located error", () => {
    const sound = Buffer.from('{"a": [1.5, true, null, {"b": "é\\n"}], // c\n"d": {}}');
    const damage = fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const survives = (edits, length) => {
      const bytes = Buffer.from(sound);
      for (const [at, byte] of edits) bytes[at] = byte;
      try {
        parseJson(bytes.subarray(0, length), "f");
      } catch (error) {
        expect(error).toBeInstanceOf(AppError);
        expect(error.message).toMatch(/^f(, line \d+, column \d+: | is empty)/);
      }
    };
    fc.assert(fc.property(damage, fc.nat(2 * sound.length), survives), { ...SEEDED, numRuns: 3000 });
  });
});
