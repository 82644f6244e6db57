import { DAY_MS } from "../../core/time.ts";
import type { CashFlow } from "../../exchanges/port.ts";

export interface Reading {
  timeMs: number;
  margin: number;
}

export interface Day {
  /** Days since the epoch. */
  number: number;
  /** The reading nearest to 00:00 UTC. */
  opening: Reading;
  /** Since that reading, by id. */
  transfers: Record<string, number>;
  /** The limit was passed. That holds until the next day, whatever the balance does. */
  isLost: boolean;
}

/** The day that a reading belongs to. After downtime over midnight, the last reading before it may be the nearer one. */
export function dayOf(current: Day | undefined, previous: Reading | undefined, reading: Reading): Day {
  const number = Math.floor(reading.timeMs / DAY_MS);
  // A clock that steps back must not end the day's halt.
  if (current && current.number >= number) return current;
  const midnightMs = number * DAY_MS;
  const opening = previous && midnightMs - previous.timeMs < reading.timeMs - midnightMs ? previous : reading;
  return { number, opening, transfers: {}, isLost: false };
}

export function noteTransfer(day: Day, flow: CashFlow): void {
  if (flow.kind === "transfer" && flow.timeMs > day.opening.timeMs) day.transfers[flow.id] = flow.amount;
}

/** Net of transfers; 0 for a gain. An account that began the day empty is measured against its deposits. */
export function lossPercent(day: Day, margin: number): number {
  const amounts = Object.values(day.transfers);
  const moved = amounts.reduce((sum, amount) => sum + amount, 0);
  const stake = day.opening.margin > 0 ? day.opening.margin : moved;
  return stake > 0 ? Math.max(0, (100 * (day.opening.margin + moved - margin)) / stake) : 0;
}
