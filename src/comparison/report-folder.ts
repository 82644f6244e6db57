import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { toFileName } from "../platform/files.ts";

const FOLDER_PREFIX = "live_";
export const REPORT_PREFIX = "compare_";

/** Where an account's comparisons go, under the tester's reports. */
export function comparisonFolder(account: string): string {
  return toFileName(FOLDER_PREFIX + account);
}

/**
 * The account whose trading shows at a path under the reports, as a list that is empty for the tester's own results.
 * A run may be named `live_…` too, so the name alone does not decide.
 */
export function accountsShownAt(reports: string, absolutePath: string): string[] {
  const top = join(reports, relative(reports, absolutePath).split(sep)[0] ?? "");
  if (!existsSync(top)) return [];
  // As the disk spells it, since some systems know a folder by several names.
  const name = basename(realpathSync.native(top));
  if (!name.toLowerCase().startsWith(FOLDER_PREFIX) || !statSync(top).isDirectory()) return [];
  return readdirSync(top).some((file) => file.startsWith(REPORT_PREFIX)) ? [name.slice(FOLDER_PREFIX.length)] : [];
}
