import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { resolveInside } from "../platform/files.ts";
import { sameName } from "../settings/masks.ts";

function childNamed(parent: string, name: string): string {
  const isFolder = existsSync(parent) && statSync(parent).isDirectory();
  if (!isFolder || existsSync(join(parent, name))) return join(parent, name);
  return join(parent, readdirSync(parent).find((other) => sameName(other, name)) ?? name);
}

/** `resolveInside`, with names that match in any letter case, on every system. */
export function locateInside(root: string, path: string): string {
  const asWritten = resolveInside(root, path);
  if (existsSync(asWritten)) return asWritten;
  return resolveInside(root, relative(root, relative(root, asWritten).split(sep).reduce(childNamed, root)));
}
