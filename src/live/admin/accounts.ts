import { isDeepStrictEqual } from "node:util";
import { settlementMismatch } from "../../core/settlement.ts";
import { SYNTHETIC } from "../../data/synthetic.ts";
import { isTraded, settlementRefusal, TRADED_EXCHANGES } from "../../exchanges/names.ts";
import { AppError } from "../../platform/errors.ts";
import {
  type AccountSettings,
  accountWarnings,
  exchangeOf,
  readAccount,
  type StrategySettings,
  sameName,
  symbolsOf,
} from "../../settings/index.ts";
import { tradesOnPaper } from "../venues.ts";
import { describeHoldings, listed } from "../wording.ts";
import { heldNow, lookAtExchange } from "./holdings.ts";
import type { AdminParts } from "./parts.ts";

export interface AccountOptions {
  /** A scoped token may not loosen what binds it, nor send keys to another address. */
  isScoped: boolean;
  oldName?: string | undefined;
  expectedVersion?: string | undefined;
}

export interface AccountChange {
  previous: AccountSettings | undefined;
  next: AccountSettings;
}

export function strategiesOf({ settings }: AdminParts, account: string): StrategySettings[] {
  return settings.strategies.list().filter((strategy) => sameName(strategy.exchange.account, account));
}

export function keysDiffer({ previous, next }: AccountChange): boolean {
  return (["api_key", "api_secret", "api_passphrase"] as const).some((key) => (previous?.[key] ?? "") !== next[key]);
}

function refuseOwnersFields({ previous, next }: AccountChange): void {
  const before = previous ?? readAccount({ name: next.name, exchange: next.exchange });
  for (const key of ["url_settings", "limits"] as const) {
    if (isDeepStrictEqual(before[key], next[key])) continue;
    throw new AppError(403, `A scoped token cannot change ${key}. Leave it out, or ask the owner`);
  }
  if (next.telegram_id !== 0 && next.telegram_id !== before.telegram_id) {
    throw new AppError(403, "A scoped token cannot choose telegram_id, where the account's alerts go. Ask the owner");
  }
}

/** An account that came in a file keeps whatever exchange it names, so that it can still be edited. */
function refuseUnknownExchange({ previous, next: { exchange } }: AccountChange): void {
  if (exchange === previous?.exchange || exchange === SYNTHETIC || isTraded(exchange)) return;
  const choices = [...TRADED_EXCHANGES, SYNTHETIC].join(", ");
  throw new AppError(400, `burrow cannot trade on ${JSON.stringify(exchange)}. Set exchange to one of: ${choices}`);
}

/** The change that needs an idle account, in words; undefined when there is none. */
function upheaval({ previous, next }: AccountChange): string | undefined {
  if (!previous) return undefined;
  if (previous.mode !== next.mode) return "mode";
  if (previous.exchange !== next.exchange) return "exchange";
  if (previous.settlement_coin !== next.settlement_coin) return "settlement coin";
  return sameName(previous.name, next.name) ? undefined : "name";
}

function refuseWhileBusy(parts: AdminParts, account: string, what: string): void {
  const playing = parts.fleet.bots({ account }).find((bot) => bot.is_runing);
  const held = heldNow(parts, { account }).filter((holding) => holding.strategy !== null);
  if (!playing && held.length === 0) return;
  const cause = held.length > 0 ? `its bots hold ${describeHoldings(held)}` : `"${playing?.strategy}" is playing`;
  const advice = "Pause its bots, cancel their orders and close their positions first";
  throw new AppError(409, `The ${what} of "${account}" cannot change while ${cause}. ${advice}`);
}

/** What a save would do, or its refusal by what is known now. Nothing is written. */
export function planAccount(parts: AdminParts, input: unknown, options: AccountOptions): AccountChange {
  const { accounts } = parts.settings;
  const next = accounts.prepare(input, { oldName: options.oldName });
  const change = { previous: accounts.find(options.oldName ?? next.name), next };
  if (options.isScoped) refuseOwnersFields(change);
  refuseUnknownExchange(change);
  const refusal = settlementRefusal(next.exchange, next.settlement_coin);
  if (refusal) throw new AppError(400, refusal);
  const what = upheaval(change);
  if (what && change.previous) refuseWhileBusy(parts, change.previous.name, what);
  return change;
}

export async function saveAccount(
  parts: AdminParts,
  input: unknown,
  options: AccountOptions,
): Promise<{ name: string; applied: number; warnings: string[] }> {
  const { settings, fleet, balanceHistory } = parts;
  const planned = planAccount(parts, input, options);
  const unread = planned.previous && upheaval(planned) ? await lookAtExchange(parts, planned.previous.name) : [];
  // Planned again, so that nothing can come between the checks and the write.
  const change = planAccount(parts, input, options);
  const { previous, next } = change;
  const renamedFrom = previous && previous.name !== next.name ? previous.name : undefined;
  const dependants = renamedFrom === undefined ? [] : strategiesOf(parts, renamedFrom);
  settings.accounts.save(input, { oldName: options.oldName, expectedVersion: options.expectedVersion });
  if (renamedFrom !== undefined) balanceHistory.rename(renamedFrom, next.name);
  for (const strategy of dependants) {
    settings.strategies.save({ ...strategy, exchange: { ...strategy.exchange, account: next.name } });
  }

  const warnings = [...accountWarnings(next), ...unread];
  const misfits = strategiesOf(parts, next.name).filter((strategy) => exchangeOf(strategy) !== next.exchange);
  if (misfits.length > 0) {
    warnings.push(
      `These strategies name another exchange than ${next.exchange}: ${listed(misfits.map(({ name }) => name))}`,
    );
  }
  for (const strategy of strategiesOf(parts, next.name)) {
    const [mismatch] = symbolsOf(strategy).flatMap((symbol) => settlementMismatch(symbol, next.settlement_coin) ?? []);
    if (mismatch) warnings.push(`"${strategy.name}" cannot trade: ${mismatch}`);
  }
  const held = heldNow(parts, { account: next.name });
  if (previous && keysDiffer(change) && !tradesOnPaper(next) && held.length > 0) {
    warnings.push(`The new keys must be of the same exchange account, or nothing manages ${describeHoldings(held)}`);
  }
  return { name: next.name, applied: keysDiffer(change) ? fleet.bots({ account: next.name }).length : 0, warnings };
}

/** Refuses by what is known now. Nothing is deleted. */
export function checkAccountDeletion(parts: AdminParts, name: string, isScoped: boolean): void {
  const { accounts } = parts.settings;
  // A broken file may be deleted, but only by a caller who is not bound by the limits that it may hold.
  const account = accounts.has(name) && !isScoped ? undefined : accounts.get(name);
  if (account && !isDeepStrictEqual(account.limits, readAccount({ name, exchange: account.exchange }).limits)) {
    throw new AppError(403, "A scoped token cannot delete an account that has limits. Ask the owner");
  }
  const held = heldNow(parts, { account: name }).filter((holding) => holding.strategy !== null);
  if (held.length === 0) return;
  const advice = "Use delete_strategy with full on each of its strategies first";
  throw new AppError(409, `The bots of "${name}" still hold ${describeHoldings(held)}. ${advice}`);
}

/** Its strategies stay, paused, so that a new account of the same name does not start them by surprise. */
export async function deleteAccount(parts: AdminParts, name: string, isScoped: boolean): Promise<string[]> {
  const { settings, balanceHistory } = parts;
  checkAccountDeletion(parts, name, isScoped);
  const warnings = await lookAtExchange(parts, name);
  checkAccountDeletion(parts, name, isScoped);
  const unowned = heldNow(parts, { account: name });
  const dependants = strategiesOf(parts, name);
  for (const strategy of dependants)
    if (strategy.is_runing) settings.strategies.save({ ...strategy, is_runing: false });
  settings.accounts.delete(name);
  balanceHistory.forget(name);
  if (unowned.length > 0) warnings.push(`No bot owned this, and it was not touched: ${describeHoldings(unowned)}`);
  if (dependants.length > 0) {
    warnings.push(`These strategies stay, paused and without an account: ${listed(dependants.map((one) => one.name))}`);
  }
  return warnings;
}
