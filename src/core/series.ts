import type { Series } from "./averages.ts";
import type { Bars } from "./bars.ts";
import type { Instrument } from "./instrument.ts";

/** What a strategy reads besides the prices of its own bars. */
export interface SeriesNeeds {
  /** Bars with their volume. A part that is left out is the bot's own. */
  candles?: readonly { symbol?: string; timeFrame?: string }[];
  funding?: boolean;
}

/** Like the bot's own bars, these can reach past a decision: read no bar after the one that `closedBarAt` gives. */
export interface CandleSeries {
  instrument: Instrument;
  bars: Bars;
  /** In coins. */
  volume: Series;
}

export interface SuppliedSeries {
  /** One for each of `SeriesNeeds.candles`. */
  candles: readonly CandleSeries[];
  /** For each of the bot's own bars, the latest rate that was paid by its close; NaN before the first. */
  funding: Series | undefined;
}

export const NO_SERIES: SuppliedSeries = { candles: [], funding: undefined };

export function isSupplied({ candles = [], funding }: SeriesNeeds, supplied: SuppliedSeries): boolean {
  return candles.length <= supplied.candles.length && (!funding || supplied.funding !== undefined);
}
