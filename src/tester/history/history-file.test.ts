import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp.ts";
import { columnsWith, HISTORY_FILE, numberCell } from "./columns.ts";
import { HistoryFile } from "./history-file.ts";
import { encodeRecords, readRowRecords } from "./row-index.ts";

const COLUMNS = columnsWith([]);
const line = (columns, cells) => columns.map((name) => cells[name] ?? "").join();

function folder() {
  const directory = tempFolder();
  const history = new HistoryFile(directory);
  const path = join(directory, HISTORY_FILE);
  return {
    path,
    history,
    add(number, extra = {}) {
      const columns = columnsWith(Object.keys(extra));
      const records = encodeRecords([{ planId: "10000000", number, score: 0, blockReturns: [] }]);
      return history.append(columns, { text: `${line(columns, { "Run id": number, ...extra })}\n`, records });
    },
    lines: () => readFileSync(path, "latin1").split("\n").slice(0, -1),
    async indexed() {
      const numbers = [];
      for await (const records of readRowRecords(directory)) {
        for (let index = 0; index < records.count; index++) numbers.push(records.number(index));
      }
      return numbers;
    },
  };
}

test("another program's file is widened with its own columns and bytes intact", async () => {
  const { path, add, lines, indexed } = folder();
  const theirs = '\xef\xbb\xbfRunTag,Own,MonthlyReturn_2025_02\r\nrun_1_of_1,"caf\xe9, ""x""",1.50\r\n';
  writeFileSync(path, theirs, "latin1");
  await Promise.all([add(7, { MonthlyReturn_2025_01: "2.00" }), add(8)]);
  const wide = [...COLUMNS.slice(0, -2), "MonthlyReturn_2025_01", "MonthlyReturn_2025_02", "Own", ...COLUMNS.slice(-2)];
  expect(lines()).toEqual([
    wide.join(),
    line(wide, { RunTag: "run_1_of_1", Own: '"caf\xe9, ""x"""', MonthlyReturn_2025_02: "1.50" }),
    line(wide, { "Run id": 7, MonthlyReturn_2025_01: "2.00" }),
    line(wide, { "Run id": 8 }),
  ]);
  expect(await indexed()).toEqual([0, 7, 8]);
});

test("a torn row is dropped with its record, and a whole one that lost its line end is kept", async () => {
  const { path, add, lines, indexed } = folder();
  for (const number of [1, 2]) await add(number);
  writeFileSync(path, readFileSync(path).subarray(0, -10));
  await add(3);
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  await add(4);
  expect(lines().slice(1)).toEqual([1, 3, 4].map((number) => line(COLUMNS, { "Run id": number })));
  expect(await indexed()).toEqual([1, 3, 4]);
});

test("rows that were added or deleted by hand keep the index in step", async () => {
  const { path, add, indexed } = folder();
  await add(1);
  appendFileSync(path, `${line(COLUMNS, {})}\n`);
  await add(2);
  expect(await indexed()).toEqual([1, 0, 2]);
  rmSync(path);
  await add(3);
  expect(await indexed()).toEqual([3]);
});

test("a file that a spreadsheet saved with semicolons is set aside, not mixed with", async () => {
  const { path, add, lines } = folder();
  const resaved = `${COLUMNS.join(";")}\n1,5;2\n`;
  writeFileSync(path, resaved);
  await add(1);
  expect(readFileSync(path.replace(".csv", "_old_1.csv"), "utf8")).toBe(resaved);
  expect(lines()).toEqual([COLUMNS.join(), line(COLUMNS, { "Run id": 1 })]);
});

test("numbers are plain, never a negative zero, and empty when undefined", () => {
  const values = [1234.567, -0.004, -0.006, 0, null, Number.NaN, Number.POSITIVE_INFINITY];
  expect(values.map((value) => numberCell(value, 2))).toEqual(["1234.57", "0.00", "-0.01", "0.00", "", "", ""]);
});
