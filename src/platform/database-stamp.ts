import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { type Database, migrate } from "./database.ts";
import { writeJson } from "./files.ts";

// A stamp is a random id, kept in the database and in a file beside it. A database without the file's stamp is not the
// one that burrow last used.

const STEPS = ["CREATE TABLE stamp (id INTEGER PRIMARY KEY CHECK (id = 1), current TEXT NOT NULL, previous TEXT)"];

const stampFileSchema = z.object({ stamp: z.string(), loss: z.string().optional() });
type StampFile = z.infer<typeof stampFileSchema>;

/** Undefined in a new folder, a restored one, or one that a release without stamps wrote. */
export function readStampFile(path: string): StampFile | undefined {
  try {
    return stampFileSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

/** The previous stamp counts too, since a crash can come between the write to the database and that to the file. */
export function stampsIn(database: Pick<Database, "prepare">): string[] {
  if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'stamp'").get()) return [];
  const row = database.prepare("SELECT current, previous FROM stamp").get();
  return [row?.current, row?.previous].filter((stamp) => typeof stamp === "string");
}

/** Every copy of the database made before this call is out of date after it. `loss` is kept for the next start. */
export function renewStamp(database: Database, path: string, loss: string | undefined): string {
  migrate(database, "stamp", STEPS);
  const inFile = readStampFile(path)?.stamp;
  const previous = stampsIn(database).find((stamp) => stamp === inFile) ?? null;
  const stamp = randomUUID();
  database.prepare("INSERT OR REPLACE INTO stamp VALUES (1, ?, ?)").run(stamp, previous);
  // Moves the stamp from SQLite's log into the database file, where overwriting the file removes it.
  database.exec("PRAGMA wal_checkpoint(PASSIVE)");
  writeJson(path, { stamp, loss });
  return stamp;
}
