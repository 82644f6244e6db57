import { Book } from "./book.ts";
import { Entry } from "./entries.ts";
import { type ExitOptions, exitOptionsOf } from "./exit-options.ts";
import { applyExits, retryExit } from "./exits.ts";
import { setsOffPause } from "./facts.ts";
import { type Indicators, NO_LEVEL } from "./indicators.ts";
import type { Instrument } from "./instrument.ts";
import type { TradingSettings } from "./settings.ts";
import { EntrySize } from "./sizing.ts";
import type { Side } from "./slot.ts";
import { findStrategy } from "./strategies/index.ts";
import type { Alert, Moment, Plan, Strategy } from "./strategy.ts";
import { followTracks, type Tracks } from "./tracks.ts";
import { Wanted } from "./wanted.ts";

export interface TraderSetup {
  settings: TradingSettings;
  instrument: Instrument;
  indicators: Indicators;
  /** Only `only_profit` reads these. */
  fees: { MakerFee: number; TakerFee: number };
  alerts?: readonly Alert[];
}

/**
 * One strategy on one pair: from closed bars and the position to the orders that should rest. The tester, paper
 * accounts and exchanges all run this; only who fills the orders differs.
 */
export class Trader {
  readonly book: Book;
  readonly entries: Entry[];
  readonly strategy: Strategy;
  /** Its sizes count the account's unrealised PnL. */
  readonly usesUnrealised: boolean;
  private readonly setup: TraderSetup;
  private readonly wanted: Wanted;
  plan: Plan;
  /** Undefined for a side that uses none of them. */
  private longExits: ExitOptions | undefined;
  private shortExits: ExitOptions | undefined;

  constructor(setup: TraderSetup) {
    const { settings, instrument, indicators } = setup;
    const { basic, options, exchange } = settings;
    const found = findStrategy(basic.strategy);
    if (!found) throw new RangeError(`burrow has no strategy "${basic.strategy}"`);
    this.strategy = found;
    this.setup = setup;
    this.usesUnrealised = exchange.use_upnl && !basic.use_fix;
    this.plan = this.prepare(indicators, setup.alerts);
    this.longExits = exitOptionsOf(options, 1, indicators);
    this.shortExits = exitOptionsOf(options, -1, indicators);

    const { entries, dropsRemainder = false } = this.plan;
    this.wanted = new Wanted(entries.length);
    this.book = new Book(
      entries.map((entry) => entry.name),
      { stopLossLong: options.stop_loss_long, stopLossShort: options.stop_loss_short, dropsRemainder },
    );
    this.entries = Array.from(entries, (entry, index) => {
      const size = new EntrySize(basic, entry, instrument);
      return new Entry(
        entry,
        this.book.entries[index]!,
        this.wanted.entries[index]!,
        size,
        exchange.order_size_dev_pct,
      );
    });
  }

  /** Moves on to a longer history, or more alerts. The book stays. */
  follow(indicators: Indicators, alerts?: readonly Alert[]): void {
    this.plan = this.prepare(indicators, alerts);
    this.longExits = exitOptionsOf(this.setup.settings.options, 1, indicators);
    this.shortExits = exitOptionsOf(this.setup.settings.options, -1, indicators);
  }

  /** Due when a bar opens, after a fill, at an alert, and when `isAlarmed`. Any other minute calls `retryHeld`. */
  decide(moment: Moment): void {
    const { book, wanted, entries } = this;
    if (!Number.isNaN(book.closedPercent)) this.judgeClosedTrade();
    if (book.side !== 0) wanted.clearExits();
    if (moment.bar >= 0 || this.strategy.readsAlerts) this.strategy.decide(this.plan, moment, book, wanted);
    for (let index = 0; index < entries.length; index++) entries[index]!.apply(book, moment);
    if (book.side !== 0) this.decideExits(moment);
  }

  retryHeld(lastTicks: number): void {
    for (const entry of this.entries) entry.retry(lastTicks);
    retryExit(this.book, lastTicks);
  }

  /** Only where they are all that the strategy wants. */
  get tracks(): Tracks | undefined {
    return this.strategy.decide === followTracks ? this.plan.tracks : undefined;
  }

  /** Whether it may ever want a stop or a close at market. */
  get usesStops(): boolean {
    const { stopLossLong, stopLossShort } = this.book.rules;
    const { tracks } = this;
    if (!tracks || this.longExits || this.shortExits || stopLossLong > 0 || stopLossShort > 0) return true;
    return tracks.long.concat(tracks.short).some((track) => track.entry < 0 && !track.isLimit);
  }

  exitOptions(side: Side | 0): ExitOptions | undefined {
    return side === 0 ? undefined : side === 1 ? this.longExits : this.shortExits;
  }

  /** The level in profit at which an option needs a decision between bars, or `NO_LEVEL`. */
  alarmTicks(): number {
    const options = this.exitOptions(this.book.side);
    return options ? options.alarmTicks(this.book) : NO_LEVEL;
  }

  isAlarmed(lastTicks: number): boolean {
    const level = this.alarmTicks();
    return level !== NO_LEVEL && this.book.side * (lastTicks - level) >= 0;
  }

  private prepare(indicators: Indicators, alerts: readonly Alert[] = []): Plan {
    const { settings } = this.setup;
    const { code, schema } = this.strategy;
    // Settings are parsed by this same schema; a section that the file leaves out has its defaults.
    const section = (settings[code] ?? schema.parse({})) as Record<string, unknown>;
    const { use_long: useLong, use_short: useShort } = settings.basic;
    return this.strategy.prepare(section, { indicators, useLong, useShort, alerts });
  }

  private decideExits(moment: Moment): void {
    const { book, wanted, plan } = this;
    const { resting } = book.exit;
    if (wanted.exitStays && resting.type === "limit") wanted.exitTicks = resting.ticks;
    if (plan.onlyProfit && wanted.exitTicks !== NO_LEVEL) this.keepExitInProfit();
    this.exitOptions(book.side)?.addTo(wanted, book, moment);
    applyExits(book, wanted, moment.lastTicks, plan.exitsByMarket === true);
  }

  private keepExitInProfit(): void {
    const { book, wanted, plan } = this;
    const { MakerFee, TakerFee } = this.setup.fees;
    const entryFee = plan.entries.every((entry) => entry.postOnly) ? MakerFee : TakerFee;
    const exitFee = plan.exitsByMarket ? TakerFee : MakerFee;
    const breakEven = (book.entryTicks * (1 + book.side * entryFee)) / (1 - book.side * exitFee);
    const worst = book.side === 1 ? Math.ceil(breakEven - 1e-6) : Math.floor(breakEven + 1e-6);
    if (book.side * (wanted.exitTicks - worst) < 0) wanted.exitTicks = worst;
    // A held exit would otherwise keep a price that a later entry has turned into a loss.
    if (book.side * (book.exit.resting.ticks - worst) < 0) book.exit.resting.type = "none";
  }

  private judgeClosedTrade(): void {
    const { book } = this;
    const { options } = this.setup.settings;
    const percent = book.closedPercent;
    book.closedPercent = Number.NaN;
    if (setsOffPause(options, percent)) book.halted = true;
  }
}
