import { settlementMismatch } from "../../core/settlement.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import {
  copyStrategy,
  exchangeOf,
  type StrategySettings,
  sameName,
  strategyWarnings,
  symbolsOf,
} from "../../settings/index.ts";
import type { Holding } from "../views.ts";
import { describeHoldings } from "../wording.ts";
import { heldNow, lookAtExchange } from "./holdings.ts";
import type { AdminParts } from "./parts.ts";

export interface SaveOptions {
  /** The caller's name. */
  by: string;
  oldName?: string | undefined;
  expectedVersion?: string | undefined;
  mustBeNew?: boolean;
}

export interface Saved {
  settings: StrategySettings;
  created: boolean;
  warnings: string[];
}

/** No account can have this name, so only a caller who sees every account may touch a file that cannot be read. */
const UNKNOWN_ACCOUNT = "?";

/** The account of a stored strategy, as a list that is empty when there is no such strategy. */
export function accountsOfStrategy({ settings, fleet }: AdminParts, name: string | undefined): string[] {
  if (name === undefined || !settings.strategies.has(name)) return [];
  const account = settings.strategies.find(name)?.exchange.account ?? fleet.bots({ strategy: name })[0]?.account;
  return [account ?? UNKNOWN_ACCOUNT];
}

/** The stored strategy that a save replaces. Whatever the store would refuse is refused here, before any order goes. */
export function replacedBy(
  { settings }: AdminParts,
  next: StrategySettings,
  options: Omit<SaveOptions, "by">,
): StrategySettings | undefined {
  const previous = settings.strategies.find(options.oldName ?? next.name);
  if (options.mustBeNew && previous) {
    throw new AppError(409, `A strategy named "${previous.name}" already exists. Choose another new_name`);
  }
  settings.strategies.prepare(next, options);
  const coin = settings.accounts.find(next.exchange.account)?.settlement_coin;
  // A pair that it already has is let through, so that a file which was written by hand can still be edited.
  const kept = previous && sameName(previous.exchange.account, next.exchange.account) ? symbolsOf(previous) : [];
  for (const symbol of symbolsOf(next)) {
    const mismatch = coin && !kept.includes(symbol) && settlementMismatch(symbol, coin);
    if (mismatch) throw new AppError(400, mismatch);
  }
  return previous;
}

/** The pairs that a save takes away from a strategy: all of them when it changes account or exchange. */
function pairsLeft(previous: StrategySettings, next: StrategySettings): string[] {
  const stays = sameName(previous.exchange.account, next.exchange.account) && exchangeOf(previous) === exchangeOf(next);
  const kept = stays ? symbolsOf(next) : [];
  return symbolsOf(previous).filter((symbol) => !kept.includes(symbol));
}

/** What is held on the pairs that a save leaves. 409 when that includes a position. */
export function refuseStranding(parts: AdminParts, previous: StrategySettings, next: StrategySettings): Holding[] {
  const left = pairsLeft(previous, next);
  const selection = { account: previous.exchange.account, strategy: previous.name };
  const held = heldNow(parts, selection).filter((holding) => left.includes(holding.symbol));
  const open = held.filter((holding) => holding.position);
  if (open.length === 0) return held;
  throw new AppError(
    409,
    `This would leave an open position unmanaged (${describeHoldings(open)}). ` +
      "Close it first (pause_bot, then close_position), or keep the pair and the account",
  );
}

/** Withdraws the orders on the pairs that a save leaves. The bot is paused meanwhile, or it would place them again. */
async function vacate(
  parts: AdminParts,
  previous: StrategySettings,
  next: StrategySettings,
  by: string,
): Promise<void> {
  const { fleet } = parts;
  const bot = { account: previous.exchange.account, strategy: previous.name };
  refuseStranding(parts, previous, next);
  if (previous.is_runing && fleet.bots(bot).length > 0) await fleet.pause(bot, { by });
  for (const { symbol } of refuseStranding(parts, previous, next)) await fleet.cancelOrders({ ...bot, symbol }, { by });
  // An entry may have filled on its way out.
  refuseStranding(parts, previous, next);
}

async function resume({ fleet, settings, logs }: AdminParts, previous: StrategySettings, by: string): Promise<void> {
  if (!previous.is_runing || settings.strategies.find(previous.name)?.is_runing !== false) return;
  const { account } = previous.exchange;
  await fleet
    .play({ account, strategy: previous.name }, { by })
    .catch((error) => logs.account(account).error(`"${previous.name}" stays paused after a refused save`, error));
}

function warningsAfterSave(parts: AdminParts, saved: StrategySettings, previous?: StrategySettings): string[] {
  const warnings = [...parts.fleet.obstacles(saved.name), ...strategyWarnings(saved, "live")];
  const held = heldNow(parts, { account: saved.exchange.account, strategy: saved.name });
  if (held.length > 0 && !saved.is_runing) {
    warnings.push(`It is paused, so nothing manages ${describeHoldings(held)}. Play it, or cancel and close`);
  } else if (held.some((holding) => holding.position) && previous && previous.basic.strategy !== saved.basic.strategy) {
    warnings.push(
      `The position that ${previous.basic.strategy} opened now follows the exits of ${saved.basic.strategy}`,
    );
  }
  return [...new Set(warnings)];
}

export async function saveStrategy(parts: AdminParts, next: StrategySettings, options: SaveOptions): Promise<Saved> {
  const { by, oldName } = options;
  const previous = replacedBy(parts, next, options);
  const write = (unread: string[]): Saved => {
    const { settings, created } = parts.settings.strategies.save(next, { oldName });
    return { settings, created, warnings: [...warningsAfterSave(parts, settings, previous), ...unread] };
  };
  if (!previous || pairsLeft(previous, next).length === 0) return write([]);

  const unread = await lookAtExchange(parts, previous.exchange.account);
  try {
    await vacate(parts, previous, next, by);
    return write(unread);
  } catch (error) {
    await resume(parts, previous, by);
    throw error;
  }
}

export function planCopy({ settings }: AdminParts, source: string, name: string, symbol?: string): StrategySettings {
  return copyStrategy(settings.strategies.get(source), { name, symbol });
}

/** Deletes the file and leaves the exchange as it is. Returns warnings that name what stays there. */
export async function deleteStrategy(parts: AdminParts, name: string): Promise<string[]> {
  const [account = UNKNOWN_ACCOUNT] = accountsOfStrategy(parts, name);
  const unread = await lookAtExchange(parts, account);
  const held = heldNow(parts, { account, strategy: name });
  parts.settings.strategies.delete(name);
  if (held.length === 0) return unread;
  const advice = "To clear it, save the strategy again, paused, then use delete_strategy with full";
  return [`Left on the exchange, and now unmanaged: ${describeHoldings(held)}. ${advice}`, ...unread];
}

/** Pauses, closes, cancels, confirms and only then deletes. After a failed step the strategy stays, paused. */
export async function deleteStrategyFully(parts: AdminParts, name: string, by: string): Promise<string[]> {
  const { fleet, settings } = parts;
  const strategy = settings.strategies.get(name);
  const bot = { account: strategy.exchange.account, strategy: strategy.name };
  if (!settings.accounts.has(bot.account)) return deleteStrategy(parts, name);

  const step = async (what: string, work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      const state = settings.strategies.find(name)?.is_runing ? "is still playing" : "stays, paused";
      const message = `Could not ${what}: ${messageOf(error)}. "${strategy.name}" ${state}. Try again, or check the exchange`;
      parts.logs.account(bot.account).error(message);
      throw new AppError(500, message);
    }
  };
  // Exits and stops stay until the position is closed, so that a failure on the way never leaves it bare.
  await fleet.whileSwitchingOff(bot, async () => {
    await step("pause it", () => fleet.pause(bot, { by, cancelEntries: true }));
    await step("close its position", () => fleet.closePositions(bot, { by }));
  });
  await step("cancel its orders", () => fleet.cancelOrders(bot, { by }));
  await step("confirm that nothing is left", async () => {
    await fleet.refresh(bot.account);
    if (settings.strategies.find(name)?.is_runing) throw new Error("it was played again meanwhile");
    const left = heldNow(parts, bot).filter(({ position, orders }) => position || orders.some((order) => order.slot));
    if (left.length > 0) throw new Error(`the exchange still shows ${describeHoldings(left)}`);
  });
  const foreign = heldNow(parts, bot);
  settings.strategies.delete(name);
  return foreign.length > 0 ? [`Orders that no bot placed were left alone: ${describeHoldings(foreign)}`] : [];
}
