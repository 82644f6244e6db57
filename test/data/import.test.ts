import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { parquetMetadata } from "hyparquet";
import { describe, expect, test } from "vitest";
import { coverageOf } from "../../src/data/coverage.ts";
import { importFiles } from "../../src/data/import/import.ts";
import { PairFolder } from "../../src/data/store/pair-folder.ts";
import { builtFile } from "../../src/platform/package.ts";
import { standInCandles } from "../stand-ins/downloads/candles.ts";
import { startDownloadsStandIn } from "../stand-ins/downloads/server.ts";
import { OFFLINE_ENV, startServer } from "../support/server.ts";
import { lacksShared, sharedPath } from "../support/shared.ts";
import { tempFolder } from "../support/temp.ts";
import { asCsv, asLines, snapshotOf, storedRows } from "./support.ts";

const at = Date.parse;
const NOW = at("2026-12-01");
const newPair = () => new PairFolder("binance", "SUIUSDT", join(tempFolder(), "SUIUSDT"));
const knownCandles = (start: string, end: string) => standInCandles(at(start), at(end) - 1);

function fileWith(content: string, name = "candles.csv", folder = tempFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

describe.skipIf(lacksShared("market"))("files as exchanges and other tools write them", () => {
  async function imported(name: string) {
    const pair = newPair();
    const { warnings } = await importFiles(pair, [sharedPath("market", name)], NOW);
    return { pair, warnings, lines: asLines(await storedRows(pair)).split("\n") };
  }
  const sharedLines = (name: string, first: string, count: number) => {
    const text = gunzipSync(readFileSync(sharedPath("market", name))).toString();
    return text.slice(text.indexOf(`${at(first)},`)).split("\n", count);
  };

  test("Binance's futures archive equals the same minutes of the plain set", async () => {
    const { lines } = await imported("raw/binance-futures");
    expect(lines).toEqual(sharedLines("binance/LINKUSDT/2026-Q1.csv.gz", "2026-02-01", 500));
  });

  test("LEAN's day equals that of the plain set", async () => {
    const { lines } = await imported("raw/lean/20251010_trade.zip");
    expect(lines).toEqual(sharedLines("binance-spot/SUIUSDT/2025-Q4.csv.gz", "2025-10-10", 1440));
  });

  test.each([
    ["binance-spot/BTCUSDT-1m-2020-01-01.zip", 1440, "1577836800000,7195.24,7196.25,7183.14,7186.68,51.642812"],
    ["binance-spot/BTCUSDT-1m-2026-09-15.csv", 4, "1789430400000,78189.2,78200.23,78176.65,78199.66,3.48107"],
    ["bybit/FXSUSDT-ticks-2023-10-10.csv", 2, "1696982280000,5.239,5.2425,5.239,5.2425,50.66"],
    ["freqtrade/UNITTEST_BTC-1m.json", 500, "1509836520000,0.00162008,0.00162008,0.00162008,0.00162008,108.14853839"],
    ["freqtrade/XRP_ETH-1m.feather", 2469, "1570752000000,0.00141342,0.00141557,0.00141266,0.00141418,1482"],
    ["tradingview/BINANCE_BTCUSDT, 1.csv", 500, "1719247980000,60196.69,60208.01,60035.5,60118,0"],
  ])("%s", async (name, count, first) => {
    const { lines, warnings } = await imported(`raw/${name}`);
    expect([lines.length, lines[0]]).toEqual([count, first]);
    expect(warnings.some((warning) => warning.includes("no volume column"))).toBe(name.startsWith("tradingview"));
  });

  test("an archive that does not match the checksum beside it is refused", async () => {
    const folder = tempFolder();
    cpSync(sharedPath("market/raw/binance-spot/BTCUSDT-1m-2020-01-01.zip"), join(folder, "a.zip"));
    fileWith(`${"0".repeat(64)}  a.zip`, "a.zip.CHECKSUM", folder);
    await expect(importFiles(newPair(), [folder], NOW)).rejects.toThrow("a.zip does not match its SHA-256");
  });

  test("funding rates", async () => {
    const rates = [...(await imported("funding/TONUSDT.csv")).pair.funding()];
    const lines = readFileSync(sharedPath("market/funding/TONUSDT.csv"), "utf8").trim().split("\n").slice(1);
    expect(rates.map(([minute, rate]) => [minute * 60_000, rate])).toEqual(
      lines.map((line) => line.split(",").map(Number)),
    );
  });
});

test("a day file is written as hamster-bot's are", async () => {
  const pair = newPair();
  await importFiles(pair, [fileWith(asCsv(knownCandles("2026-01-05", "2026-01-06")))], NOW);
  expect(readdirSync(pair.path)).toEqual([".cache", "SUIUSDT2026-01-05_1m.parquet"]);
  const metadata = parquetMetadata(
    new Uint8Array(readFileSync(join(pair.path, "SUIUSDT2026-01-05_1m.parquet"))).buffer,
  );
  const doubles = ["open", "high", "low", "close", "volume", "buy_volume", "sell_volume"].map(
    (name) => `${name} DOUBLE REQUIRED`,
  );
  expect(metadata.schema.slice(1).map((column) => `${column.name} ${column.type} ${column.repetition_type}`)).toEqual([
    "timestamp INT64 REQUIRED",
    ...doubles,
    "trades INT32 REQUIRED",
  ]);
  expect(metadata.key_value_metadata).toEqual([{ key: "hb.schema", value: "candles_1m/1" }]);
  expect(new Set(metadata.row_groups[0].columns.map((column) => column.meta_data?.codec))).toEqual(new Set(["ZSTD"]));
});

test("two parts of a day count as covered only once both are there", async () => {
  const pair = newPair();
  const day = at("2026-01-05") / 86_400_000;
  const covered = async () => (await coverageOf(pair, { period: { from: day, to: day + 1 } })).period?.covered;
  await importFiles(pair, [fileWith(asCsv(knownCandles("2026-01-05T10:00Z", "2026-01-06")))], NOW);
  await importFiles(pair, [fileWith(asCsv(knownCandles("2026-01-05", "2026-01-05T09:59Z")))], NOW);
  expect(await covered()).toBe(false);
  await importFiles(pair, [fileWith(asCsv(knownCandles("2026-01-05T09:00Z", "2026-01-05T11:00Z")))], NOW);
  expect(await covered()).toBe(true);
  expect(asLines(await storedRows(pair))).toBe(asLines(knownCandles("2026-01-05", "2026-01-06")));
});

test("minutes without trades leave a day whole, and hours of silence do not", async () => {
  const thin = knownCandles("2026-01-05", "2026-01-07").filter(
    (_, minute) => minute % 7 > 3 && (minute < 1500 || minute > 2000),
  );
  const { warnings } = await importFiles(newPair(), [fileWith(asCsv(thin))], NOW);
  expect(warnings).toEqual(["Only a part is covered of 2026-01-06"]);
});

test("new values replace stored ones, and the import says so", async () => {
  const pair = newPair();
  const rows = knownCandles("2026-01-05", "2026-01-06");
  await importFiles(pair, [fileWith(asCsv(rows))], NOW);
  rows[7].volume = 1;
  const { warnings } = await importFiles(pair, [fileWith(asCsv(rows.slice(5, 9)))], NOW);
  expect(warnings).toEqual([expect.stringContaining("Replaced 1 ")]);
  expect(asLines(await storedRows(pair))).toBe(asLines(rows));
});

test("a fault in the last file leaves the folder as it was", async () => {
  const pair = newPair();
  await importFiles(pair, [fileWith(asCsv(knownCandles("2026-01-05", "2026-01-05T01:00Z")))], NOW);
  const before = snapshotOf(pair.path);
  const folder = tempFolder();
  fileWith(asCsv(knownCandles("2026-01-05", "2026-01-07")), "a.csv", folder);
  fileWith('{"tick_size": 0.001, "qty_step": 10}', "instrument.json", folder);
  const broken = fileWith(`${asCsv(knownCandles("2026-01-08", "2026-01-08T00:03Z"))}oops\n`, "z.csv", folder);
  await expect(importFiles(pair, [folder], NOW)).rejects.toThrow(`${broken}, line 5: `);
  await expect(importFiles(pair, [join(folder, "a.csv"), "nowhere"], NOW)).rejects.toThrow("nowhere does not exist");
  await expect(importFiles(pair, [fileWith("")], NOW)).rejects.toThrow("There are no candles in");
  expect(snapshotOf(pair.path)).toEqual(before);
});

test("burrow data imports, downloads and lists beside a running server", async () => {
  const server = await startServer();
  const archive = { symbols: ["SUIUSDT"], from: 0, until: NOW };
  const standIn = await startDownloadsStandIn({ coins: ["SUI"], listedAt: 0, now: NOW, archive, pageCap: 1000 });
  const burrow = (...words: string[]) =>
    promisify(execFile)(process.execPath, [builtFile("cli/main.js"), "data", ...words, "--dir", server.dir], {
      env: { ...OFFLINE_ENV, ...standIn.env },
    }).catch((failure) => failure);
  const folder = join(tempFolder(), "sui");
  mkdirSync(folder);
  const file = fileWith("Date;Open;High;Low;Close;Volume\n02/01/2025 03:00;1,5;1,5;1,5;1,5;7\n", "sui.csv", folder);

  try {
    const importing = ["import", "--exchange", "Binance", "--symbol", "suiusdt", folder];
    expect(await burrow(...importing)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${file}, line 2: the date`),
    });
    expect((await burrow(...importing, "--date-order", "dmy", "--utc-offset", "+03:00")).stdout).toContain(
      "(2025-01-02)",
    );
    expect(asLines(await storedRows(server.services.candles.pair("binance", "SUIUSDT")))).toBe(
      `${at("2025-01-02")},1.5,1.5,1.5,1.5,7`,
    );

    const pairs = ["--exchange", "binance", "--symbols", "SUIUSDT", "--start", "2025-01-03", "--end", "2025-01-05"];
    expect((await burrow("download", ...pairs)).stdout).toContain("Downloaded 2 days for 1 pair");
    expect((await burrow("coverage", ...pairs)).stdout).toMatch(
      /SUIUSDT +2025-01-02 +2025-01-04 +3 +0 +1 +[\d.]+ +covered/,
    );
    expect(await server.tool("tester_data_coverage", { exchange: "binance" })).toMatchObject([
      { days: 3, partial_days: 1 },
    ]);
  } finally {
    await standIn.stop();
  }
});
