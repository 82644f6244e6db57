import type { Message } from "../../platform/messages.ts";
import { valueAt } from "../paths.ts";
import { childShape } from "../reading/shape.ts";
import type { AccountSettings } from "../schema/account.ts";
import type { ProgramSettings } from "../schema/program.ts";
import { SHAPES } from "../schema/shapes.ts";
import type { TesterConfig } from "../schema/tester-config.ts";
import { compared, usuallyLess } from "./comparisons.ts";
import { noEffect, say } from "./messages.ts";

// Values of an account, the tester and the program that are each usual, but not together.

const LOOPBACK = /^(localhost|127\.[\d.]+|\[?::1\]?)$/i;
const SHORTEST_API_TOKEN = 16;
const FIRST_MARKETS = "2011";

const when = (holds: unknown, warning: Message): Message[] => (holds ? [warning] : []);

function checkEncrypted(settings: unknown, path: string): Message[] {
  const address = String(valueAt(settings, path.split(".")));
  const isPlain = /^(http|ws):/i.test(address) && URL.canParse(address) && !LOOPBACK.test(new URL(address).hostname);
  return when(isPlain, say.unencrypted_address({ path }));
}

/** `balance` is the path of the wallet's start, where that is known. */
function checkCloseByMargin(settings: unknown, rule: string, balance: string | undefined): Message[] {
  if (!valueAt(settings, [...rule.split("."), "enabled"])) return [];
  const [profit, loss] = [`${rule}.profit_balance`, `${rule}.loss_balance`];
  const levels = compared(settings, loss, profit);
  if (levels.value === 0 && levels.other_value === 0) return [noEffect(say.reason_nothing_set(), [rule])];
  const swapped = usuallyLess(settings, loss, profit, "strictly");
  if (swapped.length > 0 || balance === undefined) return swapped;
  const [above, below] = [compared(settings, profit, balance), compared(settings, loss, balance)];
  return [
    ...when(above.value > 0 && above.value <= above.other_value, say.fires_at_once(above)),
    ...when(below.value >= below.other_value, say.fires_at_once(below)),
  ];
}

export function checkAccount(account: AccountSettings): Message[] {
  const { api_key, api_secret, limits, settlement_coin: coin } = account;
  const onPaper = account.mode === "paper" || account.exchange === "synthetic";
  const hasOwnBalance = account.paper_balance !== childShape(SHAPES.account, "paper_balance")?.fallback;
  const symbols = limits.allowed_symbols.filter((symbol) => !new RegExp(`^[\\p{L}\\d]+${coin}$`, "iu").test(symbol));
  return [
    ...when(api_key !== "" && api_key === api_secret, say.key_is_secret()),
    ...when(/[\s"']/.test(api_key.trim()), say.key_has_spaces({ path: "api_key" })),
    // A private key in PEM has spaces and line breaks.
    ...when(
      /[\s"']/.test(api_secret.trim()) && !api_secret.includes("-----BEGIN"),
      say.key_has_spaces({ path: "api_secret" }),
    ),
    ...when(symbols.length > 0, say.symbol_never_matches({ symbols: symbols.slice(0, 12), coin })),
    ...usuallyLess(account, "limits.max_order_notional", "limits.max_position_notional"),
    ...usuallyLess(account, "limits.max_position_notional", "limits.max_total_notional"),
    ...usuallyLess(account, "paper_costs.MakerFee", "paper_costs.TakerFee"),
    ...checkCloseByMargin(account, "close_by_margin", onPaper ? "paper_balance" : undefined),
    ...["url_settings.rest", "url_settings.ws"].flatMap((path) => checkEncrypted(account, path)),
    ...when(!onPaper && hasOwnBalance, noEffect(say.reason_not_paper(), ["paper_balance"])),
  ];
}

export function checkTesterConfig(config: TesterConfig): Message[] {
  return [
    ...when(config.StartDate < FIRST_MARKETS, say.early_start({ date: config.StartDate.slice(0, 10) })),
    ...usuallyLess(config, "MakerFee", "TakerFee"),
    ...checkCloseByMargin(config, "account.close_by_margin", "InitialBalance"),
    ...(config.walk_forward.enabled ? usuallyLess(config, "walk_forward.test_days", "walk_forward.train_days") : []),
  ];
}

export function checkProgram(program: ProgramSettings): Message[] {
  const { api_token, host, tls } = program;
  const { bot_token, id_chat } = program.telegram;
  const needs = (path: string, other: string): Message[] =>
    when(valueAt(program, path.split(".")) && !valueAt(program, other.split(".")), say.needs_other({ path, other }));
  const signInFails = program.auth_telegram && (bot_token === "" || id_chat === 0);
  return [
    ...(signInFails ? [say.sign_in_without_telegram()] : needs("telegram.id_chat", "telegram.bot_token")),
    ...when(bot_token !== "" && !/^\d+:[\w-]+$/.test(bot_token), say.malformed_bot_token()),
    ...when(bot_token.startsWith(`${id_chat}:`), say.chat_is_the_bot()),
    ...when(
      api_token !== "" && api_token.length < SHORTEST_API_TOKEN,
      say.short_api_token({ length: api_token.length }),
    ),
    ...when(!LOOPBACK.test(host) && tls.cert === "", say.open_without_tls({ host })),
    ...needs("tls.cert", "tls.key"),
    ...needs("tls.key", "tls.cert"),
    ...needs("watchdog", "watchdog_url"),
    ...when(program.telegram.use_commands && id_chat < 0, noEffect(say.reason_group_chat(), ["telegram.use_commands"])),
    ...when(
      /\/\/[\w.]*discord(app)?\.com\//.test(program.slack_webhook_url),
      say.other_service({ path: "slack_webhook_url" }),
    ),
    ...when(
      /\/\/[\w.]*slack\.com\//.test(program.discord_webhook_url),
      say.other_service({ path: "discord_webhook_url" }),
    ),
    ...["publish_url", "slack_webhook_url", "discord_webhook_url"].flatMap((path) => checkEncrypted(program, path)),
  ];
}
