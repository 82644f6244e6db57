import { dirname } from "node:path/posix";
import { z } from "zod";
import { readerOf } from "../../access/caller.ts";
import { AppError } from "../../platform/errors.ts";
import { copyStrategy, strategySchema, testerConfigSchema, warningsOrNull } from "../../settings/index.ts";
import type { RowAddress } from "../../tester/history/find-row.ts";
import { rowOfReport } from "../../tester/history/plan-records.ts";
import { testerText } from "../../tester/messages.ts";
import { listedSearch, searchView, singleRunView } from "../../tester/views.ts";
import { operation } from "../operation.ts";
import { success, text, warnings } from "./common-schemas.ts";
import { wait_seconds } from "./tester-runs.ts";
import { folder, ownerOf } from "./tester-settings-arguments.ts";

const search_id = z.string().describe("A row's search_id, or a single run's run_id");
const run_tag = z.string().optional().describe("The row's RunTag, like run_005_of_120");
const row = {
  search_id: search_id.optional(),
  run_tag,
  report_folder: z.string().optional().describe("Instead of search_id: the newest there"),
};
const reportPaths = singleRunView.pick({ report_path: true, report_json_path: true });

const listSearches = operation({
  name: "tester_searches",
  description: "The minings, walk-forwards and stress runs, newest first, with those that wait or have failed.",
  route: "GET /api/tester/searches",
  effect: "read",
  scope: "read",
  restOnly: true,
  input: z.object({}),
  output: z.array(listedSearch),
  handler: (_, { tester }) => tester.searches.list(),
});

const getSearch = operation({
  name: "tester_search",
  description: "A search's status, periods and verdict; stress scenarios by name; walk-forward windows.",
  route: "GET /api/tester/searches/{search_id}",
  effect: "read",
  scope: "read",
  input: z.object({
    search_id: z.string().describe("From a start's reply"),
    report_folder: z.string().optional().describe("Picks among copies"),
    wait_seconds,
  }),
  output: searchView,
  async handler({ search_id, report_folder, wait_seconds }, { tester, signal }) {
    await tester.searches.wait(search_id, wait_seconds, signal);
    return tester.searches.get(search_id, report_folder);
  },
});

function addressOfReport(path: string): RowAddress {
  const named = rowOfReport(path);
  if (!named) throw new AppError(400, testerText.not_a_run_report({ name: path }));
  return { report_folder: dirname(path), search_id: named.id, run_tag: named.tag };
}

const getRow = operation({
  name: "tester_row",
  description: "What a row, a single run or a report tested: its settings and config, and the reports that it has.",
  route: "GET /api/tester/row",
  effect: "read",
  scope: "read",
  restOnly: true,
  input: z.object({ ...row, path: z.string().optional().describe("Instead of the others: one of its reports") }),
  output: reportPaths.extend({
    search_id: z.string(),
    run_tag: z.string(),
    report_folder: z.string(),
    kind: z.enum(["single", "mining", "stress", "walk_forward", "walk_forward_test"]),
    name: text.nullable().describe("Its stress scenario or variant"),
    batch_id: z.string().nullable(),
    parameters: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
    settings: z.array(strategySchema),
    config: testerConfigSchema,
  }),
  handler: ({ path, ...address }, { tester }) => tester.rows.view(path ? addressOfReport(path) : address),
});

const rowReport = operation({
  name: "tester_row_report",
  description: "Write the HTML and JSON reports of any row, by running it again. Read them with read_tester_report.",
  route: "POST /api/tester/row-report",
  effect: "write",
  scope: "research",
  input: z.object(row),
  output: reportPaths.extend({ success, search_id: z.string(), warnings }),
  handler: async (address, { tester, caller }) => ({
    success: true as const,
    ...(await tester.rows.report(address, readerOf(caller))),
  }),
});

const saveRow = operation({
  name: "tester_save_row",
  description: "Save what a row tested as a new tester setting.",
  route: "POST /api/tester/save-row",
  effect: "write",
  scope: "research",
  input: z.object({
    search_id,
    run_tag,
    new_name: z.string().min(1).describe("A name that is not taken"),
    name: z.string().optional().describe("Which setting, if it ran several"),
    folder,
  }),
  output: z.object({ success, name: z.string(), folder: z.string(), warnings }),
  async handler({ name, new_name, folder, ...address }, context) {
    const { tested, warnings, test } = await context.tester.rows.setting(address, name);
    const { testerSettings } = context;
    const saved = await testerSettings.save(folder, copyStrategy(tested, { name: new_name }), ownerOf(context));
    await context.tester.rows.noteTest((await testerSettings.get(saved.folder, saved.name)).settings, test);
    const all = warningsOrNull([...warnings, ...saved.warnings]);
    return { success: true as const, name: saved.name, folder: saved.folder, warnings: all };
  },
});

export const testerSearchOperations = [listSearches, getSearch, getRow, rowReport, saveRow] as const;
