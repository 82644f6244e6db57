import { barsNeeded } from "../../core/explain.ts";
import { MINUTE_MS, parseTimeFrame, type TimeFrame } from "../../core/time.ts";
import { newClientId } from "../../exchanges/client-id.ts";
import type { Balance, Reason, Side, TradingAccount } from "../../exchanges/port.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Logger } from "../../platform/logs.ts";
import type { StrategySettings } from "../../settings/index.ts";
import type { Target } from "../pair/own-order.ts";
import type { Pair } from "../pair/pair.ts";
import { isCloseBlocked, restingTargets } from "../pair/steering.ts";
import type { Venue } from "../venues.ts";
import { Decider } from "./decider.ts";
import { Diary } from "./diary.ts";
import { Market, type MarketListener } from "./market.ts";
import { mayAddRisk } from "./status.ts";

/** How long a position waits for the candles before it gets the exits that need none. */
const HISTORY_PATIENCE_MS = 10_000;
const HOURLY: TimeFrame = { minutes: 60, offset: 0 };

/** The journal's row for a bot. */
export interface BotRecord {
  /** The last settings that it could trade by or, when there have been none, the file's. */
  settings: StrategySettings;
  isUsable: boolean;
  /** Why it is paused although its file says that it runs. */
  hold?: string | undefined;
  /** While paused, whatever could add risk is kept off the exchange. */
  withdraws: boolean;
  /** The minute at which its history starts, from its first play. */
  historyStart?: number | undefined;
}

export interface Inputs {
  lastPrice: number | undefined;
  balance: Balance | undefined;
}

/** One strategy on one pair: when it decides, and what it may do. */
export class Bot implements MarketListener {
  readonly pair: Pair;
  readonly record: BotRecord;
  readonly market: Market;
  readonly diary = new Diary(this);
  log: Logger;
  /** Why its file cannot be traded by. It then keeps its exits by its last good settings. */
  fault: string | undefined;
  /** Its file no longer names this pair, so it ends once it holds nothing. */
  isRetiring = false;
  decider: Decider | undefined;
  /** The latest decision. */
  latest: { atMs: number; targets: Target[] } | undefined;
  private need: { frame: TimeFrame; barsNeeded: number };
  private due: "decision" | "retry" | undefined = "decision";
  private decided = { revision: -1, mayAdd: false };
  /** The side of an order that the exchange found to cross. */
  private crossedSide: Side | undefined;
  private needsRules = false;
  private loadingSinceMs: number | undefined;

  constructor(pair: Pair, record: BotRecord) {
    this.pair = pair;
    this.record = record;
    this.market = new Market(pair.symbol, this);
    this.log = this.openLog();
    this.need = this.historyNeed();
  }

  get settings(): StrategySettings {
    return this.record.settings;
  }

  get name(): string {
    return this.settings.name;
  }

  get isPlaying(): boolean {
    return this.settings.is_runing && this.record.hold === undefined && this.record.isUsable;
  }

  /** Its strategy decides what rests. */
  get isSteering(): boolean {
    return this.isPlaying && this.decider !== undefined && !this.market.isDelisted;
  }

  get withdrawsEntries(): boolean {
    return (
      this.record.withdraws || this.isRetiring || this.market.isDelisted || (this.isPlaying && this.fault !== undefined)
    );
  }

  /** Some strategies close on a signal and rest no exit. */
  get wantsNoExit(): boolean {
    return !this.lacksBars && this.latest?.targets.some((target) => target.closes) === false;
  }

  get barsNeeded(): number {
    return this.need.barsNeeded;
  }

  get lacksBars(): boolean {
    return (this.market.history?.count ?? 0) < this.barsNeeded;
  }

  get loading(): Promise<void> | undefined {
    return this.market.loading;
  }

  get lastClose(): number | undefined {
    return this.market.history?.lastClose;
  }

  isBehind(): boolean {
    return this.isPlaying && this.market.isBehind;
  }

  /** Takes new settings, or the same ones under another name or running state. */
  use(settings: StrategySettings, isUsable: boolean): void {
    const { record } = this;
    const rules = ({ name: _, is_runing: __, ...rest }: StrategySettings): string => JSON.stringify(rest);
    const differs = isUsable !== record.isUsable || rules(settings) !== rules(record.settings);
    const starts = settings.is_runing && !record.settings.is_runing;
    Object.assign(record, { settings, isUsable });
    this.reopenLog();
    if (differs) {
      this.need = this.historyNeed();
      this.decider = undefined;
      this.pair.sender.backoff.clear();
      this.pair.record({ kind: "settings", settings });
      this.log.info("The settings have changed");
    }
    if (starts) this.resume();
    this.changed();
  }

  /** Pauses this pair alone, without touching the file. */
  hold(why: string, { withdraws }: { withdraws: boolean }): void {
    this.record.hold = why;
    this.record.withdraws ||= withdraws;
    this.changed();
  }

  resume(): void {
    const { pair, record } = this;
    record.hold = undefined;
    record.withdraws = false;
    pair.ledger.book.halted = false;
    pair.sender.backoff.clear();
    pair.needsCheck = true;
    this.changed();
  }

  /** Saves the record, and decides at once. */
  changed(): void {
    const { account, symbol } = this.pair;
    if (account.isClosed) return;
    account.parts.journal.saveBot(account.id, symbol, () => this.pair.bot?.record);
    this.due = "decision";
    this.pair.wake();
  }

  reopenLog(): void {
    this.log = this.openLog();
  }

  close(): void {
    this.market.close();
  }

  /** Gets the history and the trader that the settings need. A paused bot has them too, for its chart. */
  prepare(venue: Venue): void {
    const { pair, record, market } = this;
    const { account } = pair;
    const start = record.historyStart ?? account.parts.historyStart(venue.tape.currentMinute());
    market.require(venue, { ...this.need, start });
    const { history, instrument } = market;
    if (this.isPlaying && history && history.start !== record.historyStart) {
      record.historyStart = history.start;
      this.changed();
    }
    const isAwaited = this.awaitsHistory();
    if (isAwaited) this.decider = undefined;
    if (!record.isUsable || !instrument || isAwaited || !pair.isChecked) return;
    const { setup } = this.decider ?? {};
    if (setup?.instrument === instrument && setup.history === history) return;
    const stopLossId = venue.isPaper ? (): string => newClientId("stop_loss", account.parts.random) : undefined;
    const { settings } = this;
    const fees = account.settings.paper_costs;
    this.decider = new Decider(
      { settings, frame: this.need.frame, instrument, history, fees, stopLossId },
      pair.ledger,
    );
    this.due = "decision";
  }

  onMinute(opensBar: boolean): void {
    const { decider, lastClose } = this;
    if (!decider || !this.isPlaying || lastClose === undefined) return;
    // An entry that a limit or stale prices kept back gets another chance each minute.
    const mayHaveRoom = this.diary.refused.size > 0 || this.decided.mayAdd !== mayAddRisk(this);
    if (opensBar || mayHaveRoom || decider.isAlarmed(lastClose)) this.due = "decision";
    else if (decider.hasHeldOrders) this.due ??= "retry";
    else return;
    this.pair.wake();
  }

  onChange(): void {
    this.pair.wake();
  }

  inTurn(load: () => Promise<void>): Promise<void> {
    return this.pair.account.downloads.run(load, { first: this.pair.holdsAnything });
  }

  isDue(): boolean {
    const { decided, pair } = this;
    if (decided.revision !== pair.ledger.revision || decided.mayAdd !== mayAddRisk(this)) this.due = "decision";
    return this.due !== undefined;
  }

  decideAgain(): void {
    this.due = "decision";
  }

  noteRefusal(side: Side, reason: Reason): void {
    if (reason === "would-cross" || reason === "trigger-passed") this.crossedSide = side;
    this.needsRules ||= reason === "precision" || reason === "unknown-symbol" || reason === "too-small";
  }

  /** Fetches what a decision needs from outside. */
  async gather(venue: Venue): Promise<Inputs> {
    const { pair, market, crossedSide } = this;
    if (this.needsRules) {
      this.needsRules = false;
      await market.reloadRules(venue);
      this.prepare(venue);
    }
    this.crossedSide = undefined;
    const { funds } = pair.account;
    const wantsQuote = crossedSide !== undefined || market.isBehind || isCloseBlocked(pair, this.latest?.targets ?? []);
    const quote = wantsQuote ? await venue.prices.quote(pair.symbol).catch(() => undefined) : undefined;
    const balance = this.due === "decision" && mayAddRisk(this) ? await funds.current(venue.account) : funds.balance;
    // The side of the book that the order met stands in for the last price, so the order is held, not sent again.
    const quoted = quote && (crossedSide === "buy" ? quote.bid : crossedSide === "sell" ? quote.ask : quote.last);
    return { lastPrice: quoted, balance };
  }

  /** What should rest now. */
  decide(venue: Venue, { lastPrice: quoted, balance }: Inputs): Target[] {
    const { decider, pair, market } = this;
    const { ledger } = pair;
    const mayAdd = mayAddRisk(this);
    const lastPrice = quoted ?? (venue.isPaper ? this.lastClose : pair.price());
    const isRetry = this.isDue() && this.due === "retry";
    this.due = undefined;
    this.decided = { revision: ledger.revision, mayAdd };
    if (!decider || lastPrice === undefined) return restingTargets(ledger, true);

    const minute = market.history ? market.nextMinute : Math.floor(venue.prices.now() / MINUTE_MS);
    const alert = decider.trader.strategy.readsAlerts
      ? pair.account.parts.latestAlert(this.name, pair.symbol)
      : undefined;
    const situation = { minute, lastPrice, balance, mayAdd, alert };
    const { halted, stopMoved } = ledger.book;
    const targets = isRetry ? decider.retryHeld(lastPrice) : decider.decide(situation);
    if (halted !== ledger.book.halted || stopMoved !== ledger.book.stopMoved) pair.save();
    if (this.lacksBars) {
      // Without its level the strategy wants no exit, but the one that rests is still the best there is.
      const isMissed = ({ slot, closes }: Target): boolean =>
        closes && slot !== ledger.book.stopLoss.name && !targets.some((target) => target.slot === slot);
      targets.push(...restingTargets(ledger, true).filter(isMissed));
    }
    this.diary.noteDecision(decider, situation);
    this.latest = { atMs: pair.now(), targets };
    return targets;
  }

  /** Leverage changes no size, so a failure to set it holds no order back. */
  async setLeverage(exchange: TradingAccount): Promise<void> {
    const { pair } = this;
    const { leverage } = this.settings.basic;
    if (pair.ledger.leverage === leverage || !this.isPlaying) return;
    try {
      await exchange.setLeverage(pair.symbol, leverage);
      pair.ledger.leverage = leverage;
      pair.save();
    } catch (error) {
      this.log.warn(`Could not set the leverage to ${leverage}: ${messageOf(error)}`);
    }
  }

  private awaitsHistory(): boolean {
    const { pair, market } = this;
    this.loadingSinceMs = market.loading && !market.failure ? (this.loadingSinceMs ?? pair.now()) : undefined;
    if (this.loadingSinceMs === undefined) return false;
    return pair.ledger.size === 0 || pair.now() - this.loadingSinceMs < HISTORY_PATIENCE_MS;
  }

  private historyNeed(): { frame: TimeFrame; barsNeeded: number } {
    const frame = parseTimeFrame(this.settings.basic.time_frame) ?? HOURLY;
    return { frame, barsNeeded: this.record.isUsable ? barsNeeded(this.settings, frame) : 0 };
  }

  private openLog(): Logger {
    const { account, symbol } = this.pair;
    const { name, basic, exchange } = this.settings;
    const names = { exchange: exchange.name, account: account.name, symbol, timeFrame: basic.time_frame };
    return account.parts.logs.bot({ ...names, code: basic.strategy, name });
  }
}
