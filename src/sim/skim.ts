import type { Bars } from "../core/bars.ts";
import type { Book } from "../core/book.ts";
import { Moment, type Plan, type Strategy } from "../core/strategy.ts";
import type { Trader } from "../core/trader.ts";
import { Wanted } from "../core/wanted.ts";

/** One bit for each entry. */
const MAX_ENTRIES = 30;

/**
 * Passes over the bars on which a flat bot, alone on its wallet, only moves entries that the price does not reach.
 * Each such decision overwrites the one before, so the strategy is asked but nothing is sized or placed.
 */
export class Skimmer {
  private readonly strategy: Strategy;
  private readonly plan: Plan;
  private readonly book: Book;
  private readonly bars: Bars;
  private readonly wanted: Wanted;
  /** A bit for each entry that buys. */
  private readonly buys: number;
  private readonly moment = new Moment();

  static suits(trader: Trader): boolean {
    return !trader.strategy.readsAlerts && trader.entries.length <= MAX_ENTRIES;
  }

  constructor(trader: Trader, bars: Bars) {
    this.strategy = trader.strategy;
    this.plan = trader.plan;
    this.book = trader.book;
    this.bars = bars;
    this.buys = trader.entries.reduce((bits, { side }, index) => (side === 1 ? bits | (1 << index) : bits), 0);
    this.wanted = new Wanted(trader.entries.length);
  }

  /**
   * The first closed bar from `from` whose decision may matter, or `to`. The caller must still take the decision just
   * before it, to have the right orders resting.
   */
  firstEventfulBar(from: number, to: number): number {
    const { strategy, plan, book, moment, wanted, buys } = this;
    const { low, high, close, first, frame } = this.bars;
    const barMinutes = frame.minutes | 0;
    const wishes = wanted.entries;
    const count = wishes.length;
    let minute = (first + from * barMinutes) | 0;
    let moved = 0;
    let bar = from;
    for (; bar < to; bar++) {
      const last = close[bar]!;
      minute += barMinutes;
      moment.bar = bar;
      moment.minute = minute;
      moment.lastTicks = last;
      strategy.decide(plan, moment, book, wanted);

      let quiet = true;
      let moves = moved;
      for (let index = 0, bit = 1; index < count; index++, bit <<= 1) {
        const wish = wishes[index]!;
        const { type, ticks } = wish;
        wish.type = "none";
        if (type === "limit" || type === "stop") {
          if ((type === "limit") === ((buys & bit) !== 0)) quiet &&= ticks < low[bar + 1]! && ticks < last;
          else quiet &&= ticks > high[bar + 1]! && ticks > last;
          if ((moves & bit) === 0 && ticks !== book.entries[index]!.resting.ticks) moves |= bit;
        } else if (type === "none") moves |= bit;
        else quiet = false;
      }
      if (!quiet) break;
      moved = moves;
    }
    // An order that has moved is sized afresh, even if it comes back to its old price.
    for (let index = 0; moved !== 0; index++, moved >>= 1) if (moved & 1) book.entries[index]!.resting.type = "none";
    return bar;
  }
}
