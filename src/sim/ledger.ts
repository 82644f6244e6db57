import type { Side } from "../core/slot.ts";
import { NEVER } from "./funding.ts";
import type { Holding } from "./holding.ts";
import type { Recorder } from "./recorder.ts";
import type { RunRules } from "./run.ts";

/** The wallet that a run's bots share, and the totals of what went through it. */
export class Ledger {
  wallet: number;
  /** The holdings with a position. */
  readonly open: Holding[] = [];
  nextFunding = NEVER;
  fees = 0;
  volume = 0;
  fundingNet = 0;
  reducingFills = 0;
  trades = 0;
  wins = 0;
  losses = 0;
  grossProfit = 0;
  grossLoss = 0;
  private margin = 0;
  private marginMinute = -1;
  private readonly rules: RunRules;
  private readonly recorder: Recorder | undefined;

  constructor(rules: RunRules, recorder: Recorder | undefined) {
    this.wallet = rules.InitialBalance;
    this.rules = rules;
    this.recorder = recorder;
  }

  /** Books a fill that the holding's book has not applied yet. `cause` is its slot, or why the tester closed. */
  trade(
    holding: Holding,
    cause: string,
    side: Side,
    steps: number,
    ticks: number,
    maker: boolean,
    minute: number,
  ): void {
    const { book, unit } = holding;
    const closed = book.closedBy(side, steps);
    const gross = book.gainAt(ticks, closed) * unit;
    const notional = steps * ticks * unit;
    const fee = notional * (maker ? this.rules.MakerFee : this.rules.TakerFee);
    this.wallet += gross - fee;
    this.fees += fee;
    this.volume += notional;
    this.recorder?.onFill(holding, { cause, side, steps, ticks, maker, minute, gross, fee, walletAfter: this.wallet });

    if (book.side === 0) {
      this.open.push(holding);
      holding.funding.moveAfter(minute);
      this.nextFunding = Math.min(this.nextFunding, holding.funding.minute);
    } else if (closed > 0) {
      this.reducingFills++;
      holding.tradeGross += gross;
      if (closed === book.steps) this.endTrade(holding, closed === steps);
    }
  }

  /** Pays what is due at `nextFunding`, at the last prices before it. */
  payFunding(): void {
    const minute = this.nextFunding;
    for (let index = 0; index < this.open.length; index++) {
      const holding = this.open[index]!;
      if (holding.funding.minute !== minute) continue;
      const received = -holding.book.side * holding.notional(holding.closeAt(minute - 1)) * holding.funding.rate;
      this.wallet += received;
      this.fundingNet += received;
      this.recorder?.onFunding(holding, received);
      holding.funding.moveAfter(minute);
    }
    this.findNextFunding();
  }

  /** The margin balance at the last prices before a minute. Every decision of that minute sees the same one. */
  marginBefore(minute: number): number {
    if (minute !== this.marginMinute) {
      this.marginMinute = minute;
      this.margin = this.wallet;
      for (const holding of this.open) this.margin += holding.unrealised(holding.closeAt(minute - 1));
    }
    return this.margin;
  }

  /** Whether the positions, as they are now, are liquidated at the minute's adverse extremes. */
  failsAt(minute: number): boolean {
    let margin = this.wallet;
    let notional = 0;
    for (let index = 0; index < this.open.length; index++) {
      const holding = this.open[index]!;
      const worst = holding.adverseAt(minute);
      margin += holding.unrealised(worst);
      notional += holding.notional(worst);
    }
    return margin <= this.rules.maintenance_margin_rate * notional;
  }

  private endTrade(holding: Holding, leavesFlat: boolean): void {
    const gross = holding.tradeGross;
    holding.tradeGross = 0;
    this.trades++;
    // An average entry price leaves rounding dust on a trade that broke even.
    if (gross > 1e-9) {
      this.wins++;
      this.grossProfit += gross;
    } else if (gross < -1e-9) {
      this.losses++;
      this.grossLoss -= gross;
    }
    if (!leavesFlat) return;
    const last = this.open.pop()!;
    if (last !== holding) this.open[this.open.indexOf(holding)] = last;
    this.findNextFunding();
  }

  private findNextFunding(): void {
    let next = NEVER;
    for (let index = 0; index < this.open.length; index++) next = Math.min(next, this.open[index]!.funding.minute);
    this.nextFunding = next;
  }
}
