import { statSync } from "node:fs";
import { join } from "node:path";
import { folderNames, readRecord, recordKeys, recordPath } from "../../history/plan-records.ts";
import { headingOf } from "../../plan/heading.ts";
import type { SearchHeading } from "../../views.ts";

/** By a record's path and version; null when it is no search's. A folder may hold thousands of single runs. */
let known = new Map<string, SearchHeading | null>();

/** The searches whose plans lie in the report folders. A walk-forward is listed once, by its training folder. */
export function listSearches(reports: string): SearchHeading[] {
  const seen = new Map<string, SearchHeading | null>();
  for (const folder of folderNames(reports)) {
    const directory = join(reports, folder);
    for (const key of recordKeys(directory)) {
      const path = recordPath(directory, key);
      const version = `${path} ${statSync(path, { throwIfNoEntry: false })?.mtimeMs}`;
      const read = (): SearchHeading | null => {
        const plan = readRecord(directory, key)?.plan;
        return !plan || plan.kind === "single" || plan.kind === "walk_forward_test" ? null : headingOf(plan);
      };
      const heading = known.get(version);
      seen.set(version, heading === undefined ? unlessDamaged(read) : heading);
    }
  }
  known = seen;
  return [...seen.values()].filter((heading) => heading !== null);
}

/** One record that cannot be read must not hide every other search. Its folder's rows still open, by the folder. */
function unlessDamaged(read: () => SearchHeading | null): SearchHeading | null {
  try {
    return read();
  } catch {
    return null;
  }
}
