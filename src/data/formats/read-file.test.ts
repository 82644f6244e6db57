import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { AppError } from "../../platform/errors.ts";
import { candleAt, candleFault } from "../candles.ts";
import { Intake } from "./intake.ts";
import { encodeParquet } from "./parquet.ts";
import { readFileInto } from "./read-file.ts";

const NOW = Date.parse("2026-06-01T00:00:30Z");
const T = Date.parse("2026-01-17T13:05Z");
const HEADER = "timestamp,open,high,low,close,volume";
const ROWS = [`${T},1200.5,1210,1190.25,1201,3.5`, `${T + 60_000},1201,1202,1200,1202,0`];
const PLAIN = [HEADER, ...ROWS, ""].join("\n");

async function intakeOf(content: string | Uint8Array, options = {}) {
  const intake = new Intake({ latestMs: NOW });
  await readFileInto(intake, "a.csv", [Buffer.from(content)], options);
  return intake;
}

function candlesIn({ candles }: Intake) {
  return candles
    .days()
    .flatMap((day) => [...candles.on(day).timestamp.keys()].map((row) => candleAt(candles.on(day), row)));
}

async function rowsOf(content: string | Uint8Array, options = {}) {
  return candlesIn(await intakeOf(content, options)).map((candle) => Object.values(candle).slice(0, 6).join());
}

const timeOf = async (text: string, options = {}) =>
  Number((await rowsOf(`${HEADER}\n"${text}",1,1,1,1,1`, options))[0].split(",")[0]);
const german = PLAIN.replaceAll(",", ";").replaceAll(".", ",");
const columns = Object.fromEntries(
  HEADER.split(",").map((name, at) => [name, Float64Array.from(ROWS, (row) => Number(row.split(",")[at]))]),
);
const arrow = tableToIPC(tableFromArrays(columns), { format: "file" })!;
const parquet = await encodeParquet((await intakeOf(PLAIN)).candles.on(Math.floor(T / 86_400_000)));

describe("the same candles, however they were saved", () => {
  test.each<[string, string | Uint8Array, object?]>([
    ["a BOM and CRLF", `\uFEFF${PLAIN.replaceAll("\n", "\r\n")}`],
    ["CR alone, and no last line end", PLAIN.trim().replaceAll("\n", "\r")],
    ["UTF-16 with tabs", Buffer.from(`\uFEFF${PLAIN.replaceAll(",", "\t")}`, "utf16le")],
    ["semicolons and decimal commas", `sep=;\n${german}`],
    ["thousands in dots", german.replace(/;1(\d{3})/g, ";1.$1")],
    [
      "thousands in no-break spaces, in a Windows code page",
      Buffer.from(german.replace(/;1(\d{3})/g, ";1\xa0$1"), "latin1"),
    ],
    ["quoted thousands and dollars", PLAIN.replace(/,1(\d{3}[.\d]*)/g, ',"$$1,$1"')],
    ["quoted decimal commas", PLAIN.replace(/\d+\.\d+/g, (number) => `"${number.replace(".", ",")}"`)],
    ["titles, blank rows and a comment", `SUI, one minute\n,,,,,\n\n${PLAIN},,,,,\n# exported today\n`],
    ["no header, newest first", ROWS.toReversed().join("\n")],
    ["two files joined, overlapping", `${HEADER}\n${ROWS[0]}\n${PLAIN}`],
    [
      "other names and order",
      `#,Close,Vol.,Low,High,Open,Open Time (UTC),Note\n1,1201,3.5,1190.25,1210,1200.5,${T},"a\nb"\n2,1202,0,1200,1202,1201,${T + 60_000},`,
    ],
    [
      "volume in both currencies",
      `unix,open,high,low,close,Volume USDT,Volume SUI\n${ROWS.map((row) => row.replace(/,[^,]+$/, ",9$&")).join("\n")}`,
    ],
    [
      "Portuguese, with date and time apart",
      "Data;Hora;Abertura;Máxima;Mínima;Fechamento;Volume\n17/01/2026;13:05;1200,5;1210;1190,25;1201;3,5\n17/01/2026;13:06;1201;1202;1200;1202;0",
    ],
    ["Russian", PLAIN.replace(HEADER, "Время,Открытие,Максимум,Минимум,Закрытие,Объём")],
    ["columns that are named by option", PLAIN.replace(HEADER, "a,b,c,d,e,f"), { columns: HEADER.split(",") }],
    ["gzip", gzipSync(PLAIN)],
    [
      "a zip of two files",
      zipSync({ "1.csv": Buffer.from(ROWS[0]), "2.csv.gz": gzipSync(ROWS[1]), "__MACOSX/._1.csv": Buffer.from("x") }),
    ],
    ["JSON lists", `[${ROWS.map((row) => `[${row}]`)},]`],
    [
      "JSON objects",
      JSON.stringify(ROWS.map((row) => Object.fromEntries(row.split(",").map((cell, at) => ["tohlcv"[at], cell])))),
    ],
    ["Arrow", arrow],
    ["Parquet", parquet],
  ])("%s", async (_, content, options = {}) => {
    expect(await rowsOf(content, options)).toEqual(ROWS);
  });

  test("in chunks of any size", async () => {
    const bytes = Buffer.from(`${"é\r\n".repeat(20)}${`${HEADER}\r\n${ROWS[0]}\r\n`.repeat(99)}broken`);
    const chunks = [...bytes].map((byte) => Uint8Array.of(byte));
    await expect(readFileInto(new Intake({ latestMs: NOW }), "a.csv", chunks, {})).rejects.toThrow("a.csv, line 219:");
  });
});

describe("times", () => {
  test.each<[string, object?]>([
    [`${T / 1000}`],
    [`${T}000`],
    [`${T}000000`],
    [`${T}.0`],
    ["1,768,655,100,000"],
    ["46039.5451388889"],
    ["2026-01-17 13:05"],
    ["2026-01-17T13:05:00.000Z"],
    ["2026-01-17T16:05:00+03:00"],
    ["2026-01-17 07:35:00-0530"],
    ["2026.01.17 13:05:00 UTC"],
    ["17.01.2026 13:05"],
    ["17/01/2026, 13:05:00"],
    ["1/17/26 1:05 PM"],
    ["Sat, 17 Jan 2026 13:05:00 GMT"],
    ["January 17th, 2026 1:05 pm"],
    ["17-Jan-26 13:05"],
    ["202601171305"],
    ["20260117 13:05:00"],
    ["2026-01-17 16:05", { utcOffsetMinutes: 180 }],
    ["26-01-17 13:05", { dateOrder: "ymd" }],
  ])("%s", async (text, options = {}) => {
    expect(await timeOf(text, options)).toBe(T);
  });

  test("midnight and noon", async () => {
    const times = await Promise.all(
      ["1/17/2026", "1/17/2026 12:00 AM", "1/17/2026 12:00 PM"].map((text) => timeOf(text)),
    );
    expect(times).toEqual(["2026-01-17T00:00Z", "2026-01-17T00:00Z", "2026-01-17T12:00Z"].map(Date.parse));
  });

  test("a later row settles whether day or month comes first; without one, only the option does", async () => {
    const [early, late] = ["01/12/2026 23:59,1,1,1,1,1", "01/13/2026 00:00,1,1,1,1,1"];
    expect((await rowsOf([HEADER, early, late].join("\n")))[0]).toBe(`${Date.parse("2026-01-12T23:59Z")},1,1,1,1,1`);
    await expect(timeOf("01/02/2026 00:00")).rejects.toThrow(
      /line 2: .* ambiguous: it could be 2026-02-01 or 2026-01-02.*--date-order dmy/,
    );
    expect(await timeOf("01/02/2026 00:00", { dateOrder: "dmy" })).toBe(Date.parse("2026-02-01"));
  });

  test("a minute that has not closed is left out", async () => {
    const intake = await intakeOf(`${NOW - 90_000},1,1,1,1,1\n${NOW - 30_000},1,1,1,1,1`);
    expect([candlesIn(intake).length, intake.warnings]).toEqual([1, [expect.stringContaining("has not closed")]]);
  });
});

describe("refusals name the place and the cause", () => {
  const withRow = (row: string) => `${PLAIN}${row}\n`;
  const next = T + 120_000;
  test.each<[string | Uint8Array, RegExp]>([
    [withRow(`${next},1,1,1`), /line 4: the row has 4 cells where the table has 6/],
    [withRow(`${next},1,5,1,5,1,5,1,5,2`), /line 4: the row has 10 cells/],
    [withRow(`${next},1,n/a,1,1,1`), /line 4: the high "n\/a" is not a number/],
    [withRow(`${next},0x10,16,16,16,1`), /line 4: the open "0x10" is not a number/],
    [withRow(`${next},1,1,1,1,`), /line 4: the volume is empty/],
    [withRow(`${next},"1,5",2,1,1,1`), /line 4: .* not written with a decimal point/],
    [withRow(`${next},2,1,1,1,1`), /line 4: .* its high \(1\) is below/],
    [withRow(`${next},0,0,0,0,0`), /line 4: .* not above 0/],
    [withRow(`${next + 1},1,1,1,1,1`), /line 4: .* not the start of a minute/],
    [withRow(`${T},1,1,1,1,1`), /line 4: 2026-01-17 13:05 came before with other values/],
    [withRow("#DIV/0!,1,1,1,1,1"), /line 4: the time "#DIV\/0!" is not a date/],
    [withRow("2026-02-30 00:00,1,1,1,1,1"), /line 4: .* is not a date/],
    [withRow("60000000,1,1,1,1,1"), /line 4: .* not a plausible date/],
    [withRow("2030-01-01 00:00,1,1,1,1,1"), /line 4: .* in the future/],
    [withRow("1.76866E+12,1,1,1,1,1"), /line 4: .* has lost digits/],
    [withRow(`${next},"1,1,1,1,1`), /line 4: a quote is never closed/],
    [`${HEADER}\n${T},"1,234","1,234","1,234","1,234",5`, /line 2: "1,234" is ambiguous.*--decimal/],
    [PLAIN.replace(HEADER, "a,b,c,d,e,f"), /line 1: .* neither a known header.*--columns/],
    [`${T},x,1,1,1,1\n${ROWS[1]}`, /line 1: /],
    [`${HEADER},close\n`, /line 1: two columns are named "close"/],
    [`symbol,${HEADER}\nA,${ROWS[0]}\nB,${ROWS[1]}`, /line 3: "B" follows rows of "A"/],
    [Array.from({ length: 9 }, (_, at) => `${T + at * 300_000},1,1,1,1,1`).join("\n"), /holds 5-minute candles/],
    ["timestamp,rate\n1767484800000,0.75", /line 2: 0.75 is no funding rate/],
    [`[[${ROWS[0]}],[${next},1,1,1,null,1]]`, /row 2: the close is empty/],
    [gzipSync(PLAIN).subarray(0, -6), /is damaged or cut short/],
    [parquet.subarray(0, -6), /is damaged or cut short/],
    [zipSync({ "[Content_Types].xml": Buffer.from("x") }), /Save it as CSV/],
  ])("case %#", async (content, message) => {
    const error = await intakeOf(content).catch((thrown) => thrown);
    expect(error).toMatchObject({ status: 400, message: expect.stringMatching(message) });
    expect(error.message).toMatch(/^a\.csv/);
  });
});

test("an Arrow file that claims millions of blocks is refused", async () => {
  const bytes = Buffer.from(arrow);
  const footer = bytes.length - 10 - bytes.readInt32LE(bytes.length - 10);
  const table = footer + bytes.readInt32LE(footer);
  const blocks = table + bytes.readInt16LE(table - bytes.readInt32LE(table) + 10);
  // The list of blocks now starts at the file's last four letters, which read as its length.
  bytes.writeInt32LE(bytes.length - 4 - blocks, blocks);
  await expect(intakeOf(bytes)).rejects.toThrow(
    "a.csv is damaged or cut short (it states lengths that it cannot hold)",
  );
});

test("damaged files give a named refusal or sound candles, never a crash", async () => {
  const trades = `timestamp,symbol,side,size,price\n${T / 1000}.5,A,Buy,1,2\n${T / 1000 + 9},A,Sell,2,3\n`;
  const dated = german.replace(`${T}`, "17.01.2026 13:05").replace(`${T + 60_000}`, '"1/17/26 1:06 PM +00:00"');
  const texts = [PLAIN, dated, trades, `[[${ROWS[0]}]]`, "timestamp,rate\n1767484800000,0.01%\n"];
  const samples = [
    ...texts.map((text) => Buffer.from(text)),
    gzipSync(PLAIN),
    zipSync({ a: Buffer.from(PLAIN) }, { mtime: T }),
    parquet,
  ];
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 2 }),
    fc.constantFrom(...'0 9 , ; . " \n - e : / [ {'.split(" ")).map(Buffer.from),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), piece), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, changes) => {
    let bytes = sample;
    for (const [place, removed, inserted] of changes) {
      const at = place % (bytes.length + 1);
      bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
    }
    const outcome = await intakeOf(bytes).catch((error) => error);
    if (outcome instanceof Intake)
      expect(candlesIn(outcome).flatMap((candle) => candleFault(candle) ?? [])).toEqual([]);
    else expect([outcome instanceof AppError, outcome.message]).toEqual([true, expect.stringMatching(/^a\.csv/)]);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 600) });
});
