import type { Bars } from "../core/bars.ts";
import type { Entry } from "../core/entries.ts";
import { MAX_TICKS } from "../core/minutes.ts";
import type { Side, Slot } from "../core/slot.ts";
import { type Track, trackLevel } from "../core/tracks.ts";

/** One track beside the bars, for one side of the position: where the price first meets it, and what rests by then. */
export class Lane {
  /** Undefined for an exit. */
  readonly slot: Slot | undefined;
  private readonly track: Track;
  private readonly close: Int32Array;
  /** The lows for an order that waits below the price, and the highs for one above. */
  private readonly extremes: Int32Array;
  /** XOR with it turns "above" into "below", so that one comparison serves both. */
  private readonly flip: number;
  /** A level that no price reaches. */
  private readonly nowhere: number;
  /** An order that opens or adds keeps its size for as long as its price stays. */
  private readonly keepsSize: boolean;
  /** Funding and unrealised PnL move the balance, so when such an order was sized matters. */
  private readonly balanceMoves: boolean;

  constructor(track: Track, entry: Entry | undefined, position: Side | 0, bars: Bars) {
    const buys = entry ? entry.side === 1 : position === -1;
    const isBelow = track.isLimit === buys;
    this.slot = entry?.slot;
    this.track = track;
    this.close = bars.close;
    this.extremes = isBelow ? bars.low : bars.high;
    this.flip = isBelow ? 0 : -1;
    this.nowhere = isBelow ? 0 : MAX_TICKS;
    this.keepsSize = entry !== undefined && entry.side !== -position;
    this.balanceMoves = position !== 0;
  }

  /**
   * The first bar in `[from, to)` after whose close the order crosses or is touched, or `to`. The decisions from `start`
   * on have not been taken.
   */
  firstReach(start: number, from: number, to: number): number {
    const { close, extremes, flip, nowhere } = this;
    const { series, multiplier, partnerSeries, partnerMultiplier, direction, leastGap } = this.track;
    let resting = -1;
    let bar = from;
    for (; bar < to; bar++) {
      const level = trackLevel(series[bar]! * multiplier, partnerSeries[bar]! * partnerMultiplier, direction, leastGap);
      if (level > 0) resting = level;
      else if (level === 0) resting = nowhere;
      else if (resting < 0) resting = this.restingBefore(start, bar);
      if ((resting ^ flip) >= (extremes[bar + 1]! ^ flip) || (resting ^ flip) >= (close[bar]! ^ flip)) break;
    }
    return bar;
  }

  /** The latest bar up to `last` whose decision needs none of those from `start` to have been taken; at worst `start`. */
  lastLanding(start: number, last: number): number {
    const { track, flip } = this;
    let bar = last;
    while (bar > start) {
      const level = track.levelAt(bar);
      if (level === 0) break;
      if (level < 0) {
        const placedAt = this.lastPlacedBefore(start, bar);
        if (placedAt < start) break;
        bar = placedAt;
      } else if ((level ^ flip) >= (this.close[bar]! ^ flip)) {
        // An order that crosses is held, and the one before it stays.
        bar--;
      } else {
        if (!this.keepsSize || !this.balanceMoves) break;
        const placedAt = this.lastPlacedBefore(start, bar);
        if (placedAt < start || track.levelAt(placedAt) !== level) break;
        bar = placedAt;
      }
    }
    return bar;
  }

  /** Stands in for the decisions in `[start, bar)`: an order that has moved is sized afresh, even back at its old price. */
  land(start: number, bar: number): void {
    const { track, slot } = this;
    if (!slot || !this.keepsSize || slot.resting.type === "none") return;
    const { ticks } = slot.resting;
    if (track.levelAt(bar) !== ticks) return;
    for (let passed = bar - 1; passed >= start; passed--) {
      const level = track.levelAt(passed);
      if (level < 0 || level === ticks) continue;
      slot.resting.type = "none";
      return;
    }
  }

  /** The latest bar in `[start, bar)` that did not leave the order as it was, or `start - 1`. */
  private lastPlacedBefore(start: number, bar: number): number {
    let placedAt = bar - 1;
    while (placedAt >= start && this.track.levelAt(placedAt) < 0) placedAt--;
    return placedAt;
  }

  private restingBefore(start: number, bar: number): number {
    const placedAt = this.lastPlacedBefore(start, bar);
    if (placedAt >= start) return this.track.levelAt(placedAt) || this.nowhere;
    return this.slot && this.slot.resting.type !== "none" ? this.slot.resting.ticks : this.nowhere;
  }
}
