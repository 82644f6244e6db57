import type { OrderTerms } from "../../core/decision.ts";

/** A plain decimal, never `3.1e-7`. */
export function decimal(value: number): string {
  const text = String(Number(value.toPrecision(12)));
  return text.includes("e")
    ? value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 12 })
    : text;
}

export function money(amount: number, coin: string): string {
  return `${amount.toFixed(2)} ${coin}`;
}

export function signedMoney(amount: number, coin: string): string {
  return `${amount < 0 ? "" : "+"}${money(amount, coin)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function describePosition(position: { size: number; entryPrice: number } | undefined): string {
  if (!position?.size) return "flat";
  return `${position.size > 0 ? "long" : "short"} ${decimal(Math.abs(position.size))} from ${decimal(position.entryPrice)}`;
}

export function describeOrder(order: Omit<OrderTerms, "closes" | "postOnly">): string {
  const price = order.price === undefined ? "" : ` at ${decimal(order.price)}`;
  const flag = order.reduceOnly ? ", reduce-only" : "";
  return `${order.key} (${order.side} ${order.type} ${decimal(order.quantity)}${price}${flag})`;
}
