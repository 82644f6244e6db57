import fc from "fast-check";
import { expect, test } from "vitest";
import { textCell } from "../../history/columns.ts";
import { cellText, numberAt, numberOf } from "./cells.ts";

test("a number read from bytes is the number read from text", () => {
  const digits = fc.string({ unit: fc.constantFrom(..."0123456789012345678901234567.-e+m"), maxLength: 20 });
  const property = fc.property(
    fc.oneof(
      digits,
      fc.double({ min: -1e9, max: 1e9 }).map((x) => x.toFixed(2)),
    ),
    (text) => {
      expect(numberAt(Buffer.from(`-,${text}-`), 2, 2 + text.length)).toBe(numberOf(text));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("a text cell reads back as it was before it was written", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'a ,;"=+-@é') }), (text) => {
    expect(cellText(textCell(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
