import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder } from "../../test/support/temp.ts";
import { formatLinePage, type LineQuery, readLinePage } from "./lines.ts";

const path = join(tempFolder(), "file.txt");
const read = async (query: LineQuery) => formatLinePage(await readLinePage(path, query));

test("a page keeps the header and says how to go on", async () => {
  writeFileSync(path, "\uFEFFa,b\r\n1,x\r\n2,y\r\n3,X\r\n4,z");
  expect(await read({ hasHeader: true })).toBe("a,b\n1,x\n2,y\n3,X\n4,z\n");
  expect(await read({ hasHeader: true, offset: 1, limit: 2 })).toBe(
    "a,b\n2,y\n3,X\n... [lines 2-3 of 4; continue with offset=3]",
  );
  expect(await read({ tailLines: 1 })).toBe("4,z\n... [lines 5-5 of 5]");
  expect(await read({ hasHeader: true, contains: "x", transform: (line) => line[0] })).toBe("a\n1\n3\n");
  expect(await read({ offset: 9 })).toBe("... [no lines after offset=5; there are 5]");
});

test("a line longer than the page is cut, so that paging always advances", async () => {
  writeFileSync(path, `${"x".repeat(3_000_000)}\nnext\n`);
  expect(await read({ maxCharacters: 5 })).toBe(
    "xxxxx... [line cut at 5 characters]\n... [lines 1-1 of 2; continue with offset=1]",
  );
  expect(await read({ offset: 1 })).toBe("next\n... [lines 2-2 of 2]");
});

test("any query on a file of many chunks equals the same on an array", async () => {
  const all = Array.from({ length: 9000 }, (_, index) => `строка ${index} ${"é".repeat(index % 17)}`);
  writeFileSync(path, `${all.join("\r\n")}\r\n`);
  const queries = fc.record(
    {
      offset: fc.nat(9500),
      limit: fc.integer({ min: 1, max: 9500 }),
      tailLines: fc.integer({ min: 1, max: 9500 }),
      contains: fc.constantFrom("77", "СТРОКА", "none"),
      maxCharacters: fc.integer({ min: 50, max: 100_000 }),
    },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(queries, async (query) => {
    const { offset = 0, limit = Infinity, tailLines, contains = "", maxCharacters = Infinity } = query;
    const matches = all.filter((line) => line.includes(contains.toLowerCase()));
    const asked = tailLines ? matches.slice(-tailLines).reverse() : matches.slice(offset, offset + limit);
    let size = 0;
    const fitting = asked.filter((line) => {
      size += line.length + 1;
      return size <= maxCharacters;
    });
    const page = await readLinePage(path, query);
    expect(page.total).toBe(matches.length);
    expect(page.lines.join("\n")).toBe((tailLines ? fitting.reverse() : fitting).join("\n"));
    expect(page.lines[0]).toBe(matches[page.offset]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
