import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp.ts";
import { COLUMNS } from "../candles.ts";
import { readDayFile } from "./day-files.ts";

const DAY = 20_458;
const rows = [
  [DAY * 86_400_000, 1.003, 1.25, 0.0000031, 1.1, 1200.5, 700, 500.5, 42],
  [DAY * 86_400_000 + 120_000, 1.1, 1.2, 1.05, 1.15, 0, 0, 0, 0],
];
const lines = rows.map((row) => row.join().replace("0.0000031", "3.1E-06"));

function read(body: string[], lineEnd = "\n") {
  const path = join(tempFolder(), "X2026-01-05_1m.csv");
  writeFileSync(path, `\uFEFF${[COLUMNS.join(), ...body, ""].join(lineEnd)}`);
  return readDayFile({ day: DAY, path, size: 0, modifiedMs: 0 });
}

test.each([
  ["as hamster-bot writes it", lines, "\n"],
  ["with Windows line ends", lines, "\r\n"],
  ["newest first", lines.toReversed(), "\n"],
  ["with an empty minute priced at 0", [...lines, `${DAY * 86_400_000 + 180_000},0,0,0,0,0,0,0,0`], "\n"],
])("a CSV day %s gives every column", async (_, body, lineEnd) => {
  const candles = await read(body, lineEnd);
  expect(COLUMNS.map((name) => [...candles[name]])).toEqual(COLUMNS.map((_, at) => rows.map((row) => row[at])));
});

test("a CSV day with a cut row is refused by its line", async () => {
  await expect(read([lines[0], lines[1].slice(0, 20)])).rejects.toThrow(/X2026-01-05_1m\.csv.*line 3/);
});
