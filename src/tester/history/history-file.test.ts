import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp.ts";
import { columnsWith, HISTORY_FILE, numberCell } from "./columns.ts";
import { HistoryFile } from "./history-file.ts";
import { encodeRecords } from "./row-index.ts";
import { readRecordsByAge, readRowRecords } from "./row-records.ts";

const COLUMNS = columnsWith([]);
const line = (columns, cells) => columns.map((name) => cells[name] ?? "").join();

function folder() {
  const directory = tempFolder();
  const history = new HistoryFile(directory);
  const path = join(directory, HISTORY_FILE);
  return {
    path,
    history,
    add(number, extra = {}, score = extra.TotalPnLPercent ?? 0) {
      const columns = columnsWith(Object.keys(extra));
      const records = encodeRecords([{ planId: "10000000", number, score, blockReturns: [] }]);
      return history.append(columns, { text: `${line(columns, { "Run id": number, ...extra })}\n`, records });
    },
    lines: () => readFileSync(path, "latin1").split("\n").slice(0, -1),
    /** Saves the data rows again, as an editor does. */
    edit(change) {
      const [header, ...rows] = readFileSync(path, "utf8").trimEnd().split(/\r?\n/);
      writeFileSync(`${path}~`, `${[header, ...change(rows)].join("\r\n")}\r\n`);
      renameSync(`${path}~`, path);
    },
    async indexed(field = "number", read = readRowRecords) {
      const values = [];
      for await (const records of read(directory)) {
        for (let index = 0; index < records.count; index++) values.push(records[field](index));
      }
      return values;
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

test("sorted rows keep their records, also where run numbers repeat, and their age is remembered", async () => {
  const { add, edit, indexed } = folder();
  for (const TotalPnLPercent of [5, -2, 9]) await add(1, { TotalPnLPercent });
  // Scored by drawdown, as walk-forward can be.
  await add(2, { TotalPnLPercent: 3 }, -40);
  edit((rows) => rows.toReversed());
  expect(await indexed("score")).toEqual([-40, 9, -2, 5]);
  await add(1, { TotalPnLPercent: 7, MonthlyReturn_2025_01: "1.00" });
  expect(await indexed("score")).toEqual([-40, 9, -2, 5, 7]);
  expect(await indexed("score", readRecordsByAge)).toEqual([5, -2, 9, -40, 7]);
});

test("a row deleted from the middle takes only its own record, and a blank line is no row", async () => {
  const { add, edit, indexed, lines } = folder();
  for (const number of [1, 2, 3, 4]) await add(number, { TotalPnLPercent: number });
  edit((rows) => rows.with(1, ""));
  expect(await indexed()).toEqual([1, 3, 4]);
  expect(await indexed("number", readRecordsByAge)).toEqual([1, 3, 4]);
  await add(5);
  expect(await indexed()).toEqual([1, 3, 4, 5]);
  await add(6, { MonthlyReturn_2025_01: "1.00" });
  expect([await indexed(), lines().length]).toEqual([[1, 3, 4, 5, 6], 6]);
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
