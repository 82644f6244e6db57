import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ManualClock } from "../../test/support/clock.ts";
import { tempFolder } from "../../test/support/temp.ts";
import { Changes } from "./changes.ts";
import { dataFolder } from "./data-folder.ts";
import { parseLogName } from "./logs/names.ts";
import { Logs } from "./logs.ts";
import { Secrets } from "./secrets.ts";

const HOUR = 3_600_000;
const bot = { exchange: "bybit", account: "my main", symbol: "BTCUSDT", timeFrame: "1h", code: "mrs2", name: "a b" };

function setUp() {
  const clock = new ManualClock("2026-03-09T22:00:00Z");
  const parts = { folder: dataFolder(tempFolder()), clock, secrets: new Secrets(), changes: new Changes() };
  const logs = new Logs(parts);
  const read = (name: string) => {
    logs.flush();
    return readFileSync(join(parts.folder.logs, name), "utf8");
  };
  return { ...parts, parts, logs, read };
}

test("each bot, account, the tester and the program get a file a day", async () => {
  const { logs, clock, folder, read } = setUp();
  logs.general.info("one");
  logs.tester.info("two");
  logs.account("my main").info("three");
  const logger = logs.bot(bot);
  logger.info("four");
  logger.debug("hidden");
  await clock.advance(2 * HOUR);
  logs.configure({ months: 1, debug: true });
  logger.debug("five");
  await logs.stop();
  expect(
    readdirSync(folder.logs)
      .sort()
      .map((name) => [name, parseLogName(name)?.account]),
  ).toEqual([
    ["TESTER_09-03-2026.log", undefined],
    ["log_09-03-2026.log", undefined],
    ["log_09-03-2026_Bybit my main BTCUSDT 1h mrs2 a b.log", "my main"],
    ["log_10-03-2026_Bybit my main BTCUSDT 1h mrs2 a b.log", "my main"],
    ["log_my main_09-03-2026.log", "my main"],
  ]);
  expect(read("log_09-03-2026_Bybit my main BTCUSDT 1h mrs2 a b.log")).toBe("2026-03-09 22:00:00.000 INFO  four\n");
  expect(read("log_10-03-2026_Bybit my main BTCUSDT 1h mrs2 a b.log")).toBe("2026-03-10 00:00:00.000 DEBUG five\n");
});

test("an event stays one line, without secrets or terminal codes", () => {
  const { logs, secrets, read } = setUp();
  secrets.add("top-secret-key");
  logs.general.error("name\r\n2026 ERROR forged\u001b[2J", new Error("GET /x?signature=abcdef with top-secret-key"));
  const text = read("log_09-03-2026.log");
  expect(text.trimEnd().split("\n")).toHaveLength(1);
  expect(text).toContain("name\\n2026 ERROR forged [2J: GET /x?signature=*** with ***");
  expect(text + JSON.stringify(logs.problemsSince(0))).not.toMatch(/top-secret|abcdef/);
});

test("old logs expire as the days pass, and other files stay", async () => {
  const { logs, clock, folder } = setUp();
  mkdirSync(folder.logs);
  for (const name of ["log_01-01-2026.log", "log_a_20-02-2026.log", "notes.txt"])
    writeFileSync(join(folder.logs, name), "");
  logs.configure({ months: 1, debug: false });
  await expect
    .poll(() => readdirSync(folder.logs).sort(), { timeout: 60_000 })
    .toEqual(["log_a_20-02-2026.log", "notes.txt"]);
  await clock.advance(20 * 24 * HOUR);
  logs.general.info("later");
  await logs.stop();
  expect(readdirSync(folder.logs).sort()).toEqual(["log_29-03-2026.log", "notes.txt"]);
});

test("repeats are grouped, counted within the window, and survive a restart", async () => {
  const { logs, clock, parts } = setUp();
  const start = clock.now();
  const logger = logs.bot(bot);
  logger.error("Order b1x9 at 101.5 refused, code 110007");
  await clock.advance(5 * HOUR);
  logger.error("Order b2k4 at 99 refused, code 110007");
  logger.error("Order b2k5 at 99 refused, code 10001");
  logs.account("other").warn("No price for 1000PEPEUSDT");
  logs.account("other").warn("No price for 1INCHUSDT");
  await logs.stop();

  const restarted = new Logs(parts);
  expect(restarted.problemsSince(0)).toMatchObject([
    { level: "Warning", account: "other", count: 1 },
    { level: "Warning", account: "other", count: 1 },
    { message: "Order b2k5 at 99 refused, code 10001", count: 1 },
    { source: "my main/a b BTCUSDT", count: 2, firstAt: start, lastAt: start + 5 * HOUR },
  ]);
  expect(restarted.problemsSince(start + HOUR).at(-1)).toMatchObject({ count: 1, firstAt: start + 5 * HOUR });
});

test.skipIf(!existsSync("/dev/full"))("a full disk is reported, never thrown, and logging resumes after it", () => {
  const { logs, folder, read } = setUp();
  mkdirSync(folder.logs);
  const path = join(folder.logs, "log_09-03-2026.log");
  symlinkSync("/dev/full", path);
  logs.general.info("lost");
  logs.flush();
  expect(logs.problemsSince(0)).toMatchObject([{ level: "Error", message: expect.stringContaining("ENOSPC") }]);
  rmSync(path);
  logs.general.info("kept");
  expect(read("log_09-03-2026.log")).toMatch(/^\S+ \S+ INFO {2}kept\n$/);
});

test.skipIf(!existsSync("/proc/self/fd"))("2,000 bots' logs are written unasked and hold no file open", async () => {
  const { logs, folder } = setUp();
  mkdirSync(folder.logs);
  const before = readdirSync("/proc/self/fd").length;
  for (let index = 0; index < 2000; index++) logs.bot({ ...bot, name: `s${index}` }).info("levels");
  await expect.poll(() => readdirSync(folder.logs).length, { timeout: 60_000 }).toBe(2000);
  expect(readdirSync("/proc/self/fd").length).toBeLessThan(before + 5);
});
