import type { Series } from "./averages.ts";
import type { Position } from "./book.ts";
import { toLevel } from "./indicators.ts";
import type { Moment, Plan } from "./strategy.ts";
import type { Wanted } from "./wanted.ts";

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
export class Track {
  /** The index of one of the plan's entries, or -1 for an exit of the whole position. */
  readonly entry: number;
  readonly isLimit: boolean;
  readonly series: Series;
  readonly multiplier: number;
  readonly partnerSeries: Series;
  readonly partnerMultiplier: number;
  readonly direction: 1 | -1;
  readonly leastGap: number;
  /** A limit exit keeps its price while this entry is left as it is. */
  readonly waitsFor: Track | undefined;

  static entry(index: number, type: "limit" | "stop", line: Line, partner?: Partner): Track {
    return new Track(index, type, line, partner, undefined);
  }

  static exit(type: "limit" | "stop", line: Line, waitsFor?: Track): Track {
    return new Track(-1, type, line, undefined, waitsFor);
  }

  private constructor(entry: number, type: string, line: Line, partner: Partner | undefined, waitsFor?: Track) {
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

  /** In whole ticks. It is `NO_LEVEL` where the order is not wanted, and negated where it is left as it is. */
  levelAt(bar: number): number {
    const level = toLevel(this.series[bar]! * this.multiplier);
    const partner = toLevel(this.partnerSeries[bar]! * this.partnerMultiplier);
    if (level === 0 || partner === 0) return 0;
    return (this.direction === 1 ? partner - level : level - partner) >= this.leastGap * level ? level : -level;
  }
}

/** The orders that a strategy wants when flat, long and short. */
export interface Tracks {
  flat: Track[];
  long: Track[];
  short: Track[];
}

export function tracksFor(tracks: Tracks, side: Position["side"]): Track[] {
  return side === 0 ? tracks.flat : side === 1 ? tracks.long : tracks.short;
}

export interface TrackedPlan extends Plan {
  tracks: Tracks;
}

/** The whole of `decide` for a strategy whose orders all follow lines. */
export function followTracks(
  { tracks }: TrackedPlan,
  { bar }: Readonly<Moment>,
  { side }: Position,
  wanted: Wanted,
): void {
  const followed = tracksFor(tracks, side);
  for (let index = 0; index < followed.length; index++) {
    const track = followed[index]!;
    const level = track.levelAt(bar);
    if (track.entry >= 0) {
      const wish = wanted.entries[track.entry]!;
      if (level < 0) wish.leave(-level);
      else if (track.isLimit) wish.limitAt(level);
      else wish.stopAt(level);
    } else if (track.isLimit) {
      wanted.exitTicks = level;
      if (track.waitsFor) wanted.exitStays = track.waitsFor.levelAt(bar) < 0;
    } else {
      wanted.exitStopTicks = level;
    }
  }
}
