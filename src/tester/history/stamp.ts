import { statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HISTORY_FILE } from "./columns.ts";

/** Names the version of the history file that is known to match its index row for row. Any other takes a full read. */
const STAMP_FILE = ".reports_history.stamp";

export function versionOfFile(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return `${stat?.ino} ${stat?.size} ${stat?.mtimeMs}`;
}

const versionIn = (directory: string): string => versionOfFile(join(directory, HISTORY_FILE));

export async function isInStep(directory: string): Promise<boolean> {
  return (await readFile(join(directory, STAMP_FILE), "utf8").catch(() => "")) === versionIn(directory);
}

/** Never fails, since a missing stamp only costs time. */
export async function markInStep(directory: string, version = versionIn(directory)): Promise<void> {
  await writeFile(join(directory, STAMP_FILE), version).catch(() => {});
}
