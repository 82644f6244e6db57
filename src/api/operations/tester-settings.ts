import { z } from "zod";
import { draftStrategy, strategySchema, warningsOrNull } from "../../settings/index.ts";
import { operation } from "../operation.ts";
import { expected_version, script, success, warnings } from "./common-schemas.ts";
import { folder, mask, owner, ownerDefault, ownerOf, tag } from "./tester-settings-arguments.ts";

const name = z.string().min(1).describe("The tester setting's name");

const shortForm = z.object({
  name: z.string(),
  exchange: z.string(),
  symbol: z.string().describe("The first pair"),
  symbols: z.array(z.string()).describe("Every pair"),
  strategy: z.string(),
  time_frame: z.string(),
  tags: z.array(z.string()),
  owner: z.string(),
  script,
});

const list = operation({
  name: "list_tester_settings",
  description: "The tester settings in a folder. A broken file is left out; check_tester_settings names it.",
  route: "GET /api/tester/settings",
  effect: "read",
  scope: "read",
  input: z.object({ folder, mask, tag, owner, full: z.boolean().optional().describe("Whole settings") }),
  output: z.array(z.union([shortForm, strategySchema])),
  handler: ({ folder, full = false, ...filter }, { testerSettings }) => testerSettings.list(folder, filter, full),
});

const get = operation({
  name: "get_tester_settings",
  description: "One tester setting, whole. To change it, edit it and call save_tester_settings with old_name.",
  route: "GET /api/tester/settings/{name}",
  effect: "read",
  scope: "read",
  input: z.object({ name, folder }),
  output: strategySchema,
  handler: async ({ name, folder }, { testerSettings }) => (await testerSettings.get(folder, name)).settings,
});

const draft = operation({
  name: "draft_tester_settings",
  description:
    "Complete default settings for a strategy on a pair. Saves nothing: edit them, then save_tester_settings. " +
    "Percent sizing reinvests; for a fair comparison set basic.use_fix and basic.my_fix_balance.",
  route: "POST /api/tester/settings/draft",
  effect: "read",
  scope: "read",
  input: z.object({
    exchange: z.string().min(1).describe("One of tester_exchanges; it picks the candles"),
    strategy: z.string().min(1).describe("A strategy code, such as mrs2, zigzag or pine"),
    symbol: z.string().optional().describe("The pair, such as BTCUSDT"),
    symbols: z.array(z.string()).optional().describe("Instead of symbol: several pairs"),
    time_frame: z.string().optional().describe("Default 1h"),
    account_type: z.string().optional().describe("Default UNIFIED"),
  }),
  output: strategySchema,
  handler: (input) => draftStrategy(input),
});

const save = operation({
  name: "save_tester_settings",
  description:
    "Save a tester setting whole; fields left out take their defaults. To replace or rename one, pass its present " +
    "name as old_name. The warnings name implausible values and fields that have no effect. To try a variation, a run's overrides need no save.",
  route: "POST /api/tester/settings",
  effect: "write",
  scope: "research",
  input: z.object({
    settings: z.record(z.string(), z.unknown()).describe("From draft_tester_settings or get_tester_settings"),
    folder,
    old_name: z.string().optional().describe("The setting to replace or rename"),
    owner_default: ownerDefault,
    expected_version,
  }),
  body: "settings",
  output: z.object({ success, name: z.string(), folder: z.string(), warnings }),
  async handler(input, context) {
    const options = { oldName: input.old_name, expectedVersion: input.expected_version };
    const owner = ownerOf(context, input.owner_default);
    const { name, folder, warnings } = await context.testerSettings.save(input.folder, input.settings, owner, options);
    return { success: true as const, name, folder, warnings: warningsOrNull(warnings) };
  },
});

const copy = operation({
  name: "copy_tester_settings",
  description: "Copy a tester setting within its folder, optionally to another pair or exchange.",
  route: "POST /api/tester/settings/{name}/copy",
  effect: "write",
  scope: "research",
  input: z.object({
    name,
    new_name: z.string().min(1).describe("A name that is not taken"),
    new_exchange: z.string().optional().describe("The copy's exchange"),
    new_symbol: z.string().optional().describe("The copy's pair"),
    folder,
  }),
  output: z.object({ success, name: z.string(), warnings }),
  async handler(input, context) {
    const to = { name: input.new_name, exchange: input.new_exchange, symbol: input.new_symbol };
    const { name, warnings } = await context.testerSettings.copy(input.folder, input.name, to, ownerOf(context));
    return { success: true as const, name, warnings: warningsOrNull(warnings) };
  },
});

const remove = operation({
  name: "delete_tester_settings",
  description: "Delete one tester setting. Its reports stay.",
  route: "POST /api/tester/settings/{name}/delete",
  effect: "destructive",
  scope: "research",
  input: z.object({ name, folder }),
  output: z.object({ success }),
  async handler(input, { testerSettings }) {
    await testerSettings.delete(input.folder, input.name);
    return { success: true as const };
  },
});

export const testerSettingsOperations = [list, get, draft, save, copy, remove] as const;
