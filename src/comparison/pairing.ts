import type { ReplayFill } from "../sim/replay/input.ts";

/** A real exchange can report a fill in the minute after the candle that touched it, or take that long to finish it. */
export const MAX_MINUTES_APART = 2;

export interface Pairing<Fill = ReplayFill> {
  /** The two halves have the same quantity. */
  matched: { live: Fill; tester: Fill }[];
  onlyLive: Fill[];
  onlyTester: Fill[];
}

function partOf<Fill extends ReplayFill>(fill: Fill, size: number): Fill {
  const share = size / Math.abs(fill.quantity);
  return { ...fill, quantity: Math.sign(fill.quantity) * size, fee: fill.fee * share };
}

/** Pairs fills of the same slot and side, nearest in time first. A fill may pair in parts. Both lists ascend in time. */
export function pairFills<Fill extends ReplayFill>(live: readonly Fill[], tester: readonly Fill[]): Pairing<Fill> {
  const withRest = (fill: Fill): { fill: Fill; left: number } => ({ fill, left: Math.abs(fill.quantity) });
  const keyOf = ({ slot, quantity }: ReplayFill, minute: number): string => `${slot} ${Math.sign(quantity)} ${minute}`;
  const [real, simulated] = [live.map(withRest), tester.map(withRest)];
  const byKey = new Map<string, typeof simulated>();
  for (const each of simulated) {
    const key = keyOf(each.fill, each.fill.minute);
    byKey.set(key, [...(byKey.get(key) ?? []), each]);
  }
  const hasLeft = ({ fill, left }: (typeof real)[number]): boolean => left > 1e-9 * Math.abs(fill.quantity);

  const matched: Pairing<Fill>["matched"] = [];
  for (let apart = 0; apart <= MAX_MINUTES_APART; apart++) {
    for (const one of real) {
      const minutes = new Set([one.fill.minute - apart, one.fill.minute + apart]);
      for (const other of [...minutes].flatMap((minute) => byKey.get(keyOf(one.fill, minute)) ?? [])) {
        if (!hasLeft(one) || !hasLeft(other)) continue;
        const size = Math.min(one.left, other.left);
        one.left -= size;
        other.left -= size;
        matched.push({ live: partOf(one.fill, size), tester: partOf(other.fill, size) });
      }
    }
  }
  const rest = (all: typeof real): Fill[] => all.filter(hasLeft).map(({ fill, left }) => partOf(fill, left));
  return {
    matched: matched.sort((a, b) => a.live.minute - b.live.minute),
    onlyLive: rest(real),
    onlyTester: rest(simulated),
  };
}
