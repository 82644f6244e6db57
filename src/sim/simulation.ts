import { SimBot } from "./bot.ts";
import { calendarOf } from "./calendar.ts";
import { slipped } from "./fills.ts";
import { NEVER } from "./funding.ts";
import { endOf } from "./history.ts";
import type { Holding } from "./holding.ts";
import { Ledger } from "./ledger.ts";
import { type Alarm, Marking } from "./marking.ts";
import type { Recorder } from "./recorder.ts";
import type { Run } from "./run.ts";

/** Plays one run, from event to event. Within a minute the order is funding, decisions, fills, marking. */
export class Simulation {
  readonly bots: SimBot[];
  readonly ledger: Ledger;
  readonly marking: Marking;
  readonly end: number;
  /** What stopped all trading, and in which minute. */
  stopped: { by: Alarm; at: number } | undefined;
  /** The loss beyond the wallet, when a liquidation could not close in time. */
  writtenOff = 0;
  mostPositions = 0;
  private readonly run: Run;
  private readonly limit: number;
  private atLimit = false;

  constructor(run: Run, recorder?: Recorder) {
    this.run = run;
    this.limit = run.rules.account.open_positions_limiter;
    this.ledger = new Ledger(run.rules, recorder);
    this.marking = new Marking(calendarOf(run), run.rules, this.ledger, recorder);
    this.bots = Array.from(run.bots, (_, index) => new SimBot(run, index, this.ledger));
    this.end = endOf(run);
    if (this.end <= run.start || this.bots.every((bot) => bot.holding.first >= run.end)) {
      throw new RangeError("There are no candles in the period. Import or download them, or change the dates");
    }
  }

  play(): void {
    if (this.bots.length === 1) this.playAlone(this.bots[0]!);
    else this.playTogether();
    if (!this.stopped && this.catchUp(this.end - 1) && this.markUntil(this.end)) {
      this.closeAtMarket("end", this.end - 1);
    }
    if (this.stopped?.by === "close_by_margin") this.marking.markFlat(this.end);
    this.writeOffDebt();
    this.marking.finishHour();
    this.marking.drawdown.observe(this.ledger.wallet);
  }

  /** The same as `playTogether`, with the shortcuts that a lone bot allows. Most mining goes through here. */
  private playAlone(bot: SimBot): void {
    const { ledger, end, bots } = this;
    while (bot.dueAt < end) {
      bot.skim();
      const minute = bot.dueAt;
      if (ledger.nextFunding <= minute && !this.catchUp(minute)) return;
      if ((bot.isTouched || bot.begin()) && !this.fill(minute, bots)) return;
    }
  }

  private playTogether(): void {
    const { bots, end } = this;
    const touched: SimBot[] = [];
    for (;;) {
      let minute = NEVER;
      for (const bot of bots) minute = Math.min(minute, bot.dueAt);
      if (minute >= end || !this.catchUp(minute)) return;
      touched.length = 0;
      for (const bot of bots) {
        if (bot.dueAt !== minute) continue;
        bot.moment.mayAdd = !this.atLimit || bot.holding.book.side !== 0;
        if (bot.isTouched || bot.begin()) touched.push(bot);
      }
      if (touched.length === 0) continue;
      if (!this.fill(minute, touched)) return;
      this.applyLimiter(minute + 1);
    }
  }

  /** Pays all funding up to and including `minute`'s. Like the other steps, it is false once trading has stopped. */
  private catchUp(minute: number): boolean {
    const { ledger } = this;
    while (ledger.nextFunding <= minute) {
      if (!this.markUntil(ledger.nextFunding)) return false;
      ledger.payFunding();
    }
    return true;
  }

  private fill(minute: number, touched: SimBot[]): boolean {
    const { ledger } = this;
    if (!this.markUntil(minute)) return false;
    const mayFail = ledger.open.length > 0 && minute >= this.marking.safeUntil;
    if (mayFail && ledger.failsAt(minute) && !this.isSavedByStops(minute, touched)) {
      return this.markUntil(minute + 1);
    }
    for (let index = 0; index < touched.length; index++) {
      const bot = touched[index]!;
      if (bot.dueAt === minute) bot.fill(false);
    }
    return true;
  }

  /** The adverse leg comes first, so a stop can save the account in this minute, but an exit in profit cannot. */
  private isSavedByStops(minute: number, touched: SimBot[]): boolean {
    for (const bot of touched) if (bot.holding.book.side !== 0) bot.fill(true);
    return !this.ledger.failsAt(minute);
  }

  private applyLimiter(nextMinute: number): void {
    const positions = this.ledger.open.length;
    this.mostPositions = Math.max(this.mostPositions, positions);
    const atLimit = this.limit > 0 && positions >= this.limit;
    if (atLimit === this.atLimit) return;
    this.atLimit = atLimit;
    for (const bot of this.bots) if (bot.holding.book.side === 0) bot.wake(nextMinute);
  }

  private markUntil(to: number): boolean {
    const alarm = this.marking.markUntil(to);
    if (alarm) this.stop(alarm, this.marking.at);
    return !alarm;
  }

  private stop(by: Alarm, minute: number): void {
    this.stopped = { by, at: minute };
    if (by === "liquidation") this.liquidate(minute);
    else this.closeAtMarket(by, minute);
    this.writeOffDebt();
    this.marking.markFlat(minute + 1);
  }

  /** Closes at the adverse extremes or, where the wallet runs out before them, at the prices that leave it at 0. */
  private liquidate(minute: number): void {
    const { open, wallet } = this.ledger;
    const walletAt = (ticksOf: (holding: Holding) => number): number =>
      open.reduce((sum, holding) => {
        const ticks = ticksOf(holding);
        return sum + holding.unrealised(ticks) - holding.notional(ticks) * this.run.rules.TakerFee;
      }, wallet);
    const atWorst = walletAt((holding) => holding.adverseAt(minute));
    const atOpen = walletAt((holding) => holding.openAt(minute));
    const share = atWorst >= 0 ? 1 : atOpen > 0 ? atOpen / (atOpen - atWorst) : 0;
    this.closeAll("liquidation", minute, (holding) => {
      const from = holding.openAt(minute);
      return from + share * (holding.adverseAt(minute) - from);
    });
    if (share > 0 && share < 1) this.ledger.wallet = 0;
  }

  private closeAtMarket(cause: string, minute: number): void {
    const { rules } = this.run;
    this.closeAll(cause, minute, (holding) =>
      slipped(holding.closeAt(minute), holding.book.side === 1 ? -1 : 1, rules),
    );
  }

  private closeAll(cause: string, minute: number, ticksOf: (holding: Holding) => number): void {
    for (const holding of this.ledger.open.toSorted((a, b) => a.index - b.index)) {
      const { book } = holding;
      const side = book.side === 1 ? -1 : 1;
      const ticks = ticksOf(holding);
      this.ledger.trade(holding, cause, side, book.steps, ticks, false, minute);
      book.fill(undefined, side, book.steps, ticks, minute);
    }
  }

  private writeOffDebt(): void {
    if (this.ledger.wallet >= 0) return;
    this.writtenOff -= this.ledger.wallet;
    this.ledger.wallet = 0;
  }
}
