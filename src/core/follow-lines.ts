import { type LineOrders, lineOrdersFor } from "./line-orders.ts";
import type { OrderLevels } from "./order-levels.ts";
import type { PositionView } from "./position.ts";
import type { Moment, Prepared } from "./strategy.ts";

export interface PreparedLines extends Prepared {
  lineOrders: LineOrders;
}

/** The whole of `decide` for a strategy whose orders all follow lines. */
export function followLines(
  { lineOrders }: PreparedLines,
  { bar }: Readonly<Moment>,
  { side }: PositionView,
  levels: OrderLevels,
): void {
  const followed = lineOrdersFor(lineOrders, side);
  for (let index = 0; index < followed.length; index++) {
    const lineOrder = followed[index]!;
    const level = lineOrder.levelAt(bar);
    if (lineOrder.entry >= 0) {
      const entryLevel = levels.entries[lineOrder.entry]!;
      if (level < 0) entryLevel.leave(-level);
      else if (lineOrder.isLimit) entryLevel.limitAt(level);
      else entryLevel.stopAt(level);
    } else if (lineOrder.isLimit) {
      levels.exitTicks = level;
      if (lineOrder.waitsFor) levels.exitStays = lineOrder.waitsFor.levelAt(bar) < 0;
    } else {
      levels.exitStopTicks = level;
    }
  }
}
