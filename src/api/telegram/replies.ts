import type { BalanceView, BotView, PositionView } from "../../live/views.ts";

export interface PositionRow {
  account: string;
  strategy: string | null;
  symbol: string;
  position: PositionView | null;
  unmanaged: boolean;
}

export const HELP = [
  "/status: accounts and bots",
  "/positions: open positions",
  "/pause NAME, or all: withdraw a strategy's entries and pause it. Its exits and stops stay, unmanaged",
  "/play NAME, or all: play it again. It trades at once",
  "/close NAME, a pair or an account: close at market, once you confirm",
].join("\n");

const MOST_LINES = 60;

const money = (amount: number | null): string => amount?.toFixed(2) ?? "unknown";

/** One line each, so that a name with a line break in it cannot pass for another row. */
function listed(lines: readonly string[]): string {
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => line.replace(/\s+/g, " ")).join("\n");
}

export function statusText(balances: readonly BalanceView[], bots: readonly BotView[]): string {
  if (balances.length + bots.length === 0) return "There are no accounts or bots yet";
  const accounts = balances.map(
    ({ account, mode, wallet, margin, settlement_coin, problem }) =>
      `${account} (${mode}): wallet ${money(wallet)}, margin balance ${money(margin)} ${settlement_coin}` +
      (problem ? `. ${problem}` : ""),
  );
  // Those that need the owner come first, since a long list is cut.
  const isFine = (bot: BotView): number =>
    Number(bot.is_live && !bot.unmanaged) + Number(!bot.unmanaged && !bot.is_runing) * 2;
  const states = bots
    .toSorted((a, b) => isFine(a) - isFine(b))
    .map(
      (bot) =>
        `${bot.strategy}, ${bot.symbol} on ${bot.account}: ${bot.status_text}${bot.unmanaged ? " (unmanaged)" : ""}`,
    );
  return `${listed(accounts)}\n\n${listed(states) || "No bots"}`;
}

export function positionsText(rows: readonly PositionRow[], balances: readonly BalanceView[]): string {
  const open = rows.flatMap(({ account, strategy, symbol, position, unmanaged }) => {
    if (!position) return [];
    const held = `${position.Side === "Buy" ? "long" : "short"} ${position.Size} ${symbol} from ${position.EntryPrice}`;
    return `${strategy ?? "No bot"} on ${account}: ${held}, PnL ${money(position.UnrealizedPnl)}${unmanaged ? " (unmanaged)" : ""}`;
  });
  const unread = balances
    .filter(({ out_of_sync, wallet }) => out_of_sync || wallet === null)
    .map(({ account }) => `${account} is not in sync with its exchange, so its positions may differ`);
  return listed([...unread, ...(open.length > 0 ? open : ["No open positions"])]);
}

export const namesText = (names: readonly string[]): string => listed([...new Set(names)]) || "There are none";
