import type { Series } from "../../core/averages.ts";
import type { Bars } from "../../core/bars.ts";
import { type AverageSpec, Indicators, type MaType } from "../../core/indicators.ts";

/** After this many lengths, what came before weighs less in any average than a double can hold. */
const MEMORY_LENGTHS = 40;
/** These read nothing outside their window. */
const WINDOWED: readonly MaType[] = ["SMA", "WMA", "H", "L", "DMA"];

function tailOf(bars: Bars, from: number): Bars {
  const { open, high, low, close, frame, first } = bars;
  const columns = {
    open: open.subarray(from),
    high: high.subarray(from),
    low: low.subarray(from),
    close: close.subarray(from),
  };
  return { frame, first: first + from * frame.minutes, ...columns };
}

/** Indicators over a history that has grown: an average is carried on from its recent bars, not worked out anew. */
export class GrowingIndicators extends Indicators {
  private readonly averages: Map<string, { values: Series; count: number }>;

  constructor(bars: Bars, shorter?: GrowingIndicators) {
    super(bars);
    this.averages = shorter?.averages ?? new Map();
  }

  override average(spec: AverageSpec): Series {
    const key = `${spec.type} ${spec.source} ${spec.len}`;
    const count = this.bars.close.length;
    const known = this.averages.get(key) ?? { values: new Float64Array(0), count: 0 };
    this.averages.set(key, known);
    if (known.count < count) {
      const from = Math.max(0, known.count - (WINDOWED.includes(spec.type) ? 2 : MEMORY_LENGTHS) * spec.len);
      const recent = new Indicators(tailOf(this.bars, from)).average(spec);
      if (known.values.length < count) {
        const roomier = new Float64Array(count + (count >> 3) + 16);
        roomier.set(known.values);
        known.values = roomier;
      }
      known.values.set(recent.subarray(known.count - from), known.count);
      known.count = count;
    }
    return known.values.subarray(0, count);
  }
}
