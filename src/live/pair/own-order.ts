import type { OrderType, PaperHints, Side } from "../../exchanges/port.ts";

/** An order that should rest in a slot. */
export interface Target {
  slot: string;
  side: Side;
  type: OrderType;
  price?: number | undefined;
  /** What is still to fill. */
  quantity: number;
  reduceOnly: boolean;
  postOnly: boolean;
  /** It closes or reverses the position, and must not outlive it. */
  closes: boolean;
  hints?: PaperHints | undefined;
}

/** One of burrow's orders, from before it is sent until it has ended and all its fills are counted. */
export interface OwnOrder extends Omit<Target, "closes" | "hints"> {
  clientId: string;
  id?: string;
  /** With its filled part. */
  quantity: number;
  /** The most that it may be: above `quantity` while an amend's outcome is unknown. */
  ceiling: number;
  state: "unconfirmed" | "open" | "cancelling" | "filled" | "cancelled";
  /** The sum of its fills that have been seen. */
  counted: number;
  /** The part of `counted` that was taken on the exchange's word, and whose fills may still come. */
  assumed?: number;
  /** What the exchange says has filled. */
  reported: number;
  /** The trade that it was placed to close. */
  closesTrade?: number | undefined;
  /** The trade that its latest fill belongs to. */
  filledInTrade?: number;
  /** `LedgerState.adoptedMs` when it was placed. */
  afterAdoptionMs?: number;
}

/** Rids a sum of decimal quantities of its binary dust. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15)) + 0;
}

export function minus(a: number, b: number): number {
  if (b === 0) return a;
  // Scaled to the operands, since the difference of two near numbers has few digits that mean anything.
  const digits = 14 - Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return Number((a - b).toFixed(Math.min(100, Math.max(0, digits)))) + 0;
}

export function nearlyEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-11 * Math.max(Math.abs(a), Math.abs(b));
}

export function signOf(side: Side): 1 | -1 {
  return side === "buy" ? 1 : -1;
}

export function remainingOf(order: OwnOrder): number {
  return minus(order.quantity, order.counted);
}

/** It rests, and nothing about it is in doubt. */
export function isSteady(order: OwnOrder): boolean {
  return order.state === "open" && order.reported <= order.counted && order.counted < order.quantity;
}

/** An exchange refuses a market order or a stop above its maximum, so a larger position closes in several. */
export function withinMaximum(target: Target, maximum = Number.POSITIVE_INFINITY): Target {
  const isTooLarge = target.reduceOnly && target.type !== "limit" && target.quantity > maximum;
  return isTooLarge ? { ...target, quantity: maximum } : target;
}

/** The part of a reversing order that only closes. */
export function closingPart(target: Target, positionSize: number): Target {
  return { ...target, quantity: Math.abs(positionSize), reduceOnly: true, postOnly: false, closes: true };
}
