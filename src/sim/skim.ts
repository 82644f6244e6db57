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
  private readonly moment = new Moment();

  static suits(trader: Trader): boolean {
    return !trader.strategy.readsAlerts && trader.entries.length <= MAX_ENTRIES;
  }

  constructor(trader: Trader, bars: Bars) {
    this.strategy = trader.strategy;
    this.plan = trader.plan;
    this.book = trader.book;
    this.bars = bars;
    this.wanted = new Wanted(trader.entries.length);
  }

  /**
   * The first closed bar from `from` whose decision may matter, or `to`. The caller must still take the decision just
   * before it, to have the right orders resting.
   */
  firstEventfulBar(from: number, to: number): number {
    const { strategy, plan, book, moment, wanted } = this;
    const { low, high, close, first, frame } = this.bars;
    const wishes = wanted.entries;
    let moved = 0;
    let bar = from;
    for (; bar < to; bar++) {
      const last = close[bar]!;
      moment.bar = bar;
      moment.minute = first + (bar + 1) * frame.minutes;
      moment.lastTicks = last;
      strategy.decide(plan, moment, book, wanted);

      let quiet = true;
      let moves = 0;
      for (let index = 0; index < wishes.length; index++) {
        const wish = wishes[index]!;
        const { type, ticks } = wish;
        wish.type = "none";
        if (type === "none" || ticks !== book.entries[index]!.resting.ticks) moves |= 1 << index;
        if (type === "none") continue;
        if (type === "leave" || type === "market") quiet = false;
        else if ((type === "limit") === (plan.entries[index]!.side === 1))
          quiet &&= ticks < last && ticks < low[bar + 1]!;
        else quiet &&= ticks > last && ticks > high[bar + 1]!;
      }
      if (!quiet) break;
      moved |= moves;
    }
    // An order that has moved is sized afresh, even if it comes back to its old price.
    for (let index = 0; moved !== 0; index++, moved >>= 1) if (moved & 1) book.entries[index]!.resting.type = "none";
    return bar;
  }
}
