import { MINUTE_MS } from "../../core/time.ts";
import type { Balance } from "../../exchanges/port.ts";
import { messageOf } from "../../platform/errors.ts";
import { closePosition } from "../manual/close.ts";
import type { Venue } from "../venues.ts";
import { money } from "../wording.ts";
import type { Account } from "./account.ts";
import { type Day, dayOf, lossPercent, noteTransfer, type Reading } from "./daily-loss.ts";

const READ_FLOWS_MS = 10 * MINUTE_MS;
/** A deposit hides a loss until it is read. */
const READ_FLOWS_UNDER_LIMIT_MS = MINUTE_MS;
const FLOWS_OVERLAP_MS = 30 * MINUTE_MS;

export interface GuardState {
  day?: Day | undefined;
  lastReading?: Reading | undefined;
  /** Funding and transfers have been read up to here. */
  flowsReadMs?: number | undefined;
  /** `close_by_margin` has fired, and not everything is closed yet. */
  isClosingAll?: boolean | undefined;
}

/** The rules that watch a whole account: the daily loss, `close_by_margin`, the position limiter and the journal. */
export class Guards {
  readonly state: GuardState;
  private readonly account: Account;
  private openPositions = 0;
  private wantsFlows = false;
  private isAtLimiter = false;
  private journalFailure: string | undefined;
  private closing: Promise<void> | undefined;

  constructor(account: Account, { day, lastReading, flowsReadMs, isClosingAll }: GuardState) {
    this.account = account;
    this.state = { day, lastReading, flowsReadMs, isClosingAll };
  }

  get isDayLost(): boolean {
    return this.state.day?.isLost === true && this.account.settings.limits.max_daily_loss_percent > 0;
  }

  get withdrawsEntries(): boolean {
    return this.isDayLost || this.state.isClosingAll === true;
  }

  lossPercent(): number {
    const { day } = this.state;
    const { balance } = this.account.funds;
    return day && balance ? lossPercent(day, balance.margin) : 0;
  }

  restriction(isFlat: boolean): string | undefined {
    const { limits, open_positions_limiter: most } = this.account.settings;
    if (this.journalFailure) return `the order journal cannot be written (${this.journalFailure}); free some disk`;
    if (this.isDayLost)
      return `the account has lost its max_daily_loss_percent of ${limits.max_daily_loss_percent}, which holds until 00:00 UTC`;
    if (this.state.isClosingAll) return "close_by_margin is closing everything";
    return isFlat && this.isAtLimiter ? `the account is at its open_positions_limiter of ${most}` : undefined;
  }

  noteJournal(): void {
    const { account } = this;
    const { failure } = account.parts.journal.batch;
    if ((failure === undefined) === (this.journalFailure === undefined)) return;
    this.journalFailure = failure;
    if (failure) account.alert(`Entries are withdrawn and exits carry on, since ${this.restriction(false)}`);
    else account.log.info("The order journal can be written again");
    account.wakeAll();
  }

  countPositions(): void {
    const { account } = this;
    const most = account.settings.open_positions_limiter;
    let count = 0;
    if (most > 0) for (const pair of account.pairs.values()) if (pair.position.size !== 0) count++;
    if (count > most && count > this.openPositions) {
      account.alert(`${count} positions are open, past the open_positions_limiter of ${most}. No new ones are opened`);
    }
    this.openPositions = count;
    if (this.isAtLimiter === (most > 0 && count >= most)) return;
    this.isAtLimiter = !this.isAtLimiter;
    account.log.info(`The open_positions_limiter is ${this.isAtLimiter ? "reached" : "no longer reached"}`);
    account.wakeAll();
  }

  /** Has the next pass read funding and transfers, however recently it did. */
  wantFlows(): void {
    this.wantsFlows = true;
  }

  /** Takes a fresh balance into the day's account. */
  async weigh(venue: Venue, { margin }: Balance): Promise<void> {
    const { account, state } = this;
    const limit = account.settings.limits.max_daily_loss_percent;
    const reading = { timeMs: venue.prices.now(), margin };
    const wasLost = this.isDayLost;
    const day = dayOf(state.day, state.lastReading, reading);
    if (day !== state.day) account.save();
    state.day = day;
    state.lastReading = reading;
    state.flowsReadMs ??= reading.timeMs;

    const isPast = (): boolean => limit > 0 && !day.isLost && lossPercent(day, margin) >= limit;
    const everyMs = limit > 0 ? READ_FLOWS_UNDER_LIMIT_MS : READ_FLOWS_MS;
    // A withdrawal looks like a loss until it is read.
    if (isPast() || this.wantsFlows || reading.timeMs - state.flowsReadMs >= everyMs)
      await this.readFlows(venue, day, reading.timeMs);
    if (isPast()) {
      day.isLost = true;
      account.save();
      const lost = `${lossPercent(day, margin).toFixed(2)}% of ${money(day.opening.margin)}`;
      account.alert(
        `The account has lost ${lost} today, past its max_daily_loss_percent of ${limit}. Entries are cancelled and exits stay until 00:00 UTC`,
      );
    }
    if (wasLost !== this.isDayLost) account.wakeAll();
  }

  /** Fires `close_by_margin`, and keeps at it until everything is closed. */
  act(): void {
    const { account, state } = this;
    const { enabled, profit_balance: profit, loss_balance: loss } = account.settings.close_by_margin;
    const margin = account.funds.balance?.margin;
    const pairs = [...account.pairs.values()];
    const isPast =
      enabled && margin !== undefined && ((profit > 0 && margin >= profit) || (loss > 0 && margin <= loss));
    if (isPast && !state.isClosingAll && pairs.some((pair) => pair.bot?.isPlaying || pair.position.size !== 0)) {
      state.isClosingAll = true;
      account.save();
      account.alert(
        `close_by_margin fired at a margin balance of ${money(margin)}. The bots are paused and every position is being closed`,
      );
      for (const { bot } of pairs)
        bot?.hold(`close_by_margin fired at a margin balance of ${money(margin)}`, { withdraws: true });
    }
    if (!state.isClosingAll || this.closing) return;
    this.closing = this.closeAll().finally(() => {
      this.closing = undefined;
    });
  }

  private async closeAll(): Promise<void> {
    const { account, state } = this;
    const open = [...account.pairs.values()].filter((pair) => pair.position.size !== 0);
    const results = await Promise.allSettled(open.map((pair) => closePosition(pair, { by: "close_by_margin" })));
    for (const result of results) {
      if (result.status === "rejected")
        account.log.error(`close_by_margin will try again: ${messageOf(result.reason)}`);
    }
    if (account.holdsAnything) return;
    state.isClosingAll = false;
    account.save();
  }

  private async readFlows(venue: Venue, day: Day, nowMs: number): Promise<void> {
    const { account, state } = this;
    this.wantsFlows = false;
    try {
      for (const flow of await venue.account.cashFlows((state.flowsReadMs ?? nowMs) - FLOWS_OVERLAP_MS)) {
        account.parts.journal.addCashFlow(account.id, flow);
        noteTransfer(day, flow);
      }
      state.flowsReadMs = nowMs;
    } catch (error) {
      account.log.warn(`Funding and transfers could not be read: ${messageOf(error)}`);
    }
  }
}
