import type { Reason } from "../../exchanges/port.ts";
import type { Target } from "./own-order.ts";

interface Pace {
  firstMs: number;
  mostMs: number;
}

/** The next decision mends these, so the first retry is at once. */
const MENDABLE: readonly Reason[] = ["would-cross", "trigger-passed", "precision", "reduce-only", "not-amendable"];
const PASSING: readonly Reason[] = ["rate-limit", "unavailable", "clock"];
const QUICK: Pace = { firstMs: 1_000, mostMs: 30_000 };
const EXIT: Pace = { firstMs: 5_000, mostMs: 300_000 };
const ENTRY: Pace = { firstMs: 30_000, mostMs: 900_000 };
const REPORTED_AFTER_FAILURES = 6;

type Kind = Pick<Target, "slot" | "reduceOnly">;

interface Refusal {
  reason: Reason;
  message: string;
  failures: number;
  untilMs: number;
  forgottenMs: number;
}

/** A reversal that is refused must not hold back the plain close that stands in for it. */
const keyOf = ({ slot, reduceOnly }: Kind): string => (reduceOnly ? `${slot} closing` : slot);

/** Spaces out the retries of the orders that an exchange refuses. */
export class Backoff {
  private readonly refusals = new Map<string, Refusal>();

  /** Answers whether the owner should hear of it, which is once in a run of like refusals. */
  note(kind: Kind, reason: Reason, message: string, nowMs: number): boolean {
    const earlier = this.refusals.get(keyOf(kind));
    const failures = earlier?.reason === reason && nowMs < earlier.forgottenMs ? earlier.failures + 1 : 1;
    const isMendable = MENDABLE.includes(reason);
    const isQuick = isMendable || PASSING.includes(reason);
    const { firstMs, mostMs } = isQuick ? QUICK : kind.reduceOnly ? EXIT : ENTRY;
    const untilMs = nowMs + (isMendable && !earlier ? 0 : Math.min(mostMs, firstMs * 2 ** (failures - 1)));
    this.refusals.set(keyOf(kind), { reason, message, failures, untilMs, forgottenMs: untilMs + 2 * mostMs });
    return isQuick ? isMendable && failures === REPORTED_AFTER_FAILURES : failures === 1;
  }

  /** The refusal that this order is waiting out, if any. */
  blocking(kind: Kind, nowMs: number): { message: string; untilMs: number } | undefined {
    const refusal = this.refusals.get(keyOf(kind));
    if (refusal && refusal.forgottenMs <= nowMs) this.refusals.delete(keyOf(kind));
    return refusal && refusal.untilMs > nowMs ? refusal : undefined;
  }

  latestReason(kind: Kind): Reason | undefined {
    return this.refusals.get(keyOf(kind))?.reason;
  }

  /** The position has changed, so an exit that was refused may now be taken. */
  retryExits(): void {
    for (const [key, refusal] of this.refusals) if (key.endsWith(" closing")) refusal.untilMs = 0;
  }

  clear(): void {
    this.refusals.clear();
  }
}
