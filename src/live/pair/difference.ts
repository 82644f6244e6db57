import { MANUAL_KEY } from "../../exchanges/client-id.ts";
import type { OrderType } from "../../exchanges/port.ts";
import type { Ledger } from "./ledger.ts";
import { isSteady, nearlyEqual, type OwnOrder, remainingOf, type Target } from "./own-order.ts";

/** A target, and the order that is to be amended into it. Without one, it is placed once its slot is empty. */
export interface Change {
  target: Target;
  order?: OwnOrder;
}

export interface Difference {
  cancels: OwnOrder[];
  changes: Change[];
  /** A slot had to be left alone: its order is in doubt, or its target may not be sent now. */
  isPartial: boolean;
}

export interface DifferenceRules {
  canAmend(type: OrderType): boolean;
  maySend(target: Target): boolean;
}

function isSameKind(order: OwnOrder, target: Target): boolean {
  const sameFlags = order.reduceOnly === target.reduceOnly && order.postOnly === target.postOnly;
  return order.type === target.type && order.side === target.side && sameFlags;
}

function isUnchanged(order: OwnOrder, target: Target): boolean {
  // On paper an order can rest across the market, and only takes when it is sent again.
  if (target.hints?.taker) return false;
  const samePrice = nearlyEqual(order.price ?? 0, target.price ?? 0);
  return isSameKind(order, target) && samePrice && nearlyEqual(remainingOf(order), target.quantity);
}

/** What must be sent for the targets to rest. An order that already is its target only has its purpose noted. */
export function differenceOf(ledger: Ledger, targets: readonly Target[], rules: DifferenceRules): Difference {
  const spare = new Set(ledger.orders.filter((order) => order.slot !== MANUAL_KEY && isSteady(order)));
  const changes: Change[] = [];
  let isPartial = ledger.orders.some((order) => !isSteady(order));
  for (const target of targets) {
    const inSlot = ledger.orders.filter((order) => order.slot === target.slot);
    // An exchange may cancel an old position's exit by itself at any moment, so that one is never reused.
    const order = inSlot.find((each) => !(each.reduceOnly && ledger.isLeftOver(each)));
    if (order && !isSteady(order)) continue;
    if (order && isUnchanged(order, target)) {
      spare.delete(order);
      ledger.assign(order, target);
    } else if (!rules.maySend(target)) {
      isPartial = true;
      // What rests is better than nothing, unless it would add risk that is no longer wanted.
      if (order && !ledger.isLeftOver(order) && (order.reduceOnly || !target.reduceOnly)) spare.delete(order);
    } else if (order && isSameKind(order, target) && order.type !== "market" && rules.canAmend(order.type)) {
      spare.delete(order);
      changes.push({ target, order });
    } else {
      changes.push({ target });
    }
  }
  return { cancels: [...spare], changes, isPartial };
}
