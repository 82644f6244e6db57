import type { Book } from "./book.ts";
import { type Indicators, NO_LEVEL, toLevel } from "./indicators.ts";
import type { ExitSettings, TimeClose } from "./settings.ts";
import type { Side } from "./slot.ts";
import type { Moment } from "./strategy.ts";
import type { TimeFrame } from "./time.ts";
import { closeDueAt } from "./time-close.ts";
import { Track } from "./tracks.ts";
import type { Wanted } from "./wanted.ts";

/** The one of two levels that the price meets first on its way up (`direction` 1) or down (-1). */
export function nearer(direction: number, a: number, b: number): number {
  return a === NO_LEVEL || (b !== NO_LEVEL && direction * (b - a) < 0) ? b : a;
}

/** One side's exits from the `options` section, which join those of any strategy. */
export class ExitOptions {
  private readonly side: Side;
  private readonly frame: TimeFrame;
  private readonly takeProfit: number;
  private readonly target: Track | undefined;
  private readonly trail: Track | undefined;
  private readonly marketProfit: number;
  private readonly moveTrigger: number;
  private readonly movedStop: number;
  private readonly timeClose: TimeClose | undefined;
  private due = { openedAt: -1, at: 0 };

  constructor(options: ExitSettings, side: Side, indicators: Indicators) {
    const of = <Value>(long: Value, short: Value): Value => (side === 1 ? long : short);
    this.side = side;
    this.frame = indicators.bars.frame;
    this.takeProfit = of(options.take_profit_long, options.take_profit_short);
    if (of(options.ma_tp_long, options.ma_tp_short)) {
      const series = indicators.average({
        type: of(options.ma_tp_long_type, options.ma_tp_short_type),
        source: of(options.ma_tp_long_source, options.ma_tp_short_source),
        len: of(options.ma_tp_long_len, options.ma_tp_short_len),
      });
      const multiplier = of(options.ma_tp_long_multiplier, options.ma_tp_short_multiplier);
      this.target = Track.exit("limit", { series, multiplier });
    }
    const trailLength = of(options.ma_ts_len_long, options.ma_ts_len_short);
    if (trailLength > 0) {
      const series = indicators.average({
        type: of(options.ma_ts_type_long, options.ma_ts_type_short),
        source: of(options.ma_ts_source_long, options.ma_ts_source_short),
        len: trailLength,
      });
      const multiplier = of(options.ma_ts_multiplier_long, options.ma_ts_multiplier_short);
      this.trail = Track.exit("stop", { series, multiplier });
    }
    this.marketProfit = of(options.market_tp_long, options.market_tp_short)
      ? of(options.market_tp_long_value, options.market_tp_short_value)
      : 0;
    this.moveTrigger = of(options.stop_trigger_trigger_long, options.stop_trigger_trigger_short);
    this.movedStop = of(options.stop_trigger_value_long, options.stop_trigger_value_short);
    this.timeClose = options.time_close.enabled ? options.time_close : undefined;
  }

  get inUse(): boolean {
    const percents = this.takeProfit > 0 || this.marketProfit > 0 || this.moveTrigger > 0;
    return percents || (this.target ?? this.trail ?? this.timeClose) !== undefined;
  }

  /** The exits that move with the bars; undefined when the time alone can close the position. */
  get tracks(): Track[] | undefined {
    return this.timeClose ? undefined : [this.target, this.trail].filter((track) => track !== undefined);
  }

  /** The nearest target or alarm that is set from the entry price, or `NO_LEVEL`. */
  fixedProfitTicks(book: Book): number {
    return nearer(this.side, this.alarmTicks(book), this.inProfit(book, this.takeProfit));
  }

  movedStopTicks(book: Book): number {
    return book.stopMoved && this.moveTrigger > 0 ? this.fromEntry(book, this.movedStop) : NO_LEVEL;
  }

  /** The nearest level in profit at which the last price calls for a decision, or `NO_LEVEL`. */
  alarmTicks(book: Book): number {
    const trigger = book.stopMoved ? NO_LEVEL : this.inProfit(book, this.moveTrigger);
    return nearer(this.side, trigger, this.inProfit(book, this.marketProfit));
  }

  addTo(wanted: Wanted, book: Book, moment: Moment): void {
    const { side, target, trail } = this;
    wanted.exitTicks = nearer(side, wanted.exitTicks, this.inProfit(book, this.takeProfit));
    if (target && moment.bar >= 0) {
      wanted.exitTicks = nearer(side, wanted.exitTicks, target.levelAt(moment.bar));
    }
    if (trail && moment.bar >= 0) {
      wanted.exitStopTicks = nearer(-side, wanted.exitStopTicks, trail.levelAt(moment.bar));
    }
    if (this.reached(book, this.moveTrigger, moment)) book.stopMoved = true;
    wanted.exitStopTicks = nearer(-side, wanted.exitStopTicks, this.movedStopTicks(book));
    if (this.reached(book, this.marketProfit, moment)) wanted.closeNow = true;
    if (this.timeClose && this.timeIsUp(this.timeClose, book, moment)) wanted.closeNow = true;
  }

  private fromEntry(book: Book, percent: number): number {
    return toLevel(book.entryTicks * (1 + (this.side * percent) / 100));
  }

  private inProfit(book: Book, percent: number): number {
    return percent > 0 ? this.fromEntry(book, percent) : NO_LEVEL;
  }

  private reached(book: Book, percent: number, moment: Moment): boolean {
    const level = this.inProfit(book, percent);
    return level !== NO_LEVEL && this.side * (moment.lastTicks - level) >= 0;
  }

  private timeIsUp(rule: TimeClose, book: Book, moment: Moment): boolean {
    const { openedAt } = book;
    if (this.due.openedAt !== openedAt) this.due = { openedAt, at: closeDueAt(rule, this.frame, openedAt) };
    const percent = (100 * this.side * (moment.lastTicks - book.entryTicks)) / book.entryTicks;
    return moment.minute >= this.due.at && percent >= rule.profit_threshold - 1e-9;
  }
}

export function exitOptionsOf(options: ExitSettings, side: Side, indicators: Indicators): ExitOptions | undefined {
  const exits = new ExitOptions(options, side, indicators);
  return exits.inUse ? exits : undefined;
}
