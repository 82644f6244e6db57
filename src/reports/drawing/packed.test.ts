import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, unpack } from "./packed.ts";

test("any amounts come back to the cent, and gaps as gaps", () => {
  const amount = fc.oneof(
    fc.integer({ min: -1e12, max: 1e12 }).map((cents) => cents / 100),
    fc.constant(Number.NaN),
  );
  const property = fc.property(fc.array(amount), fc.boolean(), (values, sorted) => {
    if (sorted) values.sort((a, b) => a - b);
    expect(unpack(pack(values, 2))).toEqual(values);
  });
  fc.assert(property, { seed: 1 });
});

test("a balance that compounded beyond all sense does not spoil its neighbours", () => {
  const [small, huge, last, gap] = unpack(pack([1.25, -1e300, 2.5, Number.POSITIVE_INFINITY], 2));
  expect([small, huge / 1e300, last, gap]).toEqual([1.25, expect.closeTo(-1, 12), 2.5, Number.NaN]);
});
