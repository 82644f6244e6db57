import { DAY_MS } from "../../core/time.ts";

export interface MarginAt {
  timeMs: number;
  margin: number;
}

/** A fill, funding or a transfer, as it changed the wallet. */
export interface Booking {
  timeMs: number;
  amount: number;
  isTransfer: boolean;
}

/** A day's return, chained over the periods between its transfers, so that none of them counts as a gain or a loss. */
export interface Day {
  /** Days since the epoch. */
  number: number;
  /** When its first margin balance was read. Earlier transfers are already in that. */
  openedMs: number;
  /** What one unit had become by the latest transfer. */
  growth: number;
  /** The margin balance after that transfer or, without one, nearest to 00:00 UTC. */
  base: number;
  /** The limit was passed. That holds until the next day, whatever the balance does. */
  isLost: boolean;
}

/** The day that a reading belongs to. After downtime over midnight, the last reading before it may be the nearer one. */
export function dayOf(current: Day | undefined, previous: MarginAt | undefined, reading: MarginAt): Day {
  const number = Math.floor(reading.timeMs / DAY_MS);
  // A clock that steps back must not end the day's halt.
  if (current && current.number >= number) return current.base > 0 ? current : { ...current, base: reading.margin };
  const midnightMs = number * DAY_MS;
  const opening = previous && midnightMs - previous.timeMs < reading.timeMs - midnightMs ? previous : reading;
  return { number, openedMs: opening.timeMs, growth: 1, base: opening.margin, isLost: false };
}

export function afterTransfer(day: Day, marginBefore: number, amount: number): Day {
  const growth = day.base > 0 && marginBefore > 0 ? (day.growth * marginBefore) / day.base : day.growth;
  return { ...day, growth, base: marginBefore + amount };
}

/** Chains the transfers between two readings. What no change of the wallet accounts for is spread evenly over the time. */
export function afterChanges(day: Day, from: MarginAt, changes: readonly Booking[], to: MarginAt): Day {
  const unrealised = changes.reduce((rest, { amount }) => rest - amount, to.margin - from.margin);
  let [chained, margin] = [day, from.margin];
  for (const { timeMs, amount, isTransfer } of changes.toSorted((a, b) => a.timeMs - b.timeMs)) {
    const share = Math.min(1, Math.max(0, timeMs - from.timeMs) / Math.max(1, to.timeMs - from.timeMs));
    if (isTransfer) chained = afterTransfer(chained, margin + share * unrealised, amount);
    margin += amount;
  }
  return chained;
}

/** 0 for a gain. */
export function lossPercent(day: Day, margin: number): number {
  const growth = day.base > 0 ? (day.growth * margin) / day.base : day.growth;
  return Math.max(0, Number((100 * (1 - growth)).toFixed(10)));
}
