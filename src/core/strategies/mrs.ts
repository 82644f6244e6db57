import type { Series } from "../averages.ts";
import type { Position } from "../book.ts";
import { type AverageSpec, toLevel } from "../indicators.ts";
import type { Side } from "../slot.ts";
import type { EntryPlan, Inputs, Moment, Plan } from "../strategy.ts";
import type { Wanted } from "../wanted.ts";
import type { OrderAverage } from "./mrs-fields.ts";

/** What `mrs2` and `mrs3` have in common: a ladder of entries and one exit for each side. */
export interface Ladders {
  ma_long: OrderAverage[];
  ma_short: OrderAverage[];
  ma_close_long: AverageSpec & { multiplier: number };
  ma_close_short: AverageSpec & { multiplier: number };
  distance_filter: number;
  allow_close_by_market_order: boolean;
  unconditional_placement: boolean;
  only_profit: boolean;
  filter_close_position: boolean;
  cancel_if_half_filled: boolean;
}

interface Line {
  average: Series;
  multiplier: number;
}

interface Rung extends EntryPlan, Line {
  exitAverage: Series;
  exitMultiplier: number;
  isFirst: boolean;
}

export interface LadderPlan extends Plan {
  entries: Rung[];
  longExit: Line;
  shortExit: Line;
  /** As a fraction of the entry's level. */
  leastGap: number;
  filtersExit: boolean;
}

export function prepareLadders(section: Ladders, { indicators, useLong, useShort }: Inputs): LadderPlan {
  const exitLine = (spec: Ladders["ma_close_long"]): Line => ({
    average: indicators.average(spec),
    multiplier: spec.multiplier,
  });
  const rungs = (side: Side, specs: OrderAverage[], exit: Line): Rung[] =>
    specs.map((spec, index) => ({
      name: `${side === 1 ? "long" : "short"}${index + 1}`,
      side,
      lotX: spec.lot_x,
      postOnly: spec.post_only && !section.unconditional_placement,
      average: indicators.average(spec),
      multiplier: spec.multiplier,
      exitAverage: exit.average,
      exitMultiplier: exit.multiplier,
      isFirst: index === 0,
    }));
  // A side that is off keeps its exit, for a position opened by hand.
  const longExit = exitLine(section.ma_close_long);
  const shortExit = exitLine(section.ma_close_short);
  return {
    entries: [
      ...rungs(1, useLong ? section.ma_long : [], longExit),
      ...rungs(-1, useShort ? section.ma_short : [], shortExit),
    ],
    exitsByMarket: section.allow_close_by_market_order,
    onlyProfit: section.only_profit,
    dropsRemainder: section.cancel_if_half_filled,
    longExit,
    shortExit,
    leastGap: (section.distance_filter - 1e-9) / 100,
    filtersExit: section.filter_close_position,
  };
}

export function decideLadders(plan: LadderPlan, { bar }: Readonly<Moment>, position: Position, wanted: Wanted): void {
  const held = position.side;
  if (held !== 0) {
    const { average, multiplier } = held === 1 ? plan.longExit : plan.shortExit;
    wanted.exitTicks = toLevel(average[bar]! * multiplier);
  }
  const rungs = plan.entries;
  for (let index = 0; index < rungs.length; index++) {
    const rung = rungs[index]!;
    if (held !== 0 && held !== rung.side) continue;
    const entry = toLevel(rung.average[bar]! * rung.multiplier);
    const exit = toLevel(rung.exitAverage[bar]! * rung.exitMultiplier);
    if (!entry || !exit) continue;
    if ((rung.side === 1 ? exit - entry : entry - exit) >= plan.leastGap * entry) {
      wanted.entries[index]!.limitAt(entry);
    } else {
      wanted.entries[index]!.leave(entry);
      if (held !== 0 && rung.isFirst && plan.filtersExit) wanted.exitStays = true;
    }
  }
}
