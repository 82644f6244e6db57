import { isDeepStrictEqual } from "node:util";
import { walletCoinOf } from "../core/settlement.ts";
import { universeOf } from "../core/universe.ts";
import { offerOf } from "../exchanges/offers.ts";
import { type Message, type Text, textOf } from "../platform/messages.ts";
import { mapPaced, nextSlice, pacer } from "../platform/pace.ts";
import type { Preview, Stakes } from "../platform/preview.ts";
import { isScriptText } from "../platform/secrets.ts";
import {
  accountBlockers,
  maskAccount,
  type StrategySettings,
  sameName,
  strategyBlockers,
  symbolsOf,
} from "../settings/index.ts";
import { mapScripts, scriptLabel } from "../settings/scripts/heading.ts";
import { scriptSection } from "../settings/scripts/section.ts";
import {
  type AccountChange,
  accountChangeWarnings,
  keysDiffer,
  strategiesOf,
  strategiesStartedBy,
} from "./accounts.ts";
import { freshen, heldNow } from "./holdings.ts";
import { accountText, holdingsText, linesOf, listOf, part } from "./message-parts.ts";
import type { AdminParts } from "./parts.ts";
import { tell } from "./preview-messages.ts";
import { replacementWait } from "./replacements.ts";
import { scriptChanges } from "./script-changes.ts";
import { scriptSize } from "./script-size.ts";
import { positionStakes, sizingBase, tradingStake } from "./stakes.ts";
import {
  accountsOfStrategy,
  needsVacating,
  pairsLeft,
  refuseStranding,
  strategyChangeWarnings,
  successorsOn,
} from "./strategies.ts";

// What a person is shown before a strategy or an account is saved or deleted.

const MOST_WORDED_CHANGES = 500;

const isBranch = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function shown(value: unknown, path: string): string | number {
  if (typeof value === "string" && isScriptText(path, value)) return scriptLabel(value);
  return typeof value === "number" ? value : (JSON.stringify(mapScripts(value, scriptLabel)) ?? "null").slice(0, 80);
}

/** Every changed value, also inside lists and new sections, so that none is shortened out of an approver's sight. */
function* changedLeaves(before: unknown, after: unknown, path = ""): Generator<Message> {
  if (isDeepStrictEqual(before, after)) return;
  if (!isBranch(after))
    return yield tell.changed_value({ path, before: shown(before, path), after: shown(after, path) });
  const old = isBranch(before) ? before : {};
  for (const key of new Set([...Object.keys(old), ...Object.keys(after)])) {
    yield* changedLeaves(old[key], after[key], path ? `${path}.${key}` : key);
  }
}

/** Thousands of messages are slow to mask and store, so past any real edit they become one text. */
async function changesText(before: unknown, after: unknown): Promise<Message> {
  let count = 0;
  const changes = await mapPaced(changedLeaves(before, after), pacer(), (change) =>
    ++count > MOST_WORDED_CHANGES ? change.text : change,
  );
  return tell.changes({ changes: count > MOST_WORDED_CHANGES ? [changes.map(textOf).join("; ")] : changes });
}

function accountNamed({ settings }: AdminParts, name: string): Message {
  const account = settings.accounts.find(name);
  return account ? accountText(account) : part.missing_account({ name });
}

/** The sum of the entries' `lot_x` on one side; a strategy without a ladder has one entry. */
function ladderWeight(strategy: StrategySettings, side: "long" | "short"): number {
  const section = Object.entries(strategy).find(([key]) => key === strategy.basic.strategy)?.[1];
  const entries: unknown[] = [isBranch(section) ? section[`ma_${side}`] : undefined].flat();
  return entries.reduce<number>(
    (sum, one) => sum + (isBranch(one) && typeof one.lot_x === "number" ? one.lot_x : 1),
    0,
  );
}

function sizeText({ fleet }: AdminParts, strategy: StrategySettings): Message {
  const { basic, options } = strategy;
  const base = sizingBase(fleet, strategy);
  const coin = walletCoinOf(...symbolsOf(strategy));
  const sides = (["long", "short"] as const)
    .filter((side) => basic[`use_${side}`])
    .map((side) => {
      const weight = ladderWeight(strategy, side);
      const percent = basic[`balance_percentage_${side}`] * basic[`risk_${side}`] * weight;
      const byBalance =
        base === undefined
          ? tell.size_in_percent({ percent })
          : tell.worth_about({ amount: (base * percent) / 100, coin });
      const size = basic[`lot_${side}`] > 0 ? tell.size_in_coins({ size: basic[`lot_${side}`] * weight }) : byBalance;
      const stopLoss = options[`stop_loss_${side}`];
      const stop = stopLoss > 0 ? tell.with_stop_loss({ percent: stopLoss }) : tell.without_stop_loss();
      return tell[`full_${side}`]({ size, stop });
    });
  return tell.full_position({ sides: listOf(sides), leverage: basic.leverage });
}

/** The pairs that a strategy trades as soon as it is saved. */
function pairsTraded({ fleet, settings }: AdminParts, next: StrategySettings, previous?: StrategySettings): string[] {
  const account = settings.accounts.find(next.exchange.account);
  if (
    !next.is_runing ||
    !account ||
    [...accountBlockers(account), ...strategyBlockers(next, offerOf(account))].length > 0
  )
    return [];
  return symbolsOf(next).filter((symbol) => {
    const holder = fleet.holderOf(account.name, symbol);
    return holder === undefined || sameName(holder, previous?.name ?? next.name);
  });
}

function successorStakes(parts: AdminParts, successors: ReturnType<typeof successorsOn>): Stakes {
  return Object.fromEntries(successors.map(({ strategy, symbol }) => tradingStake(parts.fleet, strategy, symbol)));
}

export async function previewStrategySave(
  parts: AdminParts,
  next: StrategySettings,
  previous: StrategySettings | undefined,
  warnings: readonly Text[] = [],
): Promise<Preview> {
  await parts.scripts.requireLive(next);
  const changes = previous && (await changesText(previous, next));
  const unread = await freshen(parts, (previous ?? next).exchange.account);
  // Many previews may have waited for that one reading.
  await nextSlice();
  const size = (await scriptSize(parts, next)) ?? sizeText(parts, next);
  const [before, after] = [previous && scriptSection(previous)?.source, scriptSection(next)?.source];
  if (previous && needsVacating(previous, next)) refuseStranding(parts, previous, next);
  const account = parts.settings.accounts.find(next.exchange.account);
  const held = previous ? heldNow(parts, { account: previous.exchange.account, strategy: previous.name }) : [];
  const traded = pairsTraded(parts, next, previous);
  const universe = universeOf(next);
  const idle = next.is_runing ? tell.cannot_trade() : tell.stays_paused();
  const wait = replacementWait(parts, next, previous);
  const text = linesOf(
    (previous ? tell.change_strategy : tell.create_strategy)({
      ...{ name: (previous ?? next).name, code: next.basic.strategy, symbols: symbolsOf(next) },
      ...{ frame: next.basic.time_frame, account: accountNamed(parts, next.exchange.account) },
    }),
    traded.length > 0 ? tell.trades_at_once({ symbols: traded }) : idle,
    universe && tell.chooses_pairs({ count: universe.count, rank_by: universe.rank_by, days: universe.every_days }),
    wait,
    after !== undefined && tell.runs_script({ script: scriptLabel(after) }),
    size,
    changes,
    before !== undefined && after !== undefined && before !== after && scriptChanges(before, after),
    held.length > 0 && tell.held_now({ held: holdingsText(held) }),
  );
  const losesItsExits = traded.length === 0 || (!wait && previous?.basic.strategy !== next.basic.strategy);
  const stakes = {
    ...Object.fromEntries(traded.map((symbol) => tradingStake(parts.fleet, next, symbol))),
    ...(previous && successorStakes(parts, successorsOn(parts, previous, pairsLeft(previous, next)))),
    ...(losesItsExits && positionStakes(held)),
  };
  return {
    text,
    warnings: [...warnings, ...strategyChangeWarnings(parts, next, previous), ...unread].filter(
      (one) => !isDeepStrictEqual(one, wait),
    ),
    basis: [previous, next, account && maskAccount(account)],
    stakes,
  };
}

export async function previewStrategyDelete(parts: AdminParts, name: string, full: boolean): Promise<Preview> {
  const { strategies, accounts } = parts.settings;
  const strategy = strategies.has(name) && !full ? strategies.find(name) : strategies.get(name);
  const [accountName = ""] = accountsOfStrategy(parts, name);
  const unread = await freshen(parts, accountName);
  const account = accounts.find(accountName);
  const holdings = heldNow(parts, { account: accountName, strategy: name });
  const fate = holdings.length === 0 ? tell.held_now : full ? tell.closed_first : tell.left_unmanaged;
  const successors = strategy ? successorsOn(parts, strategy, symbolsOf(strategy)) : [];
  const leftOrders = holdings.filter(({ orders }) => !full && orders.length > 0);
  return {
    text: linesOf(
      tell.delete_strategy({ name: strategy?.name ?? name, account: accountNamed(parts, accountName) }),
      fate({ held: holdingsText(holdings) }),
    ),
    warnings: [...successors.map(({ warning }) => warning), ...unread],
    basis: [strategy, account && maskAccount(account)],
    stakes: {
      ...positionStakes(holdings),
      ...Object.fromEntries(leftOrders.map(({ symbol }) => [`${symbol} orders`, 1])),
      ...successorStakes(parts, successors),
    },
  };
}

export async function previewAccountSave(parts: AdminParts, change: AccountChange): Promise<Preview> {
  const { previous, next } = change;
  const [before, after] = [previous && maskAccount(previous), maskAccount(next)];
  const changes = previous && (await changesText(before, after));
  const selection = { account: (previous ?? next).name };
  const text = linesOf(
    previous
      ? tell.change_account({ account: accountText(previous) })
      : tell.create_account({ account: accountText(next) }),
    changes,
    keysDiffer(change) && tell.new_keys(),
    previous &&
      tell.account_has({ bots: parts.fleet.bots(selection).length, held: holdingsText(heldNow(parts, selection)) }),
  );
  const basis = [before, after, strategiesStartedBy(parts, change)];
  return { text, warnings: accountChangeWarnings(parts, change), basis };
}

export async function previewAccountDelete(parts: AdminParts, name: string): Promise<Preview> {
  const account = parts.settings.accounts.get(name);
  const warnings = await freshen(parts, name);
  const amount = parts.fleet.balances().find((row) => row.account === account.name)?.margin ?? undefined;
  const names = strategiesOf(parts, name).map((strategy) => strategy.name);
  const unowned = heldNow(parts, { account: name });
  const text = linesOf(
    tell.delete_account({ account: accountText(account) }),
    amount !== undefined && tell.margin_balance({ amount, coin: account.settlement_coin }),
    names.length > 0 && tell.left_without_account({ names: listOf(names) }),
    unowned.length > 0 && tell.left_unmanaged({ held: holdingsText(unowned) }),
  );
  return { text, warnings, basis: [maskAccount(account), names], stakes: positionStakes(unowned) };
}
