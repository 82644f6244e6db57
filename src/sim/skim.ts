import type { Series } from "../core/averages.ts";
import type { Bars } from "../core/bars.ts";
import type { Book } from "../core/book.ts";
import { nearer } from "../core/exit-options.ts";
import { type Indicators, NO_LEVEL } from "../core/indicators.ts";
import { MAX_TICKS } from "../core/minutes.ts";
import type { Side } from "../core/slot.ts";
import { tracksFor } from "../core/tracks.ts";
import type { Trader } from "../core/trader.ts";
import { Lane } from "./lane.ts";

/** Several lanes look ahead in growing windows, so that a distant one does not run far past the nearest's event. */
const FIRST_WINDOW_BARS = 8;

/** Undefined where the plan does not say enough to pass over any bar. */
function lanesOf(trader: Trader, side: Side | 0, indicators: Indicators): Lane[] | undefined {
  const { tracks, plan } = trader;
  const options = trader.exitOptions(side);
  const ofOptions = options ? options.tracks : [];
  const own = tracks ? tracksFor(tracks, side) : plan.signals && [];
  if (!own || !ofOptions) return undefined;
  const lanes: Lane[] = [];
  for (const track of own.concat(ofOptions)) {
    if (track.waitsFor) return undefined;
    const entry = track.entry < 0 ? undefined : trader.entries[track.entry];
    if (!entry || entry.size.sideOn || entry.side === -side) lanes.push(new Lane(track, entry, side, indicators));
  }
  return lanes;
}

/**
 * For a bot alone on its wallet, passes over the decisions that only move orders which the price does not reach. Each
 * such decision overwrites the one before, so only the last need be taken.
 */
export class Skimmer {
  private readonly trader: Trader;
  private readonly book: Book;
  private readonly bars: Bars;
  private readonly signals: Series | undefined;
  /** By the position's side, plus one. */
  private readonly lanes: (Lane[] | undefined)[];
  /** The first bar after whose close something may happen. */
  private eventful = -1;
  private nextTry = 0;

  constructor(trader: Trader, indicators: Indicators) {
    this.trader = trader;
    this.book = trader.book;
    this.bars = indicators.bars;
    this.signals = trader.plan.signals;
    this.lanes = Array.from([-1, 0, 1] as const, (side) => lanesOf(trader, side, indicators));
  }

  /**
   * The closed bar, from `start` up to `last`, on which to decide next. No order may be waiting to take the next row.
   */
  nextBar(start: number, last: number, followsFill: boolean): number {
    if (followsFill) {
      this.eventful = -1;
      this.nextTry = 0;
    }
    const { book } = this;
    const lanes = this.lanes[book.side + 1];
    if (!lanes || start < this.nextTry) return start;
    const sole = this.signals || (book.side !== 0 && book.mayHaveStops) ? undefined : soleLane(lanes);
    if (start > this.eventful) {
      this.eventful = sole ? sole.firstReach(start, start, last) : this.firstEventful(lanes, start, last);
    }
    if (this.eventful <= start) return start;

    const landing = sole ? sole.lastLanding(start, this.eventful) : commonLanding(lanes, start, this.eventful);
    if (landing === start) this.nextTry = this.eventful + 1;
    else for (let index = 0; index < lanes.length; index++) lanes[index]!.land(start, landing);
    return landing;
  }

  private firstEventful(lanes: Lane[], start: number, last: number): number {
    const hasFixedLevels = this.book.side !== 0 && this.book.mayHaveStops;
    let from = start;
    for (let window = FIRST_WINDOW_BARS; from < last; window *= 2) {
      const end = Math.min(last, from + window);
      let to = this.signals ? firstChange(this.signals, from, end) : end;
      for (let index = 0; index < lanes.length; index++) {
        const lane = lanes[index]!;
        if (lane.isOpen) to = lane.firstReach(start, from, to);
      }
      if (hasFixedLevels) to = this.firstAtFixedLevel(from, to);
      if (to < end) return to;
      from = end;
    }
    return from;
  }

  /** The stops, targets and triggers that are set from the entry price. */
  private firstAtFixedLevel(from: number, to: number): number {
    const { book } = this;
    const options = this.trader.exitOptions(book.side);
    const stop = nearer(-book.side, book.stopLossTicks(), options ? options.movedStopTicks(book) : NO_LEVEL);
    const profit = options ? options.fixedProfitTicks(book) : NO_LEVEL;
    if (stop === NO_LEVEL && profit === NO_LEVEL) return to;
    const floor = book.side === 1 ? stop : profit;
    const ceiling = (book.side === 1 ? profit : stop) || MAX_TICKS;
    const { low, high, close } = this.bars;
    if (close[from]! <= floor || close[from]! >= ceiling) return from;
    let bar = from;
    while (bar < to && low[bar + 1]! > floor && high[bar + 1]! < ceiling) bar++;
    return bar;
  }
}

function soleLane(lanes: Lane[]): Lane | undefined {
  let sole: Lane | undefined;
  for (let index = 0; index < lanes.length; index++) {
    if (!lanes[index]!.isOpen) continue;
    if (sole) return undefined;
    sole = lanes[index];
  }
  return sole;
}

function commonLanding(lanes: Lane[], start: number, last: number): number {
  let landing = last;
  for (let index = 0, agreed = 0; agreed < lanes.length && landing > start; index = (index + 1) % lanes.length) {
    const lane = lanes[index]!;
    const own = lane.isOpen ? lane.lastLanding(start, landing) : landing;
    agreed = own === landing ? agreed + 1 : 1;
    landing = own;
  }
  return landing;
}

function firstChange(series: Series, from: number, to: number): number {
  let bar = from;
  while (bar < to && series[bar] === series[bar - 1]) bar++;
  return bar;
}
