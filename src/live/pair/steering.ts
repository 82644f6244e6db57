import { MANUAL_KEY } from "../../exchanges/client-id.ts";
import { breachOf, exposureOf, hasNotionalLimits, type Resting } from "../account/limits.ts";
import type { Ledger } from "./ledger.ts";
import { closingPart, minus, remainingOf, signOf, type Target } from "./own-order.ts";
import type { Pair } from "./pair.ts";

/**
 * The targets of a pair that no strategy is steering: what rests stays. Orders left over from an ended position go,
 * and `withdraws` takes away whatever could add risk, leaving a reversal its closing part.
 */
export function restingTargets(ledger: Ledger, withdraws: boolean): Target[] {
  return ledger.orders.flatMap((order) => {
    if (order.slot === MANUAL_KEY) return [];
    const target = ledger.asTarget(order);
    if (ledger.isLeftOver(order)) return [];
    if (order.reduceOnly || !withdraws) return [target];
    return order.type !== "limit" && ledger.size * signOf(order.side) < 0 ? [closingPart(target, ledger.size)] : [];
  });
}

/** A reversal that cannot be sent now still has to close, unless one that covers the position rests already. */
export function keepClosing(pair: Pair, target: Target): Target {
  const { ledger, sender } = pair;
  if (!target.closes || target.reduceOnly) return target;
  if (!pair.isCautious() && !sender.backoff.blocking(target, pair.now())) return target;
  const order = ledger.orders.find((each) => each.slot === target.slot && ledger.closesThisTrade(each));
  const isCovered = order && !order.reduceOnly && remainingOf(order) >= Math.abs(ledger.size);
  return isCovered ? target : closingPart(target, ledger.size);
}

export function isCloseBlocked({ sender }: Pair, targets: readonly Target[]): boolean {
  return targets.some((target) => target.type === "market" && sender.backoff.latestReason(target) === "reduce-only");
}

/** Some exchanges count the resting exit against what can be reduced, so it gives way to a close that it has blocked. */
export function makeWayForClose(pair: Pair, targets: readonly Target[]): readonly Target[] {
  return isCloseBlocked(pair, targets)
    ? targets.filter(({ type, reduceOnly }) => !(reduceOnly && type === "limit"))
    : targets;
}

export interface Admission {
  targets: Target[];
  /** By slot, the limit that its entry would pass. */
  refused: Map<string, string>;
  /** The most that the pair can hold while these are sent, in coins. */
  exposure: number;
}

/** Holds the targets to the account's limits, in slot order. What only closes always passes. */
export function admit(pair: Pair, wanted: readonly Target[]): Admission {
  const { account, ledger, symbol } = pair;
  const { limits } = account.settings;
  const admission: Admission = { targets: [], refused: new Map(), exposure: 0 };
  if (!hasNotionalLimits(limits)) return { ...admission, targets: [...wanted] };

  const price = pair.price() ?? 0;
  const others = account.notional(pair);
  const resting: Resting[] = pair.restingEntries((order) => order.slot === MANUAL_KEY);
  for (const target of wanted) {
    if (target.reduceOnly) {
      admission.targets.push(target);
      continue;
    }
    // An amend can fail, so its slot counts for the larger of the two sizes.
    const before = ledger.orders.find((order) => order.slot === target.slot && !order.reduceOnly);
    const entry = {
      side: target.side,
      quantity: Math.max(target.quantity, before ? minus(before.ceiling, before.counted) : 0),
    };
    const exposure = exposureOf(ledger.size, [...resting, entry]);
    const opening = target.quantity - (target.closes ? Math.abs(ledger.size) : 0);
    const breach = breachOf(limits, {
      symbol,
      order: opening * (target.price ?? price),
      position: exposure * price,
      total: others + exposure * price,
      margin: account.funds.balance?.margin ?? 0,
    });
    if (breach) {
      admission.refused.set(target.slot, breach);
      if (target.closes) admission.targets.push(closingPart(target, ledger.size));
    } else {
      resting.push(entry);
      admission.targets.push(target);
      admission.exposure = exposure;
    }
  }
  return admission;
}
