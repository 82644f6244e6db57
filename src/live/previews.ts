import { type SettingsStore, type StrategySettings, sameName } from "../settings/index.ts";
import type { Fleet } from "./fleet.ts";
import type { AccountSelection, BotView, Holding, OrderView } from "./views.ts";
import { counted, decimal, describeHoldings, listed, money } from "./wording.ts";

// What an approver is shown of an action on bots, positions and orders.

interface Parts {
  fleet: Fleet;
  settings: SettingsStore;
}

/** What an approver reads, and the settings that it rests on. */
export interface Preview {
  text: string;
  basis: unknown;
}

function accountLine({ fleet }: Parts, name: string): string {
  const balance = fleet.balances().find(({ account }) => sameName(account, name));
  return balance ? `${balance.account} (${balance.mode}, ${balance.exchange})` : name;
}

/** The settings behind some bots and their accounts. Prices move, so they are no part of it. */
function basisOf(
  { settings }: Parts,
  rows: readonly { account: string; strategy: string | null }[],
  account?: string,
): unknown {
  const accounts = [...new Set([...(account ? [account] : []), ...rows.map((row) => row.account)])].map((name) => {
    const { exchange, mode, limits } = settings.accounts.find(name) ?? {};
    return { exchange, mode, limits };
  });
  const strategies = [...new Set(rows.flatMap((row) => row.strategy ?? []))].map((name) =>
    settings.strategies.find(name),
  );
  return { accounts, strategies };
}

/** The balance that a strategy's percentages are of; undefined until its account has been read. */
export function sizingBase(fleet: Fleet, { basic, exchange }: StrategySettings): number | undefined {
  if (basic.use_fix) return basic.my_fix_balance;
  const balance = fleet.balances().find(({ account }) => sameName(account, exchange.account));
  const funds = (exchange.use_upnl ? balance?.margin : balance?.wallet) ?? undefined;
  return funds !== undefined && basic.max_balance > 0 ? Math.min(funds, basic.max_balance) : funds;
}

function sizing({ settings, fleet }: Parts, bot: BotView): string {
  const strategy = settings.strategies.find(bot.strategy);
  if (!strategy) return "by its last good settings";
  const { basic } = strategy;
  const base = sizingBase(fleet, strategy) ?? 0;
  const side = (on: boolean, lot: number, percent: number, risk: number): number =>
    on ? (lot > 0 ? lot * (bot.last_price ?? 0) : (base * percent * risk) / 100) : 0;
  const long = side(basic.use_long, basic.lot_long, basic.balance_percentage_long, basic.risk_long);
  const short = side(basic.use_short, basic.lot_short, basic.balance_percentage_short, basic.risk_short);
  return `about ${money(Math.max(long, short))} an entry before lot_x`;
}

export function previewPlay(parts: Parts, bots: readonly BotView[]): Preview {
  const lines = bots.map(
    (bot) =>
      `"${bot.strategy}" (${bot.strategy_code} on ${bot.symbol}, ${bot.time_frame}) on ${accountLine(parts, bot.account)}, ${sizing(parts, bot)}`,
  );
  return {
    text: bots.length > 0 ? `Start trading: ${listed(lines)}` : "No bot is paused",
    basis: basisOf(parts, bots),
  };
}

export function previewMarketOrder(
  parts: Parts,
  order: { account: string; symbol: string; side: string; size: number; reduce_only?: boolean | undefined },
): Preview {
  const { account, symbol, side, size } = order;
  const holdings = parts.fleet.holdings({ account, symbol });
  const price = holdings[0]?.lastPrice;
  const worth = price ? `, about ${money(size * price)}` : ", at a price that is not known yet";
  const kind = order.reduce_only ? "reduce-only at market" : "at market";
  const now = describeHoldings(holdings) || "nothing";
  const text = `${side} ${decimal(size)} ${symbol.toUpperCase()} ${kind} on ${accountLine(parts, account)}${worth}. Held now: ${now}`;
  return { text, basis: basisOf(parts, holdings, account) };
}

export function previewClose(parts: Parts, selection: AccountSelection, percent = 100): Preview {
  const open = parts.fleet.holdings(selection).filter((holding) => holding.position);
  const action = percent === 100 ? "Close" : `Close ${decimal(percent)}% of`;
  const where = accountLine(parts, selection.account);
  const text =
    open.length > 0
      ? `${action} ${describeHoldings(open)}, at market on ${where}`
      : `Close whatever is open on ${where}: nothing now`;
  return { text, basis: basisOf(parts, open, selection.account) };
}

function orderLine({ lastPrice, position }: Holding, order: OrderView): string {
  const price = order.Price ?? order.TriggerPrice ?? lastPrice ?? 0;
  const guards =
    position && order.Side !== position.Side ? `, an exit of a position of about ${money(position.Cost)}` : "";
  return `${order.Side} ${order.Type} ${decimal(order.remainingSize)} ${order.Market} at ${decimal(price)}, about ${money(order.remainingSize * price)}${guards}`;
}

export function previewCancel(
  parts: Parts,
  holdings: readonly Holding[],
  picks: (order: OrderView) => boolean,
): Preview {
  const touched = holdings.filter((holding) => holding.orders.some(picks));
  const lines = touched.flatMap((holding) => holding.orders.filter(picks).map((order) => orderLine(holding, order)));
  const accounts = [...new Set(touched.map(({ account }) => accountLine(parts, account)))].join(", ");
  const text =
    lines.length > 0
      ? `Cancel ${counted(lines.length, "order")} on ${accounts}: ${listed(lines)}`
      : "Cancel orders: none matches now";
  return { text, basis: basisOf(parts, touched) };
}
