import * as fs from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { backUpDaily, dailyBackups } from "../../src/platform/backup/daily.ts";
import { type DataFolder, dataFolder } from "../../src/platform/data-folder.ts";
import { closeDatabase, openDatabase } from "../../src/platform/database.ts";
import { DatabaseKeeper, openFolderDatabase } from "../../src/platform/database-keeper.ts";
import { WriteBatch } from "../../src/platform/write-batch.ts";
import { burrow } from "../support/cli.ts";
import { startServer } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";

const DAY_MS = 86_400_000;
const START = Date.parse("2026-03-01T12:00:00Z");

/** One run of a server, as far as its database goes. */
function run(folder: DataFolder) {
  let now = START;
  let timer: (() => void) | undefined;
  const after = (_delayMs: number, action: () => void) => {
    timer = action;
    return () => (timer = undefined);
  };
  const logged: string[] = [];
  const log = (text: string) => void logged.push(text);
  const opened = openFolderDatabase(folder);
  const { database } = opened;
  const logs = { general: { error: log, warn: log } } as never;
  const keeper = new DatabaseKeeper({ ...opened, folder, logs, clock: { now: () => now, after } });
  const batch = new WriteBatch(database, { now: () => now, after: () => () => {} });
  database.exec("CREATE TABLE IF NOT EXISTS notes (text TEXT)");
  keeper.start();
  const crash = () => void (database.isOpen && database.close());
  onTestFinished(crash);
  return {
    ...{ loss: opened.databaseLoss, logged, batch, crash },
    write(text = "a note") {
      batch.append(() => database.prepare("INSERT INTO notes VALUES (?)").run(text));
      return batch.commitNow();
    },
    /** Runs the next check that much later, and waits for its end. */
    async pass(ms: number) {
      const [check, lines] = [timer, logged.length];
      [now, timer] = [now + ms, undefined];
      check?.();
      await vi.waitUntil(() => timer || logged.length > lines, { interval: 2, timeout: 30_000 });
    },
    async stop() {
      await keeper.stop();
      closeDatabase(database);
    },
  };
}

async function usedFolder() {
  const folder = dataFolder(tempFolder());
  const first = run(folder);
  first.write("x".repeat(200_000));
  await first.pass(30_000);
  await first.stop();
  return { folder, backup: join(folder.databaseBackups, "burrow-2026-03-01.db") };
}

function notesIn(path: string): number {
  const database = openDatabase(path);
  const { count } = database.prepare("SELECT count(*) AS count FROM notes").get();
  closeDatabase(database);
  return count;
}

test("each day gets one copy with the database's permissions, and seven are kept", async () => {
  const folder = dataFolder(tempFolder());
  const server = run(folder);
  fs.chmodSync(folder.database, 0o640);
  for (let half = 0; half < 18; half++) {
    server.write();
    await server.pass(DAY_MS / 2);
  }
  const backups = dailyBackups(folder);
  expect(fs.readdirSync(folder.databaseBackups)).toHaveLength(7);
  expect([basename(backups[0]!), basename(backups[6]!)]).toEqual(["burrow-2026-03-10.db", "burrow-2026-03-04.db"]);
  expect(fs.statSync(backups[0]!).mode & 0o777).toBe(0o640);
  expect(notesIn(backups[0]!)).toBe(17);
  expect(server.logged).toEqual([]);
});

test("research's database gets copies of its own, which a damaged one does not replace", async () => {
  const folder = dataFolder(tempFolder());
  const research = openDatabase(folder.researchDatabase);
  research.exec("CREATE TABLE notes (text); INSERT INTO notes VALUES ('only in the log')");
  const server = run(folder);
  for (let day = 0; day < 8; day++) await server.pass(DAY_MS);
  closeDatabase(research);
  fs.writeFileSync(folder.researchDatabase, fs.readFileSync(folder.researchDatabase).fill(0xff, 3 * 4096));
  await server.pass(DAY_MS);
  expect(server.logged.join()).toMatch(/backup of .*research\.db failed: .*(damaged|malformed)/);
  expect(dailyBackups(folder, folder.researchDatabase).map(notesIn)).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(dailyBackups(folder)).toHaveLength(7);
  expect(fs.readdirSync(folder.databaseBackups).filter((name) => name.startsWith("unfinished"))).toEqual([]);
});

test("writes go on while the copy is made", async () => {
  const { folder } = await usedFolder();
  const server = run(folder);
  let isDone = false;
  const copying = backUpDaily(folder, START + DAY_MS).finally(() => (isDone = true));
  while (!isDone) {
    expect(server.write()).toBe(true);
    await new Promise(setImmediate);
  }
  expect(await copying).toBe(true);
  expect(notesIn(dailyBackups(folder)[0]!)).toBeGreaterThan(1);
});

test("a copy that cannot be made is logged, and the server goes on", async () => {
  const folder = dataFolder(tempFolder());
  fs.writeFileSync(folder.databaseBackups, "in the way");
  const server = run(folder);
  await server.pass(30_000);
  expect(server.logged).toEqual([expect.stringContaining("The daily backup of")]);
  expect(server.write()).toBe(true);
});

const rewrite = (path: string, change: (bytes: Buffer) => Buffer) =>
  fs.writeFileSync(path, change(fs.readFileSync(path)));

test.each([
  ["cut in half", (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ["without its header", (bytes: Buffer) => bytes.fill(0, 0, 100)],
  ["with zeros in the middle", (bytes: Buffer) => bytes.fill(0, 40_960, 81_920)],
  ["that is some text", () => Buffer.from("not a database\n".repeat(99))],
])("a database %s is named with the way back, and left as it is", async (_name, damage) => {
  const { folder, backup } = await usedFolder();
  rewrite(folder.database, damage);
  const bytes = fs.readFileSync(folder.database);
  expect(() => openFolderDatabase(folder)).toThrow(new RegExp(`${folder.database} is damaged .*${backup}`));
  expect(fs.readFileSync(folder.database).equals(bytes)).toBe(true);
});

type Loss = (folder: DataFolder, backup: string) => void;
const remove: Loss = (folder) => fs.rmSync(folder.database);
const empty: Loss = (folder) => fs.truncateSync(folder.database);
/** A new file, since a closed connection in this process keeps its lock on the old one until it is collected. */
const leaveEmptyFile: Loss = (folder) => {
  fs.rmSync(folder.database);
  fs.writeFileSync(folder.database, "");
};
const copyOver: Loss = (folder, backup) => fs.copyFileSync(backup, folder.database);
const moveOver: Loss = (folder, backup) => {
  fs.copyFileSync(backup, `${backup}.copy`);
  fs.renameSync(`${backup}.copy`, folder.database);
};

test.each([
  ["deleted", remove],
  ["emptied", leaveEmptyFile],
  ["replaced", copyOver],
])("a database %s while stopped is reported until a run has ended well", async (word, lose) => {
  const { folder, backup } = await usedFolder();
  lose(folder, backup);
  // A command such as "burrow token list" opens the folder too.
  closeDatabase(openFolderDatabase(folder).database);
  const first = run(folder);
  expect(first.loss).toMatch(new RegExp(`burrow.db was .*${word}.*fills.*lost.*${backup}`));
  expect(first.logged).toEqual([first.loss]);
  first.crash();
  const second = run(folder);
  expect(second.loss).toBe(first.loss);
  await second.stop();
  expect(run(folder).loss).toBeUndefined();
});

test("a crash long after the loss does not report it again", async () => {
  const { folder, backup } = await usedFolder();
  remove(folder, backup);
  const server = run(folder);
  await server.pass(600_000);
  server.crash();
  expect(run(folder).loss).toBeUndefined();
});

test("no loss: a crash, a crash between the stamp's two writes, a moved folder, a folder without a stamp", async () => {
  const { folder } = await usedFolder();
  run(folder).crash();
  const stamp = fs.readFileSync(folder.databaseStamp);
  for (let start = 0; start < 3; start++) {
    const server = run(folder);
    expect(server.loss).toBeUndefined();
    server.crash();
    fs.writeFileSync(folder.databaseStamp, stamp);
  }
  for (const source of [folder.root, "test/compatibility/released/data-0.1.0/folder"]) {
    const copy = dataFolder(tempFolder());
    fs.cpSync(source, copy.root, { recursive: true });
    expect(run(copy).loss).toBeUndefined();
  }
});

test.each([
  ["deleted", remove],
  ["emptied", empty],
  ["replaced", moveOver],
])("a database %s while running fails every commit, and the next start says so", async (word, lose) => {
  const { folder, backup } = await usedFolder();
  const server = run(folder);
  expect(server.write()).toBe(true);
  lose(folder, backup);
  expect([server.write(), server.write()]).toEqual([false, false]);
  expect(server.batch.failure).toBe(`${folder.database} was ${word} while burrow was running`);
  await server.pass(DAY_MS);
  expect(dailyBackups(folder)).toEqual([backup]);
  await server.stop();
  expect(run(folder).loss).toContain(word);
});

test("a database overwritten in place by a copy of its size is found at the next check", async () => {
  const { folder, backup } = await usedFolder();
  const server = run(folder);
  server.write();
  copyOver(folder, backup);
  await server.pass(30_000);
  expect(server.write()).toBe(false);
  expect(server.batch.failure).toContain("overwritten");
});

test("the server reports a loss, and refuses to start on a damaged database", async () => {
  const first = await startServer();
  const folder = dataFolder(first.dir);
  expect(first.services.databaseLoss).toBeUndefined();
  await first.stop();
  fs.rmSync(folder.database);
  const second = await startServer({ dir: first.dir });
  expect(second.services.databaseLoss).toContain("was deleted or emptied");
  await second.stop();
  rewrite(folder.database, (bytes) => bytes.subarray(0, bytes.length / 2));
  const { code, stderr } = await burrow("start", "--dir", first.dir, "--port", "0");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/burrow\.db is damaged .*burrow restore/)]);
});
