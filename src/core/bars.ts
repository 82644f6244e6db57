import type { Minutes } from "./minutes.ts";
import type { TimeFrame } from "./time.ts";

/** A bot's history in whole ticks: one bar after another, without gaps. */
export interface Bars {
  frame: TimeFrame;
  /** When bar 0 opens, in minutes since the epoch. */
  first: number;
  open: Int32Array;
  high: Int32Array;
  low: Int32Array;
  close: Int32Array;
}

export function emptyBars(frame: TimeFrame, first: number, count = 0): Bars {
  const column = (): Int32Array => new Int32Array(count);
  return { frame, first, open: column(), high: column(), low: column(), close: column() };
}

/** Bars from the open at `first`, which the minutes must cover, to their end. The last bar may be unfinished. */
export function buildBars(minutes: Minutes, frame: TimeFrame, first: number): Bars {
  const { open, high, low, close } = minutes;
  const skipped = first - minutes.first;
  const bars = emptyBars(frame, first, Math.max(0, Math.ceil((close.length - skipped) / frame.minutes)));
  for (let bar = 0; bar < bars.close.length; bar++) {
    const from = skipped + bar * frame.minutes;
    const to = Math.min(from + frame.minutes, close.length);
    let highest = high[from]!;
    let lowest = low[from]!;
    for (let index = from + 1; index < to; index++) {
      highest = Math.max(highest, high[index]!);
      lowest = Math.min(lowest, low[index]!);
    }
    bars.open[bar] = open[from]!;
    bars.high[bar] = highest;
    bars.low[bar] = lowest;
    bars.close[bar] = close[to - 1]!;
  }
  return bars;
}

/** The index of the newest bar that has closed by the start of `minute`; -1 when none has. */
export function closedBarAt(bars: Bars, minute: number): number {
  return Math.max(-1, Math.min(Math.floor((minute - bars.first) / bars.frame.minutes), bars.close.length) - 1);
}
