import { existsSync } from "node:fs";
import { AppError } from "../../platform/errors.ts";
import type { Text } from "../../platform/messages.ts";
import { testerText } from "../messages.ts";
import { parseRunTag, runTag } from "../plan/plan.ts";
import { type PlanRecord, readRecord } from "./plan-records.ts";
import type { ReportFolder, ReportFolders } from "./report-folder.ts";

/** A row is a search and a tag. A single run is a search of one row, which needs no tag. */
export interface RowAddress {
  search_id?: string | undefined;
  run_tag?: string | undefined;
  /** Without `search_id`, the folder's newest row with the tag is meant. */
  report_folder?: string | undefined;
}

export interface FoundRow {
  folder: ReportFolder;
  record: PlanRecord;
  number: number;
  tag: string;
  warnings: Text[];
}

export async function findRow(folders: ReportFolders, address: RowAddress): Promise<FoundRow> {
  const { report_folder } = address;
  const search_id = address.search_id?.trim().toLowerCase();
  const run_tag = address.run_tag || runTag(1, 1);
  if (!search_id && !(report_folder && address.run_tag)) throw new AppError(400, testerText.row_unaddressed());
  const wanted = parseRunTag(run_tag);
  if (!wanted) throw new AppError(400, testerText.row_bad_tag({ tag: run_tag }));
  const { number, count } = wanted;
  const tag = runTag(number, count);

  // Last first, so that a walk-forward's test windows come before its training, which has the same id.
  for (const name of report_folder ? [folders.spelling(report_folder)] : folders.names().sort().reverse()) {
    const folder = folders.look(name);
    if (report_folder && !existsSync(folder.directory)) throw new AppError(404, testerText.no_report_folder({ name }));
    const writers = search_id ? [search_id] : await folder.plansWithRow(number, count);
    const id = writers.at(-1) ?? "";
    const record = /^[0-9a-f]{8}$/.test(id) && readRecord(folder.directory, { id, count }, name);
    if (!record || (search_id && !(await hasRun(folder, id, number, count)))) continue;
    const warnings = writers.length > 1 ? [testerText.row_ambiguous({ tag, searches: writers.length, id })] : [];
    return { folder, record, number, tag, warnings };
  }
  throw new AppError(404, testerText.no_row({ tag, place: search_id || report_folder || "" }));
}

/** A report outlives its row when the history file is deleted. */
async function hasRun(folder: ReportFolder, id: string, number: number, count: number): Promise<boolean> {
  const { html, json } = folder.reportsOf(id, number);
  return (html ?? json) !== null || (await folder.plansWithRow(number, count)).includes(id);
}
