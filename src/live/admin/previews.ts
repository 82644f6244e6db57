import { isDeepStrictEqual } from "node:util";
import { walletCoinOf } from "../../core/settlement.ts";
import { type AccountSettings, maskAccount, type StrategySettings, symbolsOf } from "../../settings/index.ts";
import { type Preview, sizingBase } from "../previews.ts";
import { tradesOnPaper } from "../venues.ts";
import { counted, describeHoldings, listed, money } from "../wording.ts";
import { type AccountChange, keysDiffer, strategiesOf } from "./accounts.ts";
import { heldNow } from "./holdings.ts";
import type { AdminParts } from "./parts.ts";
import { accountsOfStrategy, refuseStranding } from "./strategies.ts";

const isBranch = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const show = (value: unknown): string => (JSON.stringify(value) ?? "none").slice(0, 80);

/** Every changed value, also inside lists and new sections, so that none is shortened out of an approver's sight. */
function changedLeaves(before: unknown, after: unknown, path = ""): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isBranch(after)) return [`${path}: ${show(before)} → ${show(after)}`];
  const old = isBranch(before) ? before : {};
  const keys = new Set([...Object.keys(old), ...Object.keys(after)]);
  return [...keys].flatMap((key) => changedLeaves(old[key], after[key], path ? `${path}.${key}` : key));
}

function describeChanges(before: unknown, after: unknown): string {
  return `Changes: ${changedLeaves(before, after).join("; ") || "none"}.`;
}

function describeAccount(account: AccountSettings): string {
  const mode = tradesOnPaper(account) ? "paper" : account.mode;
  return `"${account.name}" (${account.exchange}, ${mode === "live" ? "LIVE, real money" : mode})`;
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

function describeSize({ fleet }: AdminParts, strategy: StrategySettings): string {
  const { basic, options } = strategy;
  const base = sizingBase(fleet, strategy);
  const sides = (["long", "short"] as const)
    .filter((side) => basic[`use_${side}`])
    .map((side) => {
      const weight = ladderWeight(strategy, side);
      const percent = basic[`balance_percentage_${side}`] * basic[`risk_${side}`] * weight;
      const byBalance =
        base === undefined
          ? `${percent}% of the balance`
          : `about ${money((base * percent) / 100, walletCoinOf(...symbolsOf(strategy)))}`;
      const size = basic[`lot_${side}`] > 0 ? `${basic[`lot_${side}`] * weight} coins` : byBalance;
      const stopLoss = options[`stop_loss_${side}`];
      return `${side} ${size} with ${stopLoss > 0 ? `a ${stopLoss}% stop loss` : "no stop loss"}`;
    });
  return `A full position on each pair: ${sides.join(", ") || "none, both sides are off"}; leverage ${basic.leverage}.`;
}

export function previewStrategySave(
  parts: AdminParts,
  next: StrategySettings,
  previous: StrategySettings | undefined,
  warnings: readonly string[] = [],
): Preview {
  if (previous) refuseStranding(parts, previous, next);
  const account = parts.settings.accounts.find(next.exchange.account);
  const where = account ? describeAccount(account) : `"${next.exchange.account}", which does not exist`;
  const what = `${next.basic.strategy} on ${symbolsOf(next).join(", ")}, ${next.basic.time_frame}`;
  const held = previous ? heldNow(parts, { account: previous.exchange.account, strategy: previous.name }) : [];
  const lines = [
    `${previous ? "Change" : "Create"} the strategy "${previous?.name ?? next.name}": ${what}, on the account ${where}.`,
    next.is_runing ? "It trades at once." : "It will be paused, and manages nothing.",
    describeSize(parts, next),
    ...(previous ? [describeChanges(previous, next)] : []),
    ...(held.length > 0 ? [`It now holds ${describeHoldings(held)}.`] : []),
    ...warnings.map((warning) => `Warning: ${warning}.`),
  ];
  return { text: lines.join("\n"), basis: [previous, next, account && maskAccount(account)] };
}

export function previewStrategyDelete(parts: AdminParts, name: string, full: boolean): Preview {
  const { strategies, accounts } = parts.settings;
  const strategy = strategies.has(name) && !full ? strategies.find(name) : strategies.get(name);
  const [accountName = ""] = accountsOfStrategy(parts, name);
  const account = accounts.find(accountName);
  const held = describeHoldings(heldNow(parts, { account: accountName, strategy: name }));
  const fate = full ? `First cancel and close at market: ${held}.` : `This stays on the exchange, UNMANAGED: ${held}.`;
  const where = account ? ` of the account ${describeAccount(account)}` : "";
  return {
    text: `Delete the strategy "${strategy?.name ?? name}"${where}.\n${held ? fate : "It holds nothing now."}`,
    basis: [strategy, account && maskAccount(account)],
  };
}

export function previewAccountSave(parts: AdminParts, change: AccountChange): Preview {
  const { previous, next } = change;
  const [before, after] = [previous && maskAccount(previous), maskAccount(next)];
  const held = describeHoldings(heldNow(parts, { account: previous?.name ?? next.name }));
  const lines = [
    previous ? `Change the account ${describeAccount(previous)}.` : `Create the account ${describeAccount(next)}.`,
    ...(previous ? [describeChanges(before, after)] : []),
    ...(keysDiffer(change) ? ["It gets new exchange keys."] : []),
    `It has ${counted(parts.fleet.bots({ account: previous?.name ?? next.name }).length, "bot")}, and holds ${held || "nothing"}.`,
  ];
  return { text: lines.join("\n"), basis: [before, after] };
}

export function previewAccountDelete(parts: AdminParts, name: string): Preview {
  const account = parts.settings.accounts.get(name);
  const margin = parts.fleet.balances().find((row) => row.account === account.name)?.margin ?? undefined;
  const names = strategiesOf(parts, name).map((strategy) => strategy.name);
  const funds =
    margin === undefined ? "Its balance is unknown" : `Its margin balance is ${money(margin, account.settlement_coin)}`;
  return {
    text:
      `Delete the account ${describeAccount(account)}, with its keys and balance history.\n` +
      `${funds}. Paused and left without an account: ${listed(names) || "no strategy"}.`,
    basis: [maskAccount(account), names],
  };
}
