import { DEFAULT_SETTLEMENT_COIN, walletCoinOf } from "../core/settlement.ts";
import type { Target } from "./pair/own-order.ts";
import type { Holding } from "./views.ts";

export const ISOLATED_RISK =
  "A position is then liquidated far sooner than in the tester, which assumes cross margin. Switch it on the exchange";

/** A plain decimal, never `3.1e-7`. */
export function decimal(value: number): string {
  const text = String(Number(value.toPrecision(12)));
  return text.includes("e")
    ? value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 12 })
    : text;
}

export function money(amount: number, coin: string = DEFAULT_SETTLEMENT_COIN): string {
  return `${amount.toFixed(2)} ${coin}`;
}

export function signedMoney(amount: number, coin: string = DEFAULT_SETTLEMENT_COIN): string {
  return `${amount < 0 ? "" : "+"}${money(amount, coin)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function describePosition(size: number, entryPrice: number): string {
  return size === 0 ? "flat" : `${size > 0 ? "long" : "short"} ${decimal(Math.abs(size))} from ${decimal(entryPrice)}`;
}

export function describeOrder(
  order: Pick<Target, "slot" | "side" | "type" | "price" | "quantity" | "reduceOnly">,
): string {
  const price = order.price === undefined ? "" : ` at ${decimal(order.price)}`;
  const flag = order.reduceOnly ? ", reduce-only" : "";
  return `${order.slot} (${order.side} ${order.type} ${decimal(order.quantity)}${price}${flag})`;
}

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
