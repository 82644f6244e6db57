import { existsSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { backUpDaily, dailyBackups } from "./backup/daily.ts";
import type { Cancel } from "./clock.ts";
import type { DataFolder } from "./data-folder.ts";
import { type Database, isDamage, openDatabase } from "./database.ts";
import { readStampFile, renewStamp, stampsIn } from "./database-stamp.ts";
import { AppError, messageOf } from "./errors.ts";
import type { Platform } from "./platform.ts";

const CHECK_EVERY_MS = 30_000;
const BACKUP_RETRY_MS = 3_600_000;
/** By then the bots have stored what a loss means for them. A crash before it reports the loss again. */
const LOSS_KEPT_MS = 600_000;
const CONTENTS = "order journal, fills, paper accounts, balance history, tokens and audit log";

function damaged(folder: DataFolder, detail: string): AppError {
  const [newest] = dailyBackups(folder);
  const copy = newest ? `Then copy the newest daily backup, ${newest}, in its place` : "There is no daily backup yet";
  return new AppError(
    500,
    `${folder.database} is damaged (${detail}). Move it away, with burrow.db-wal and burrow.db-shm. ${copy}. ` +
      `You can also unpack an archive with "burrow restore", or start without the file and lose its ${CONTENTS}. ` +
      "Orders and positions are still on the exchanges, and nothing manages them until burrow runs",
  );
}

function openUndamaged(folder: DataFolder): Database {
  let database: Database | undefined;
  try {
    database = openDatabase(folder.database);
    const verdict = String(database.prepare("PRAGMA quick_check(1)").get().quick_check);
    if (verdict !== "ok") throw damaged(folder, verdict.replace(/\s+/g, " "));
    return database;
  } catch (error) {
    database?.close();
    throw isDamage(error) ? damaged(folder, messageOf(error)) : error;
  }
}

function lossIn(folder: DataFolder, database: Database): string | undefined {
  const expected = readStampFile(folder.databaseStamp);
  const stamps = stampsIn(database);
  if (!expected || stamps.includes(expected.stamp)) return expected?.loss;
  const what =
    stamps.length === 0
      ? `was deleted or emptied. Its ${CONTENTS} are lost`
      : `was replaced by an older or another copy. What its ${CONTENTS} gained since is lost`;
  const [newest] = dailyBackups(folder);
  return `${folder.database} ${what}. ${newest ? `The newest daily backup is ${newest}` : "There is no daily backup"}`;
}

/** Refuses a damaged database, and says when it is not the one that the last run left. */
export function openFolderDatabase(folder: DataFolder): Pick<Platform, "database" | "databaseLoss"> {
  const database = openUndamaged(folder);
  return { database, databaseLoss: lossIn(folder, database) };
}

type KeeperParts = Pick<Platform, "folder" | "clock" | "database" | "databaseLoss" | "logs">;

/** While the server runs, it stamps the database, checks that it is still there and makes the daily backup. */
export class DatabaseKeeper {
  private readonly parts: KeeperParts;
  private startedAt: number | undefined;
  private unsettledLoss: string | undefined;
  /** The stamp that this run last wrote. */
  private written: string | undefined;
  private nextBackupAt = 0;
  private cancelTimer: Cancel | undefined;
  private checking: Promise<void> | undefined;

  constructor(parts: KeeperParts) {
    this.parts = parts;
    this.unsettledLoss = parts.databaseLoss;
  }

  start(): void {
    this.startedAt = this.parts.clock.now();
    if (this.unsettledLoss) this.parts.logs.general.error(this.unsettledLoss);
    this.stamp();
    this.checkLater();
  }

  async stop(): Promise<void> {
    if (this.startedAt === undefined) return;
    this.startedAt = undefined;
    this.cancelTimer?.();
    await this.checking;
    this.unsettledLoss = undefined;
    if (!this.fault()) this.stamp();
  }

  private checkLater(): void {
    this.cancelTimer = this.parts.clock.after(CHECK_EVERY_MS, () => {
      this.checking = this.check();
    });
  }

  private async check(): Promise<void> {
    const { clock, logs } = this.parts;
    const fault = this.fault();
    if (fault) return logs.general.error(`${fault}. Nothing more can be stored: restart burrow`);
    if (this.unsettledLoss && clock.now() - (this.startedAt ?? 0) >= LOSS_KEPT_MS) {
      this.unsettledLoss = undefined;
      this.stamp();
    }
    if (clock.now() >= this.nextBackupAt) await this.backUp();
    if (this.startedAt !== undefined) this.checkLater();
  }

  private async backUp(): Promise<void> {
    const { folder, clock, logs } = this.parts;
    const copy = (database: string): Promise<boolean> =>
      backUpDaily(folder, clock.now(), database).catch((error: unknown) => {
        this.nextBackupAt = clock.now() + BACKUP_RETRY_MS;
        logs.general.warn(`The daily backup of ${database} failed: ${messageOf(error)}`);
        return false;
      });
    if ((await copy(folder.database)) && !this.fault()) this.stamp();
    if (existsSync(folder.researchDatabase)) await copy(folder.researchDatabase);
  }

  private fault(): string | undefined {
    const { file } = this.parts.database;
    if (!file?.fault() && this.isOverwritten()) file?.report("overwritten");
    return file?.fault();
  }

  /** It takes a new connection, because the server's own answers from its cache. */
  private isOverwritten(): boolean {
    if (!this.written) return false;
    let onDisk: InstanceType<typeof DatabaseSync> | undefined;
    try {
      onDisk = new DatabaseSync(this.parts.folder.database, { readOnly: true });
      return !stampsIn(onDisk).includes(this.written);
    } catch (error) {
      return isDamage(error);
    } finally {
      onDisk?.close();
    }
  }

  /** A full disk must not keep the bots from starting or stopping. */
  private stamp(): void {
    const { database, folder, logs } = this.parts;
    try {
      this.written = renewStamp(database, folder.databaseStamp, this.unsettledLoss);
    } catch (error) {
      logs.general.warn(`Could not stamp ${folder.database}: ${messageOf(error)}`);
    }
  }
}
