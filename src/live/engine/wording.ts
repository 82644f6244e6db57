import type { OrderTerms } from "../../core/decision.ts";
import { decimal } from "../../platform/wording.ts";

export function describePosition(position: { size: number; entryPrice: number } | undefined): string {
  if (!position?.size) return "flat";
  return `${position.size > 0 ? "long" : "short"} ${decimal(Math.abs(position.size))} from ${decimal(position.entryPrice)}`;
}

export function describeOrder(order: Omit<OrderTerms, "closes" | "postOnly">): string {
  const price = order.price === undefined ? "" : ` at ${decimal(order.price)}`;
  const flag = order.reduceOnly ? ", reduce-only" : "";
  return `${order.key} (${order.side} ${order.type} ${decimal(order.quantity)}${price}${flag})`;
}
