import { walletCoinOf } from "../core/settlement.ts";
import { counted, decimal, money, signedMoney } from "./engine/wording.ts";
import type { Holding } from "./views.ts";

export { counted, decimal, money, signedMoney };

/** As in "0.01 BTCUSDT long, about 650.00 USDT, PnL +5.00 USDT, 2 orders". */
function describeHolding({ symbol, position, orders }: Holding): string {
  const resting = orders.length > 0 ? `, ${counted(orders.length, "order")}` : "";
  if (!position) return `${symbol} flat${resting}`;
  const side = position.Side === "Buy" ? "long" : "short";
  const coin = walletCoinOf(symbol);
  const worth = position.Cost + (position.Side === "Buy" ? 1 : -1) * position.UnrealizedPnl;
  return `${decimal(position.Size)} ${symbol} ${side}, about ${money(worth, coin)}, PnL ${signedMoney(position.UnrealizedPnl, coin)}${resting}`;
}

export function describeHoldings(holdings: readonly Holding[]): string {
  return listed(holdings.map(describeHolding));
}

/** The first few, and how many more there are. */
export function listed(lines: readonly string[], most = 10): string {
  return [...lines.slice(0, most), ...(lines.length > most ? [`and ${lines.length - most} more`] : [])].join("; ");
}

export function utcText(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
