import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../test/support/temp.ts";
import { writeSummaryPage } from "./page.ts";

test("two summaries of one name in one second are both kept", () => {
  const directory = tempFolder();
  const page = { nowMs: Date.parse("2026-03-01T10:00:59Z"), name_comment: "n", comment: "", warnings: [], facts: [] };
  const write = (body: string) => writeSummaryPage(directory, "mined", { ...page, kind: "Mining", body });
  const names = [write("the first"), write("the second")];
  expect(names).toEqual(["mined_20260301_100059.html", "mined_20260301_100100.html"]);
  expect(readFileSync(join(directory, names[0]!), "utf8")).toContain("the first");
});
