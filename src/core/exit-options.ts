import { type Indicators, NO_LEVEL, toLevel } from "./indicators.ts";
import { LineOrder } from "./line-orders.ts";
import type { OrderLevels } from "./order-levels.ts";
import type { Position } from "./position.ts";
import type { ExitSettings, TimeClose } from "./settings.ts";
import type { Side } from "./slot.ts";
import type { Moment } from "./strategy.ts";
import type { TimeFrame } from "./time.ts";
import { closeDueAt } from "./time-close.ts";

/** The one of two levels that the price meets first on its way up (`direction` 1) or down (-1). */
export function nearer(direction: number, a: number, b: number): number {
  return a === NO_LEVEL || (b !== NO_LEVEL && direction * (b - a) < 0) ? b : a;
}

/** One side's exits from the `options` section, which join those of any strategy. */
export class ExitOptions {
  private readonly side: Side;
  private readonly frame: TimeFrame;
  private readonly takeProfit: number;
  private readonly target: LineOrder | undefined;
  private readonly trail: LineOrder | undefined;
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
      this.target = LineOrder.exit("limit", { series, multiplier });
    }
    const trailLength = of(options.ma_ts_len_long, options.ma_ts_len_short);
    if (trailLength > 0) {
      const series = indicators.average({
        type: of(options.ma_ts_type_long, options.ma_ts_type_short),
        source: of(options.ma_ts_source_long, options.ma_ts_source_short),
        len: trailLength,
      });
      const multiplier = of(options.ma_ts_multiplier_long, options.ma_ts_multiplier_short);
      this.trail = LineOrder.exit("stop", { series, multiplier });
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
  get lineOrders(): LineOrder[] | undefined {
    return this.timeClose ? undefined : [this.target, this.trail].filter((lineOrder) => lineOrder !== undefined);
  }

  /** The nearest target or alarm that is set from the entry price, or `NO_LEVEL`. */
  fixedProfitTicks(position: Position): number {
    return nearer(this.side, this.alarmTicks(position), this.inProfit(position, this.takeProfit));
  }

  movedStopTicks(position: Position): number {
    return position.stopMoved && this.moveTrigger > 0 ? this.fromEntry(position, this.movedStop) : NO_LEVEL;
  }

  /** The nearest level in profit at which the last price calls for a decision, or `NO_LEVEL`. */
  alarmTicks(position: Position): number {
    const trigger = position.stopMoved ? NO_LEVEL : this.inProfit(position, this.moveTrigger);
    return nearer(this.side, trigger, this.inProfit(position, this.marketProfit));
  }

  addTo(levels: OrderLevels, position: Position, moment: Moment): void {
    const { side, target, trail } = this;
    levels.exitTicks = nearer(side, levels.exitTicks, this.inProfit(position, this.takeProfit));
    if (target && moment.bar >= 0) {
      levels.exitTicks = nearer(side, levels.exitTicks, target.levelAt(moment.bar));
    }
    if (trail && moment.bar >= 0) {
      levels.exitStopTicks = nearer(-side, levels.exitStopTicks, trail.levelAt(moment.bar));
    }
    if (this.reached(position, this.moveTrigger, moment)) position.stopMoved = true;
    levels.exitStopTicks = nearer(-side, levels.exitStopTicks, this.movedStopTicks(position));
    if (this.reached(position, this.marketProfit, moment)) levels.closeNow = true;
    if (this.timeClose && this.timeIsUp(this.timeClose, position, moment)) levels.closeNow = true;
  }

  private fromEntry(position: Position, percent: number): number {
    return toLevel(position.entryTicks * (1 + (this.side * percent) / 100));
  }

  private inProfit(position: Position, percent: number): number {
    return percent > 0 ? this.fromEntry(position, percent) : NO_LEVEL;
  }

  private reached(position: Position, percent: number, moment: Moment): boolean {
    const level = this.inProfit(position, percent);
    return level !== NO_LEVEL && this.side * (moment.lastTicks - level) >= 0;
  }

  private timeIsUp(rule: TimeClose, position: Position, moment: Moment): boolean {
    const { openedAt } = position;
    if (this.due.openedAt !== openedAt) this.due = { openedAt, at: closeDueAt(rule, this.frame, openedAt) };
    const percent = (100 * this.side * (moment.lastTicks - position.entryTicks)) / position.entryTicks;
    return moment.minute >= this.due.at && percent >= rule.profit_threshold - 1e-9;
  }
}

export function exitOptionsOf(options: ExitSettings, side: Side, indicators: Indicators): ExitOptions | undefined {
  const exits = new ExitOptions(options, side, indicators);
  return exits.inUse ? exits : undefined;
}
