import { z } from "zod";
import { AppError } from "../../platform/errors.ts";
import { ON_CONFLICT } from "../../settings/files/tester-folder.ts";
import type { Filter } from "../../settings/masks.ts";
import { readSettingsFile } from "../calls/long-json.ts";
import { operation } from "../operation.ts";
import { success, text } from "./common-schemas.ts";
import { folder, mask, owner, ownerDefault, ownerOf, tag } from "./tester-settings-arguments.ts";

const names = z.array(z.string());
const filter = { names: names.optional().describe("Names or masks"), mask, tag, owner };
const on_conflict = z.enum(ON_CONFLICT).default("skip").describe("For a name that exists; error changes nothing");

function requireFilter({ names, mask, tag, owner }: Filter): Filter {
  if (names?.length || mask || tag || owner) return { names: names?.length ? names : undefined, mask, tag, owner };
  throw new AppError(400, 'Give at least one of names, mask, tag and owner. For every setting, use the mask "*"');
}

const copyToFolder = operation({
  name: "copy_tester_settings_to_folder",
  description:
    "Copy tester settings to another folder. Give at least one of names, mask, tag and owner; all must hold.",
  route: "POST /api/tester/settings/copy-to-folder",
  effect: "write",
  scope: "research",
  input: z.object({
    from: z.string().describe('The source folder; "" is the top'),
    to: z.string().describe("The target folder, which must exist"),
    ...filter,
    on_conflict,
  }),
  output: z.object({ success, copied: names, replaced: names, skipped: names, not_found: names }),
  async handler({ from, to, on_conflict, ...filter }, { testerSettings }) {
    const copied = await testerSettings.copyToFolder({ from, to }, requireFilter(filter), on_conflict);
    return { success: true as const, ...copied };
  },
});

const deleteMatching = operation({
  name: "delete_tester_settings_matching",
  description:
    "Delete many tester settings. Give at least one of names, mask, tag and owner; all must hold. " +
    "list_tester_settings shows what a filter picks.",
  route: "POST /api/tester/settings/delete-matching",
  effect: "destructive",
  scope: "research",
  input: z.object({ folder, ...filter }),
  output: z.object({ success, folder: z.string(), deleted: names, not_found: names }),
  async handler({ folder, ...filter }, { testerSettings }) {
    return { success: true as const, ...(await testerSettings.deleteMatching(folder, requireFilter(filter))) };
  },
});

const parseFile = operation({
  name: "parse_settings_file",
  description:
    "The JSON of a settings file, read as burrow reads its own: in any encoding, with comments. Saves nothing.",
  route: "POST /api/settings/parse",
  effect: "read",
  scope: "research",
  restOnly: true,
  input: z.object({ name: z.string().describe("The file's name, for errors"), base64: z.base64() }),
  output: z.object({ content: z.unknown() }),
  handler: async ({ name, base64 }, { pace }) => ({ content: await readSettingsFile(base64, name, pace) }),
});

const importSettings = operation({
  name: "import_tester_settings",
  description:
    "Save many tester settings at once; one bad one refuses all. To judge a live bot, import what get_strategy gives, " +
    "run closed days from a time-frame boundary no earlier than its start, and compare with get_balance_history; " +
    "warm-up restores no position.",
  route: "POST /api/tester/settings/import",
  effect: "write",
  scope: "research",
  input: z.object({
    settings: z.array(z.record(z.string(), z.unknown())).min(1).describe("Whole settings objects"),
    folder,
    on_conflict,
    owner_default: ownerDefault,
  }),
  output: z.object({
    success,
    folder: z.string(),
    saved: names,
    skipped: names,
    warnings: z.record(z.string(), z.array(text)).nullable(),
  }),
  async handler({ folder, settings, owner_default, on_conflict }, context) {
    const imported = await context.testerSettings.import(
      folder,
      settings,
      ownerOf(context, owner_default),
      on_conflict,
    );
    return { success: true as const, ...imported };
  },
});

const check = operation({
  name: "check_tester_settings",
  description:
    "The tester settings that have warnings: implausible values, fields that have no effect, and broken files.",
  route: "GET /api/tester/settings-check",
  effect: "read",
  scope: "read",
  input: z.object({ folder, mask }),
  output: z.object({
    folder: z.string(),
    total: z.number(),
    with_warnings: z.number(),
    settings: z.array(
      z.object({
        name: z.string(),
        strategy: z.string().nullable().describe("Null for a broken file"),
        warnings: z.array(text),
      }),
    ),
  }),
  handler: ({ folder, mask }, { testerSettings }) => testerSettings.check(folder, mask),
});

export const testerSettingsBulkOperations = [copyToFolder, deleteMatching, parseFile, importSettings, check] as const;
