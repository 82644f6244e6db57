import type { Series } from "./averages.ts";
import { toLevel } from "./indicators.ts";
import type { PositionView } from "./position.ts";

/** A price for each bar, in fractional ticks. */
export interface Line {
  series: Series;
  multiplier: number;
}

/** Another line that an entry depends on. The entry is not wanted until that line is defined. */
export interface Partner {
  line: Line;
  /** The partner belongs above (1) or below (-1) the entry. */
  direction: 1 | -1;
  /** While the partner is nearer than this fraction of the entry's level, the entry is left as it is. */
  leastGap: number;
}

export const ANY_GAP = Number.NEGATIVE_INFINITY;

/** An order that follows a line. Its level depends on the bar alone, so the tester can look ahead along it. */
export class LineOrder {
  /** The index of one of the strategy's entries, or -1 for an exit of the whole position. */
  readonly entry: number;
  readonly isLimit: boolean;
  readonly series: Series;
  readonly multiplier: number;
  readonly partnerSeries: Series;
  readonly partnerMultiplier: number;
  readonly direction: 1 | -1;
  readonly leastGap: number;
  /** A limit exit keeps its price while this entry is left as it is. */
  readonly waitsFor: LineOrder | undefined;

  static entry(index: number, type: "limit" | "stop", line: Line, partner?: Partner): LineOrder {
    return new LineOrder(index, type, line, partner, undefined);
  }

  static exit(type: "limit" | "stop", line: Line, waitsFor?: LineOrder): LineOrder {
    return new LineOrder(-1, type, line, undefined, waitsFor);
  }

  private constructor(entry: number, type: string, line: Line, partner: Partner | undefined, waitsFor?: LineOrder) {
    this.entry = entry;
    this.isLimit = type === "limit";
    this.series = line.series;
    this.multiplier = line.multiplier;
    // Without a partner it is its own, so that `levelAt` needs no second case.
    this.partnerSeries = (partner?.line ?? line).series;
    this.partnerMultiplier = (partner?.line ?? line).multiplier;
    this.direction = partner?.direction ?? 1;
    this.leastGap = partner?.leastGap ?? ANY_GAP;
    this.waitsFor = waitsFor;
  }

  isDefinedAt(bar: number): boolean {
    return this.series[bar]! > 0 && this.partnerSeries[bar]! > 0;
  }

  /** In whole ticks. It is `NO_LEVEL` where the order is not wanted, and negated where it is left as it is. */
  levelAt(bar: number): number {
    const level = toLevel(this.series[bar]! * this.multiplier);
    const partner = toLevel(this.partnerSeries[bar]! * this.partnerMultiplier);
    if (level === 0 || partner === 0) return 0;
    return (this.direction === 1 ? partner - level : level - partner) >= this.leastGap * level ? level : -level;
  }
}

/** The orders that a strategy wants when flat, long and short. */
export interface LineOrders {
  flat: LineOrder[];
  long: LineOrder[];
  short: LineOrder[];
}

export function lineOrdersFor(lineOrders: LineOrders, side: PositionView["side"]): LineOrder[] {
  return side === 0 ? lineOrders.flat : side === 1 ? lineOrders.long : lineOrders.short;
}
