import { join } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { z } from "zod";
import { maySee, readerOf } from "../../access/caller.ts";
import { accountsShownAt } from "../../comparison/report-folder.ts";
import { fileResponse } from "../../platform/file-response.ts";
import { PAGE_CHARACTERS } from "../../platform/lines.ts";
import { PUBLISHED_KINDS } from "../../tester/files/sharing.ts";
import { ROOTS, type Root } from "../../tester/files/tester-files.ts";
import { readTextPage } from "../../tester/files/text-page.ts";
import { type Context, operation } from "../operation.ts";
import { must_be_new, success } from "./common-schemas.ts";

const FILES_PER_TOOL_PAGE = 150;
/** Short of where a tool's text is cut, so that the line which says how to continue survives. */
const MAX_TOOL_CHARACTERS = 190_000;

const root = z.enum(ROOTS).default("report").describe("report: results; data: candles; runs: snapshots ready to run");
const path = z.string().min(1).describe("Relative to the root");
const count = z.number().int().min(1);
const done = z.object({ success });
const json = z.record(z.string(), z.unknown());

/** The tester is shared by all callers, but a live bot's comparison belongs to its account. */
function accounts(
  { root = "report", path }: { root?: Root; path: string },
  { testerFiles, folder }: Context,
): string[] {
  return root === "report" ? accountsShownAt(folder.reports, testerFiles.locate(root, path)) : [];
}

const listFiles = operation({
  name: "list_tester_files",
  description:
    "Lists a tester folder: folders by name, then files, newest first. Each run writes into the report folder named by " +
    "its name_comment: reports_history.csv (a row per run), HTML and JSON reports, and a snapshot.",
  route: "GET /api/tester/files",
  effect: "read",
  scope: "read",
  input: z.object({
    root,
    path: z.string().default("").describe("A folder in the root; default: the root itself"),
    contains: z.string().optional().describe("Only names with this text"),
    offset: z.number().int().min(0).default(0).describe("Items to skip"),
    limit: count.optional().describe(`Most items; a tool's default is ${FILES_PER_TOOL_PAGE}`),
  }),
  output: z.object({
    root: z.enum(ROOTS),
    path: z.string(),
    total: z.number(),
    offset: z.number(),
    items: z.array(
      z.object({
        name: z.string(),
        is_dir: z.boolean(),
        size: z.number(),
        modified_utc: z.string(),
        snapshot: z.boolean().describe("tester_run_snapshot can run it"),
        editable: z.boolean().describe("save_tester_file can change it"),
      }),
    ),
    note: z.string().optional(),
  }),
  accounts,
  async handler({ root, path, contains, offset, limit }, { testerFiles, folder, caller, via }) {
    const here = testerFiles.locate(root, path);
    const isHidden = (name: string): boolean =>
      accountsShownAt(here, join(here, name)).some((account) => !maySee(caller, account));
    const listed = await testerFiles.list(root, path, contains);
    const all = caller.accounts && here === folder.reports ? listed.filter(({ name }) => !isHidden(name)) : listed;
    const end = offset + (limit ?? (via === "mcp" ? FILES_PER_TOOL_PAGE : all.length));
    const note = end < all.length ? `Continue with offset=${end}` : undefined;
    return { root, path, total: all.length, offset, items: all.slice(offset, end), note };
  },
});

const readFile = operation({
  name: "read_tester_file",
  description:
    "Reads a text file of any size in pages of whole lines; a CSV keeps its header. To rank mined rows use " +
    "tester_mining_top, and for a run's report read_tester_report: both are far shorter.",
  route: "GET /api/tester/files/download",
  effect: "read",
  scope: "read",
  input: z.object({
    path,
    root,
    offset: z.number().int().min(0).optional().describe("Lines to skip, not counting a CSV's header"),
    limit: count.optional().describe("Most lines"),
    tail_lines: count.optional().describe("Only the last so many lines"),
    contains: z.string().optional().describe("Only lines with this text"),
    columns: z.array(z.string()).max(500).optional().describe("Only these columns of a CSV"),
  }),
  output: z.string(),
  accounts,
  handler({ path, root, tail_lines, columns, ...query }, { testerFiles, caller, via, signal }) {
    const file = testerFiles.file(root, path, readerOf(caller));
    const isBare = [tail_lines, columns, ...Object.values(query)].every((value) => value === undefined);
    if (via === "rest" && isBare) {
      return fileResponse(file, { contentType: getMimeType(file) ?? "application/octet-stream", download: true });
    }
    const toolCharacters = (query.limit ?? tail_lines) ? MAX_TOOL_CHARACTERS : PAGE_CHARACTERS;
    const maxCharacters = via === "mcp" ? toolCharacters : undefined;
    return readTextPage(file, { ...query, tailLines: tail_lines, maxCharacters, signal }, columns);
  },
});

const readSnapshotFile = operation({
  name: "get_tester_file_content",
  description: "A snapshot as JSON, to edit and then save or run.",
  route: "GET /api/tester/files/content",
  effect: "read",
  scope: "read",
  restOnly: true,
  input: z.object({ path, root }),
  output: json,
  accounts,
  handler: ({ path, root }, { results, caller }) => results.snapshot(root, path, readerOf(caller)),
});

const saveFile = operation({
  name: "save_tester_file",
  description:
    "Saves a snapshot in the runs root, for tester_run_snapshot or use_runs, replacing one of the same name. A new one " +
    "needs settings and tester_config; an existing one keeps whichever is left out.",
  route: "POST /api/tester/files/save",
  effect: "destructive",
  scope: "research",
  body: "content",
  input: z.object({
    path: z.string().min(1).describe("A .json name, relative to the runs root"),
    content: json.describe("{settings: [strategies], tester_config}"),
    root: z.literal("runs").optional().describe("Only runs can be written"),
    must_be_new,
  }),
  output: done.extend({ created: z.boolean() }),
  handler: async ({ path, content, must_be_new }, { results }) => ({
    success: true as const,
    ...(await results.saveSnapshot(path, content, { mustBeNew: must_be_new })),
  }),
});

const deleteFile = operation({
  name: "delete_tester_file",
  description:
    "Deletes a tester file, or a folder with all that is in it, for good. Refused while a run or a download uses it.",
  route: "POST /api/tester/files/delete",
  effect: "destructive",
  scope: "research",
  input: z.object({ path, root }),
  output: done,
  accounts,
  async handler({ path, root }, { testerFiles, research }) {
    await testerFiles.delete(root, path, research);
    return { success: true as const };
  },
});

const sendToTelegram = operation({
  name: "send_tester_report_to_telegram",
  description:
    "Sends a report file (.html, .json, .csv, .png or .txt, up to 50 MB) to the owner's Telegram chat. One every 10 s.",
  route: "POST /api/tester/reports/telegram",
  effect: "write",
  scope: "research",
  input: z.object({
    path: z.string().min(1).describe("Relative to the report root, such as a run's report_path"),
    caption: z.string().max(4000).optional().describe("Plain text to go with it"),
  }),
  output: done.extend({ path: z.string() }),
  accounts,
  async handler({ path, caption }, { sharing }) {
    await sharing.sendToTelegram(path, caption);
    return { success: true as const, path };
  },
});

const reportFolder = z.string().min(1).describe("A report folder");

const listPublishable = operation({
  name: "tester_publish_files",
  description: "Lists the files of a report folder that tester_publish can send: its history, snapshots and summaries.",
  route: "GET /api/tester/publish/files",
  effect: "read",
  scope: "read",
  input: z.object({ path: reportFolder }),
  output: z.array(z.object({ name: z.string(), size: z.number(), kind: z.enum(PUBLISHED_KINDS) })),
  handler: ({ path }, { sharing }) => sharing.publishable(path),
});

const publish = operation({
  name: "tester_publish",
  description:
    "Uploads results and the settings behind them to the owner's publish_url. It cannot be taken back: ask the owner first.",
  route: "POST /api/tester/publish",
  effect: "destructive",
  scope: "owner",
  input: z.object({
    path: reportFolder,
    files: z.array(z.string()).min(1).max(100).describe("Names from tester_publish_files"),
    agree: z.boolean().describe("Must be true: the owner agrees to share these files"),
    contact: z.string().max(500).optional().describe("How the receiver can reach the owner"),
    comment: z.string().max(10_000).optional().describe("Text to go with the files"),
  }),
  output: done.extend({ sent: z.array(z.string()) }),
  async preview(request, { sharing }) {
    const { url, files } = await sharing.preparePublishing(request);
    const list = files.map(({ name, size }) => `${name} (${Math.ceil(size / 1000)} kB)`).join(", ");
    return {
      text: `Publish ${list} from ${request.path} to ${url.host}. No money moves.`,
      basis: { url: url.href, files },
    };
  },
  handler: async (request, { sharing }) => ({ success: true as const, sent: await sharing.publish(request) }),
});

export const testerFileOperations = [
  listFiles,
  readFile,
  readSnapshotFile,
  saveFile,
  deleteFile,
  sendToTelegram,
  listPublishable,
  publish,
] as const;
