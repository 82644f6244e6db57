import type { Calendar } from "./calendar.ts";
import { Drawdown } from "./drawdown.ts";
import { NEVER } from "./funding.ts";
import type { Holding } from "./holding.ts";
import { HIGHEST, HIGHEST_CLOSE, HOUR_FIELDS, LAST_CLOSE, LOWEST, LOWEST_CLOSE } from "./hours.ts";
import type { Ledger } from "./ledger.ts";
import type { Recorder } from "./recorder.ts";
import type { RunRules } from "./run.ts";

/** Why marking stopped at a minute. */
export type Alarm = "liquidation" | "close_by_margin";

/**
 * Follows the margin balance minute by minute, but lazily: nothing about it changes between fills and funding, so it
 * is caught up just before either, and then mostly from each hour's extremes.
 */
export class Marking {
  /** The first minute that is not marked yet. */
  at: number;
  /** No minute before this liquidates the account, as it stood when it was last marked. */
  safeUntil = 0;
  readonly drawdown: Drawdown;
  /** The largest open notional over margin balance. */
  maxExposure = 0;
  /** The margin balance just before each of the calendar's checkpoints that was reached. */
  readonly balances: number[] = [];
  private hours = 0;
  private hourlyPeak: number;
  private hourlySquaredFalls = 0;
  private hourlyExposures = 0;
  private nextCheckpoint: number;
  private readonly closeAbove: number = Number.POSITIVE_INFINITY;
  private readonly closeBelow: number = Number.NEGATIVE_INFINITY;
  private readonly maintenanceRate: number;
  private readonly checkpoints: number[];
  private readonly ledger: Ledger;
  private readonly recorder: Recorder | undefined;

  constructor(calendar: Calendar, rules: RunRules, ledger: Ledger, recorder: Recorder | undefined) {
    this.at = calendar.start | 0;
    this.drawdown = new Drawdown(rules.InitialBalance);
    this.hourlyPeak = rules.InitialBalance;
    this.checkpoints = calendar.checkpoints;
    this.nextCheckpoint = calendar.checkpoints[0] ?? NEVER;
    this.maintenanceRate = rules.maintenance_margin_rate;
    this.ledger = ledger;
    this.recorder = recorder;
    const { enabled, profit_balance, loss_balance } = rules.account.close_by_margin;
    if (enabled && profit_balance > 0) this.closeAbove = profit_balance;
    if (enabled && loss_balance > 0) this.closeBelow = loss_balance;
  }

  /** Root mean square of the hourly drawdown, in percent. */
  get ulcerIndex(): number {
    return this.hours > 0 ? 100 * Math.sqrt(this.hourlySquaredFalls / this.hours) : 0;
  }

  get meanExposure(): number {
    return this.hours > 0 ? this.hourlyExposures / this.hours : 0;
  }

  /** Marks the minutes before `to`. An alarm stops it with `at` on the minute that raised it, not yet marked. */
  markUntil(to: number): Alarm | undefined {
    const { open, wallet } = this.ledger;
    this.safeUntil = 0;
    if (this.at >= to) return undefined;
    if (open.length === 0 && wallet > 0 && wallet < this.closeAbove && wallet > this.closeBelow) {
      this.markFlat(to);
      return undefined;
    }
    const only = open.length === 1 && !this.recorder ? open[0] : undefined;
    for (;;) {
      if (only) this.markFromExtremes(only, Math.min(to, only.end));
      if (this.at >= to) return undefined;
      const alarm = this.markMinutes(Math.min(to, this.at - (this.at % 60) + 60));
      if (alarm) return alarm;
    }
  }

  /** Counts the hour that the run's end cuts short, once everything is closed. */
  finishHour(): void {
    if (this.at % 60 !== 0) this.noteHours(1, this.ledger.wallet, 0);
  }

  /** Marks the minutes before `to` at the wallet, whatever is left in it. */
  markFlat(to: number): void {
    const { wallet } = this.ledger;
    this.drawdown.observe(wallet);
    this.recorder?.onFlat(this.at, to, wallet);
    const hours = ((to / 60) | 0) - ((this.at / 60) | 0);
    if (hours > 0) this.noteHours(hours, wallet, 0);
    while (this.nextCheckpoint <= to) this.noteCheckpoint(wallet);
    this.at = to;
  }

  /**
   * One position, an hour at a time, until `to` or an hour that may raise an alarm. Its worth is monotonic in the price, so
   * an hour's extremes say nearly everything.
   */
  private markFromExtremes(holding: Holding, to: number): void {
    const { drawdown, maintenanceRate, closeAbove, closeBelow } = this;
    const { hours, book, unit } = holding;
    const { wallet } = this.ledger;
    const { steps, entryTicks } = book;
    const long = book.side === 1;
    const signedSteps = long ? steps : -steps;
    const adverse = long ? LOWEST : HIGHEST;
    const worstClose = long ? LOWEST_CLOSE : HIGHEST_CLOSE;
    const bestClose = long ? HIGHEST_CLOSE : LOWEST_CLOSE;
    let hour = holding.hourAt(this.at);
    let hourEnd = this.at - (this.at % 60) + 60;
    // `Holding`'s `unrealised` and `notional` are written out on locals, since this runs for every hour in a position.
    while (this.at < to) {
      const needed = maintenanceRate * (steps * hours[hour + HIGHEST]! * unit);
      if (wallet + signedSteps * (hours[hour + adverse]! - entryTicks) * unit <= needed) return;
      const worst = hours[hour + worstClose]!;
      const best = hours[hour + bestClose]!;
      const least = wallet + signedSteps * (worst - entryTicks) * unit;
      const most = wallet + signedSteps * (best - entryTicks) * unit;
      if (most >= closeAbove || least <= closeBelow) return;

      const stop = Math.min(to | 0, hourEnd | 0, this.nextCheckpoint | 0);
      const { maxExposure } = this;
      const mayExpose = steps * worst * unit > maxExposure * least || steps * best * unit > maxExposure * most;
      // A part of an hour cannot set a record that the whole hour would not.
      if (mayExpose || drawdown.isMovedBy(least, most)) this.noteRecords(holding, stop, worst, best);
      this.at = stop;
      this.safeUntil = hourEnd;
      if (stop === this.nextCheckpoint) this.noteCheckpoint(wallet + holding.unrealised(holding.closeAt(stop - 1)));
      if (stop < hourEnd) continue;
      const last = hours[hour + LAST_CLOSE]!;
      const margin = wallet + signedSteps * (last - entryTicks) * unit;
      this.noteHours(1, margin, (steps * last * unit) / margin);
      hour += HOUR_FIELDS;
      hourEnd += 60;
    }
  }

  private noteRecords(holding: Holding, stop: number, worst: number, best: number): void {
    const { wallet } = this.ledger;
    const least = wallet + holding.unrealised(worst);
    const most = wallet + holding.unrealised(best);
    if (stop - this.at === 60 && this.drawdown.observeRange(least, most)) {
      this.noteExposure(holding.notional(worst), least);
      this.noteExposure(holding.notional(best), most);
    } else {
      this.observeCloses(holding, stop);
    }
  }

  private observeCloses(holding: Holding, stop: number): void {
    const { wallet } = this.ledger;
    const { close } = holding.minutes;
    for (let index = this.at - holding.first; index < stop - holding.first; index++) {
      const margin = wallet + holding.unrealised(close[index]!);
      this.drawdown.observe(margin);
      this.noteExposure(holding.notional(close[index]!), margin);
    }
  }

  private markMinutes(to: number): Alarm | undefined {
    let alarm: Alarm | undefined;
    while (this.at < to && !alarm) alarm = this.markMinute();
    return alarm;
  }

  private markMinute(): Alarm | undefined {
    const { ledger, at } = this;
    if (ledger.failsAt(at)) return "liquidation";
    let margin = ledger.wallet;
    let notional = 0;
    for (const holding of ledger.open) {
      const close = holding.closeAt(at);
      margin += holding.unrealised(close);
      notional += holding.notional(close);
    }
    this.drawdown.observe(margin);
    this.noteExposure(notional, margin);
    if (margin >= this.closeAbove || margin <= this.closeBelow) return "close_by_margin";
    this.recorder?.onMinute(at, margin, ledger);
    this.at = at + 1;
    if (this.at % 60 === 0) this.noteHours(1, margin, notional / margin);
    if (this.at === this.nextCheckpoint) this.noteCheckpoint(margin);
    return undefined;
  }

  private noteExposure(notional: number, margin: number): void {
    if (notional > this.maxExposure * margin) this.maxExposure = notional / margin;
  }

  private noteHours(count: number, margin: number, exposure: number): void {
    if (margin > this.hourlyPeak) this.hourlyPeak = margin;
    const fall = 1 - margin / this.hourlyPeak;
    this.hours += count;
    this.hourlySquaredFalls += count * fall * fall;
    this.hourlyExposures += exposure;
  }

  private noteCheckpoint(margin: number): void {
    this.balances.push(margin);
    this.nextCheckpoint = this.checkpoints[this.balances.length] ?? NEVER;
  }
}
