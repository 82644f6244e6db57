import type { PreparedLines } from "../follow-lines.ts";
import type { AverageSpec } from "../indicators.ts";
import { type Line, LineOrder } from "../line-orders.ts";
import type { Side } from "../slot.ts";
import type { EntrySpec, Inputs } from "../strategy.ts";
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

export function prepareLadders(section: Ladders, { indicators, useLong, useShort }: Inputs): PreparedLines {
  const lineOf = (spec: Ladders["ma_close_long"]): Line => ({
    series: indicators.average(spec),
    multiplier: spec.multiplier,
  });
  const leastGap = (section.distance_filter - 1e-9) / 100;
  const entries: EntrySpec[] = [];
  const flat: LineOrder[] = [];

  /** Adds one side's entries, and answers what a position on that side follows. */
  const ladder = (side: Side, specs: OrderAverage[], exit: Line): LineOrder[] => {
    const rungs = Array.from(specs, (spec, index) => {
      const name = `${side === 1 ? "long" : "short"}${index + 1}`;
      entries.push({ name, side, lotX: spec.lot_x, postOnly: spec.post_only && !section.unconditional_placement });
      return LineOrder.entry(entries.length - 1, "limit", lineOf(spec), { line: exit, direction: side, leastGap });
    });
    flat.push(...rungs);
    return [LineOrder.exit("limit", exit, section.filter_close_position ? rungs[0] : undefined), ...rungs];
  };
  // A side that is off keeps its exit, for a position opened by hand.
  const long = ladder(1, useLong ? section.ma_long : [], lineOf(section.ma_close_long));
  const short = ladder(-1, useShort ? section.ma_short : [], lineOf(section.ma_close_short));
  return {
    entries,
    lineOrders: { flat, long, short },
    exitsByMarket: section.allow_close_by_market_order,
    onlyProfit: section.only_profit,
    dropsRemainder: section.cancel_if_half_filled,
  };
}
