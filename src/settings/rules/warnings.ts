import { findStrategy } from "../../core/strategies/index.ts";
import { distinct, type Text } from "../../platform/messages.ts";
import { show } from "../reading/json.ts";
import type { AccountSettings } from "../schema/account.ts";
import type { ProgramSettings } from "../schema/program.ts";
import { SUPPORTED_CODES } from "../schema/sections.ts";
import { SHAPES } from "../schema/shapes.ts";
import type { StrategySettings, Venue } from "../schema/strategy.ts";
import type { TesterConfig } from "../schema/tester-config.ts";
import { review } from "./review.ts";

export function warningsOrNull<One extends Text>(warnings: readonly One[]): One[] | null {
  return warnings.length > 0 ? distinct(warnings) : null;
}

export function describeUnknownCode(code: string): string {
  return `burrow has no strategy ${show(code)}: use one of ${SUPPORTED_CODES.join(", ")}`;
}

/** Why the settings cannot run anywhere, when burrow lacks their strategy. */
export function unsupportedCode(settings: StrategySettings): string | undefined {
  return findStrategy(settings.basic.strategy) ? undefined : describeUnknownCode(settings.basic.strategy);
}

/** Why a live strategy refuses to play; empty when it may. */
export function strategyBlockers(settings: StrategySettings): string[] {
  const unsupported = unsupportedCode(settings);
  return unsupported ? [unsupported] : review({ shape: SHAPES.strategy, settings, venue: "live" }).guarded;
}

export function accountBlockers(settings: AccountSettings): string[] {
  return review({ shape: SHAPES.account, settings, venue: "live" }).guarded;
}

export function strategyWarnings(settings: StrategySettings, venue: Venue): string[] {
  const { guarded, idle } = review({ shape: SHAPES.strategy, settings, venue });
  const unsupported = unsupportedCode(settings);
  const outcome =
    venue === "live" ? "Until then it refuses to play" : "The tester ignores it; live, it refuses to play";
  return [
    ...(unsupported ? [`It cannot run, because ${unsupported}`] : []),
    ...whyNeverEnters(settings),
    ...guarded.map((line) => `${line}. ${outcome}`),
    ...idle,
  ];
}

function whyNeverEnters({ basic }: StrategySettings): string[] {
  if (!basic.use_long && !basic.use_short)
    return ["It never enters, because basic.use_long and basic.use_short are off"];
  const hasLot = (basic.use_long && basic.lot_long > 0) || (basic.use_short && basic.lot_short > 0);
  const hasNoBase = basic.use_fix && basic.my_fix_balance === 0 && !hasLot;
  return hasNoBase ? ["It never enters, because basic.use_fix is on and basic.my_fix_balance is 0"] : [];
}

export function accountWarnings(settings: AccountSettings): string[] {
  const { guarded, idle } = review({ shape: SHAPES.account, settings, venue: "live" });
  return [...guarded.map((line) => `${line}. Until then the account's strategies refuse to play`), ...idle];
}

export function testerConfigWarnings(settings: TesterConfig): string[] {
  const { guarded, idle } = review({ shape: SHAPES.testerConfig, settings, venue: "tester" });
  return [...guarded.map((line) => `${line}. The tester ignores it`), ...idle];
}

export function programWarnings(settings: ProgramSettings): string[] {
  const { idle } = review({ shape: SHAPES.program, settings, venue: "live" });
  const { auth_telegram, telegram, watchdog, watchdog_url } = settings;
  const cannotSignIn = auth_telegram && (telegram.bot_token === "" || telegram.id_chat === 0);
  return [
    cannotSignIn && "auth_telegram is on without telegram.bot_token and telegram.id_chat, so only a token can sign in",
    watchdog && watchdog_url === "" && "watchdog is on without watchdog_url, so nothing checks in. Add it in the file",
    !watchdog && watchdog_url !== "" && "watchdog_url is set but watchdog is off, so nothing checks in",
    ...idle,
  ].filter((line) => line !== false);
}
