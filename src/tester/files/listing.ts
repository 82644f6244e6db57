import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { ROW_INDEX_FILE } from "../history/row-index.ts";

export interface Entry {
  name: string;
  isFolder: boolean;
  size: number;
  modifiedMs: number;
}

const STATS_AT_ONCE = 200;

/** burrow's own bookkeeping, which means nothing to a reader. */
function isInternal(name: string): boolean {
  return name.startsWith(".") || name === ROW_INDEX_FILE;
}

async function entryOf(directory: string, name: string): Promise<Entry[]> {
  // It may have gone since the folder was read.
  const facts = await stat(join(directory, name)).catch(() => undefined);
  if (!facts) return [];
  return [
    { name, isFolder: facts.isDirectory(), size: facts.isDirectory() ? 0 : facts.size, modifiedMs: facts.mtimeMs },
  ];
}

function byName(a: Entry, b: Entry): number {
  const [first, second] = [a.name.toLowerCase(), b.name.toLowerCase()];
  return Number(first > second) - Number(first < second);
}

/** Folders by name, then files, newest first. */
export async function listFolder(directory: string, keep: (name: string) => boolean): Promise<Entry[]> {
  const names = (await readdir(directory)).filter((name) => !isInternal(name) && keep(name));
  const entries: Entry[] = [];
  for (let from = 0; from < names.length; from += STATS_AT_ONCE) {
    const batch = names.slice(from, from + STATS_AT_ONCE).map((name) => entryOf(directory, name));
    entries.push(...(await Promise.all(batch)).flat());
  }
  return entries.sort(
    (a, b) => Number(b.isFolder) - Number(a.isFolder) || (a.isFolder ? 0 : b.modifiedMs - a.modifiedMs) || byName(a, b),
  );
}
