import { existsSync, readdirSync } from "node:fs";
import { chmod, mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { backup, DatabaseSync } from "@photostructure/sqlite";
import type { DataFolder } from "../data-folder.ts";
import { diskSpace } from "../disk.ts";
import { taskThread } from "../task-thread.ts";

const KEPT_BACKUPS = 7;
const FLUSH_EVERY_MS = 10;

const checkOnThread = taskThread<string, void>({ file: "platform/backup/checking-thread.js", noun: "backups" });

/** Of one database, newest first. */
export function dailyBackups(folder: DataFolder, database = folder.database): string[] {
  const { databaseBackups } = folder;
  const ownName = new RegExp(`^${basename(database, ".db")}-\\d{4}-\\d\\d-\\d\\d\\.db$`);
  const names = existsSync(databaseBackups) ? readdirSync(databaseBackups) : [];
  const backups = names.filter((name) => ownName.test(name)).map((name) => join(databaseBackups, name));
  return backups.sort().reverse();
}

/** Copies a database, unless the day has its copy, and deletes the oldest copies. Returns whether it made one. */
export async function backUpDaily(folder: DataFolder, now: number, database = folder.database): Promise<boolean> {
  const date = new Date(now).toISOString().slice(0, 10);
  const target = join(folder.databaseBackups, `${basename(database, ".db")}-${date}.db`);
  if (existsSync(target)) return false;
  const { size, mode } = await stat(database);
  if (diskSpace(folder.root).freeBytes < 2 * size) throw new Error("the copy would leave the disk nearly full");
  await mkdir(folder.databaseBackups, { recursive: true, mode: 0o700 });
  const partial = join(folder.databaseBackups, "unfinished");
  try {
    await writeFile(partial, "", { mode: 0o600 });
    await copy(database, partial);
    // The server starts only on a sound burrow.db. It runs on beside another that is damaged, whose copies
    // must not push the good ones out.
    if (database !== folder.database) await checkOnThread(partial);
    await chmod(partial, mode & 0o777);
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
  const others = dailyBackups(folder, database).filter((path) => path !== target);
  for (const old of others.slice(KEPT_BACKUPS - 1)) await rm(old);
  return true;
}

/** All pages in one read transaction, on another thread and its own connection, so the server's writes never wait. */
async function copy(source: string, target: string): Promise<void> {
  const database = new DatabaseSync(source, { readOnly: true, timeout: 5000 });
  let isCopying = true;
  const copying = backup(database, target, { rate: -1 }).finally(() => (isCopying = false));
  // Closing the connection under the copy would crash the program, so neither failure ends the wait.
  const outcomes = await Promise.allSettled([copying, flushWhile(target, () => isCopying)]);
  database.close();
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

/** The bots' own reads and writes would wait behind a gigabyte that reached the disk in one go. */
async function flushWhile(path: string, isWritten: () => boolean): Promise<void> {
  const file = await open(path, "r+");
  try {
    for (; isWritten(); await sleep(FLUSH_EVERY_MS)) await file.datasync();
  } finally {
    await file.close();
  }
}
