import type { Series } from "../averages.ts";
import type { Indicators } from "../indicators.ts";
import type { OrderLevels } from "../order-levels.ts";
import type { PositionView } from "../position.ts";
import { LONG_AND_SHORT, type Moment, type Prepared } from "../strategy.ts";

export interface PreparedCrossing extends Prepared {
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
): PreparedCrossing {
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
  prepared: PreparedCrossing,
  { bar }: Readonly<Moment>,
  position: PositionView,
  levels: OrderLevels,
): void {
  const direction = prepared.signals[bar]!;
  if (direction === 0 || direction === position.side) return;
  if (bar > 0 && prepared.signals[bar - 1] === -direction) {
    levels.entries[direction === 1 ? 0 : 1]!.marketOn(prepared.firstOpen + (bar + 1) * prepared.barMinutes);
  } else if (position.side !== 0) {
    levels.closeNow = true;
  }
}
