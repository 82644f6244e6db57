import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { lowDiskFault } from "../../platform/disk.ts";
import type { DayFile } from "./day-files.ts";

export const cachePath = (pairFolder: string, name: string): string => join(pairFolder, ".cache", name);

/** Names the day file and its state, so that nothing kept of a file is used once it has changed. */
export const stampOf = (file: DayFile): string => `${basename(file.path)} ${file.size} ${file.modifiedMs}`;

/** Never fails: in a read-only folder or on a full disk the day files are simply decoded each time. */
export async function writeCacheFile(path: string, content: Uint8Array | string): Promise<void> {
  const temporary = `${path}.${randomUUID()}`;
  try {
    if (lowDiskFault(path, {})) return;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, content);
    await rename(temporary, path);
  } catch {
    await rm(temporary, { force: true }).catch(() => {});
  }
}
