import { expect, test } from "vitest";
import { parseUtcTime } from "./utc-time.ts";

test.each(["2026-07-20", "2026-07-20 00:00", "2026-07-20T00:00:00.0000000Z", "2026-07-20T03:00:00+03:00"])(
  "%s is midnight UTC",
  (text) => expect(parseUtcTime(text, "since")).toBe(Date.UTC(2026, 6, 20)),
);

test.each(["yesterday", "07/08/2026", "2026-02-30", "2026-07-20T25:00", "1"])("%s is refused", (text) => {
  expect(() => parseUtcTime(text, "since")).toThrow("since must be a UTC time such as");
});
