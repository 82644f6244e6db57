import { z } from "zod";
import { maySee, readerOf } from "../../access/caller.ts";
import { prepareFromTester } from "../../admin/from-tester.ts";
import { scriptSize } from "../../admin/script-size.ts";
import { previewStrategyDelete, previewStrategySave } from "../../admin/settings-previews.ts";
import {
  accountsOfStrategy,
  deleteStrategy,
  deleteStrategyFully,
  prepareCopy,
  replacedBy,
  type SaveOptions,
  saveStrategy,
} from "../../admin/strategies.ts";
import { universeOf } from "../../core/universe.ts";
import { offerOf } from "../../exchanges/offers.ts";
import { AppError } from "../../platform/errors.ts";
import {
  draftStrategy,
  exchangeWarnings,
  readStrategy,
  type StrategySettings,
  strategySchema,
  strategyWarnings,
  warningsOrNull,
} from "../../settings/index.ts";
import { universeSchema } from "../../settings/schema/universe.ts";
import { scriptColumn, withoutScriptText } from "../../settings/scripts/heading.ts";
import { datedVerdict } from "../../tester/analysis/verdict-replies.ts";
import { say } from "../messages.ts";
import { type Context, operation } from "../operation.ts";
import { account, expected_version, must_be_new, script, strategy, success, text, warnings } from "./common-schemas.ts";

const NEW = { mustBeNew: true };

const shortForm = z.object({
  name: z.string(),
  is_runing: z.boolean(),
  exchange: z.object({ name: z.string(), account: z.string() }),
  basic: z.object({
    symbol: z.string(),
    symbols: z.array(z.string()).nullish(),
    universe: universeSchema.optional(),
    strategy: z.string(),
    time_frame: z.string(),
  }),
  script,
});

const entry_size = text.optional().describe("For a script: what one entry would be worth on the account");

/** A bot's alerts go to its own chat in place of the owner's, so a scoped token may not choose a new one. */
function keepingChat(next: StrategySettings, { caller, settings }: Context, oldName = next.name): StrategySettings {
  const { id_chat } = next.tg_notification;
  const known = [
    0,
    settings.program.get().telegram.id_chat,
    settings.strategies.find(oldName)?.tg_notification.id_chat,
  ];
  if (caller.credential !== "token" || known.includes(id_chat)) return next;
  throw new AppError(403, say.owners_chat());
}

function saveOptions(input: {
  old_name?: string;
  expected_version?: string;
  must_be_new?: boolean;
}): Omit<SaveOptions, "by"> {
  return { oldName: input.old_name, expectedVersion: input.expected_version, mustBeNew: input.must_be_new };
}

const listStrategies = operation({
  name: "list_strategies",
  description: "The saved live strategies, in short form. get_strategy gives one whole; list_bots shows how they run.",
  route: "GET /api/settings/strategy",
  effect: "read",
  scope: "read",
  input: z.object({}),
  output: z.array(z.union([strategySchema, shortForm])),
  handler(_input, { settings, caller, via }) {
    const visible = settings.strategies.list().filter(({ exchange }) => maySee(caller, exchange.account));
    if (via === "rest") return visible.map(withoutScriptText);
    return visible.map((one) => {
      const {
        name,
        is_runing,
        exchange,
        basic: { symbol, symbols, strategy, time_frame },
      } = one;
      return {
        name,
        is_runing,
        exchange: { name: exchange.name, account: exchange.account },
        basic: { symbol, ...(symbols?.length ? { symbols } : {}), universe: universeOf(one), strategy, time_frame },
        ...scriptColumn(one),
      };
    });
  },
});

const getStrategy = operation({
  name: "get_strategy",
  description: "One live strategy's whole settings. Edit them and pass them to save_strategy.",
  route: "GET /api/settings/strategy/{strategy}",
  effect: "read",
  scope: "read",
  input: z.object({ strategy }),
  aliases: { strategy: "name" },
  output: strategySchema,
  accounts: (input, context) => accountsOfStrategy(context, input.strategy),
  handler: (input, { settings }) => settings.strategies.get(input.strategy),
});

const check = operation({
  name: "check_strategy",
  description: "The warnings of a saved live strategy: implausible values, and fields that have no effect.",
  route: "GET /api/settings/strategy/{strategy}/check",
  effect: "read",
  scope: "read",
  restOnly: true,
  input: z.object({ strategy }),
  output: z.object({ warnings }),
  accounts: (input, context) => accountsOfStrategy(context, input.strategy),
  async handler(input, { settings, scripts }) {
    const saved = settings.strategies.get(input.strategy);
    await scripts.checkAll([saved]);
    const offer = offerOf(settings.accounts.find(saved.exchange.account));
    return { warnings: warningsOrNull([...strategyWarnings(saved, "live"), ...exchangeWarnings(saved, offer)]) };
  },
});

const draft = operation({
  name: "draft_strategy",
  description:
    "Complete default settings for a new live strategy, paused. Saves nothing: edit them, then save_strategy. " +
    "For settings that were tested, use create_strategy_from_tester.",
  route: "POST /api/settings/strategy/draft",
  effect: "read",
  scope: "read",
  input: z.object({
    account,
    strategy: z.string().min(1).describe("A strategy code, such as mrs2, zigzag or pine"),
    symbol: z.string().optional().describe("The pair, such as BTCUSDT"),
    symbols: z.array(z.string()).optional().describe("Instead of symbol: several pairs, a bot each"),
    time_frame: z.string().optional().describe("Default 1h"),
    account_type: z.string().optional().describe("Default UNIFIED"),
  }),
  output: strategySchema,
  handler(input, { settings }) {
    const { name, exchange } = settings.accounts.get(input.account);
    return draftStrategy({ ...input, account: name, exchange });
  },
});

const save = operation({
  name: "save_strategy",
  description:
    "Create a live strategy, or replace one whole: fields left out return to their defaults. Running bots follow " +
    "at once, and a new one trades at once if is_runing. One strategy per pair and account: a second is saved but " +
    "does not start. Changing the pair or account under an open position is refused. Percent sizing reinvests. " +
    "Read the warnings.",
  route: "POST /api/settings/strategy",
  effect: "destructive",
  scope: "trade",
  input: z.object({
    settings: z.record(z.string(), z.unknown()).describe("Whole settings, from draft_strategy or get_strategy"),
    old_name: z.string().min(1).optional().describe("The present name, to rename"),
    expected_version,
    must_be_new,
  }),
  body: "settings",
  output: z.object({ success, name: z.string(), created: z.boolean(), entry_size, warnings }),
  accounts(input, context) {
    const { name, exchange } = readStrategy(input.settings, "live");
    return [exchange.account, ...accountsOfStrategy(context, name), ...accountsOfStrategy(context, input.old_name)];
  },
  preview(input, context) {
    const next = keepingChat(readStrategy(input.settings, "live"), context, input.old_name);
    return previewStrategySave(context, next, replacedBy(context, next, saveOptions(input)));
  },
  async handler(input, context) {
    const options = { by: context.caller.name, ...saveOptions(input) };
    const next = keepingChat(readStrategy(input.settings, "live"), context, input.old_name);
    await context.pace();
    const { settings, created, warnings } = await saveStrategy(context, next, options);
    const entry_size = await scriptSize(context, settings);
    return { success: true as const, name: settings.name, created, entry_size, warnings: warningsOrNull(warnings) };
  },
});

const copy = operation({
  name: "copy_strategy",
  description:
    "Copy a live strategy on its account. If the source is playing, the copy trades at once; without new_symbol " +
    "it cannot start, since the source holds the pair.",
  route: "POST /api/settings/strategy/{strategy}/copy",
  effect: "destructive",
  scope: "trade",
  input: z.object({
    strategy,
    new_name: z.string().min(1).describe("A name that is not taken"),
    new_symbol: z.string().min(1).optional().describe("The copy's pair"),
  }),
  aliases: { strategy: "name" },
  output: z.object({ success, name: z.string(), warnings }),
  accounts: (input, context) => accountsOfStrategy(context, input.strategy),
  preview(input, context) {
    const next = prepareCopy(context, input.strategy, input.new_name, input.new_symbol);
    return previewStrategySave(context, next, replacedBy(context, next, NEW));
  },
  async handler(input, context) {
    const next = prepareCopy(context, input.strategy, input.new_name, input.new_symbol);
    const { settings, warnings } = await saveStrategy(context, next, { ...NEW, by: context.caller.name });
    return { success: true as const, name: settings.name, warnings: warningsOrNull(warnings) };
  },
});

const fromTester = operation({
  name: "create_strategy_from_tester",
  description:
    "Move a tester setting to an account as a live strategy. With search_id and run_tag it takes what that row " +
    "tested; without them, the saved setting. It arrives paused unless start: read the warnings " +
    "(overfitting, another exchange, a taken pair), then play_bot.",
  route: "POST /api/settings/strategy/from-tester",
  effect: "destructive",
  scope: "trade",
  input: z.object({
    name: z.string().min(1).optional().describe("The tester setting's name"),
    account,
    folder: z.string().optional().describe("Its tester folder; default: the selected one"),
    new_name: z.string().min(1).optional().describe("The strategy's name; default: the setting's"),
    start: z.boolean().optional().describe("Trade at once"),
    replace: z.enum(["when_flat"]).optional().describe("Replace the strategy of that name or pair after its trade"),
    search_id: z.string().optional().describe("A row's search_id, or a single run's run_id"),
    report_folder: z.string().optional().describe("Instead of search_id: the newest there"),
    run_tag: z.string().optional().describe("A row's RunTag, such as run_005_of_120"),
  }),
  output: z.object({
    success,
    name: z.string(),
    account: z.string(),
    exchange: z.string(),
    is_runing: z.boolean(),
    entry_size,
    verdict: datedVerdict.nullable().describe("On these values, or else on the search that tried them"),
    warnings,
  }),
  async preview(input, context) {
    const { strategy, options, warnings } = await prepareFromTester(context, { ...input, ...readerOf(context.caller) });
    const next = keepingChat(strategy, context, options.oldName);
    return previewStrategySave(context, next, replacedBy(context, next, options), warnings);
  },
  async handler(input, context) {
    const prepared = await prepareFromTester(context, { ...input, ...readerOf(context.caller) });
    const next = keepingChat(prepared.strategy, context, prepared.options.oldName);
    const { settings, warnings } = await saveStrategy(context, next, { ...prepared.options, by: context.caller.name });
    // The strategy is saved whatever becomes of this, and the next check against its test tries again.
    await context.tester.predictions.keep(settings, readerOf(context.caller)).catch(() => {});
    return {
      success: true as const,
      name: settings.name,
      account: settings.exchange.account,
      exchange: settings.exchange.name,
      is_runing: settings.is_runing,
      entry_size: await scriptSize(context, settings),
      verdict: prepared.verdict,
      warnings: warningsOrNull([...prepared.warnings, ...warnings]),
    };
  },
});

const remove = operation({
  name: "delete_strategy",
  description:
    "Switch a strategy off. Use full=true: it pauses, cancels the orders, closes the position at market, confirms " +
    "both on the exchange, then deletes; if a step fails, the strategy stays, paused. Without full only the file " +
    "goes, and any position and orders stay on the exchange, unmanaged.",
  route: "POST /api/settings/strategy/{strategy}/delete",
  effect: "destructive",
  scope: "trade",
  input: z.object({ strategy, full: z.boolean().default(false).describe("Cancel and close first") }),
  aliases: { strategy: "name" },
  output: z.object({ success, warnings }),
  accounts: (input, context) => accountsOfStrategy(context, input.strategy),
  preview: (input, context) => previewStrategyDelete(context, input.strategy, input.full),
  async handler({ strategy, full }, context) {
    const left = full ? deleteStrategyFully(context, strategy, context.caller.name) : deleteStrategy(context, strategy);
    return { success: true as const, warnings: warningsOrNull(await left) };
  },
});

/** The name of a bot's strategy. 404 when it is another account's. */
function strategyOfBot(bot: { account: string; strategy: string }, { fleet }: Context): string {
  return fleet.botState(bot).strategy;
}

const removeBot = operation({
  name: "delete_bot",
  description: "Delete a bot's strategy, as delete_strategy does without full: what it holds stays on the exchange.",
  route: "POST /api/delete/{account}/{strategy}",
  effect: "destructive",
  scope: "trade",
  restOnly: true,
  input: z.object({ account, strategy }),
  output: z.object({ success, warnings }),
  accounts: (input, context) => accountsOfStrategy(context, input.strategy),
  preview: (input, context) => previewStrategyDelete(context, strategyOfBot(input, context), false),
  async handler(input, context) {
    const left = await deleteStrategy(context, strategyOfBot(input, context));
    return { success: true as const, warnings: warningsOrNull(left) };
  },
});

export const strategiesOperations = [
  listStrategies,
  getStrategy,
  check,
  draft,
  save,
  copy,
  fromTester,
  remove,
  removeBot,
] as const;
