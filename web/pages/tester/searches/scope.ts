import { rowHref } from "../addresses.ts";

/** Which rows are shown, and by what they rank. */
export interface Scope {
  report_folder: string;
  /** Undefined only for a folder that another program wrote. */
  search_id: string | undefined;
  metric: string;
  where: string | undefined;
}

/** A row that another program wrote has no plan behind it, and so no report. */
export function hrefIn(scope: Scope, row: { search_id: string | null; RunTag: string }): string | undefined {
  return row.search_id ? rowHref({ search_id: row.search_id, run_tag: row.RunTag }, scope.report_folder) : undefined;
}
