import type { Series } from "../averages.ts";
import type { Position } from "../book.ts";
import type { Indicators } from "../indicators.ts";
import { LONG_AND_SHORT, type Moment, type Plan } from "../strategy.ts";
import type { Wanted } from "../wanted.ts";

export interface CrossingPlan extends Plan {
  /** 1 while the leading line is above the other, -1 while below, and 0 until they have first parted. */
  signals: Series;
  firstOpen: number;
  barMinutes: number;
}

/** For strategies that follow one line crossing another. `key` must name all that `lines` depends on. */
export function prepareCrossing(
  indicators: Indicators,
  key: string,
  barsNeeded: number,
  lines: () => [leading: ArrayLike<number>, other: Series],
): CrossingPlan {
  const signals = indicators.series(`crossing ${key}`, barsNeeded + 1, () => {
    const [leading, other] = lines();
    let above = 0;
    return other.map((value, bar) => {
      const gap = leading[bar]! - value;
      // Lines that only touch have not crossed.
      if (Math.abs(gap) > 1e-6) above = Math.sign(gap);
      return above;
    });
  });
  return {
    entries: LONG_AND_SHORT,
    signals,
    firstOpen: indicators.bars.first,
    barMinutes: indicators.bars.frame.minutes,
  };
}

/** Enters only on the bar of a cross, so a bot that starts late or was stopped out does not chase an old one. */
export function decideCrossing(
  plan: CrossingPlan,
  { bar }: Readonly<Moment>,
  position: Position,
  wanted: Wanted,
): void {
  const direction = plan.signals[bar]!;
  if (direction === 0 || direction === position.side) return;
  if (bar > 0 && plan.signals[bar - 1] === -direction) {
    wanted.entries[direction === 1 ? 0 : 1]!.marketOn(plan.firstOpen + (bar + 1) * plan.barMinutes);
  } else if (position.side !== 0) {
    wanted.closeNow = true;
  }
}
