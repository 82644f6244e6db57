import type { MarketData, RunRules } from "./run.ts";

/** Later than any minute, and still a small integer. */
export const NEVER = 0x4000_0000;

/** The next funding payment of one position. */
export class FundingSchedule {
  minute = NEVER;
  rate = 0;
  private readonly past: MarketData["funding"];
  private readonly intervalMinutes: number;
  private readonly flatRate: number;
  private next = 0;

  constructor(rules: Pick<RunRules, "FundingRate" | "FundingIntervalHours">, past: MarketData["funding"]) {
    this.past = past;
    this.intervalMinutes = Math.round(rules.FundingIntervalHours * 60);
    this.flatRate = rules.FundingRate;
  }

  /** Moves to the first payment after `minute`. Time only goes forward. */
  moveAfter(minute: number): void {
    const { past, intervalMinutes } = this;
    if (past) {
      while (this.next < past.minute.length && past.minute[this.next]! <= minute) this.next++;
      this.minute = (past.minute[this.next] ?? NEVER) | 0;
      this.rate = past.rate[this.next] ?? 0;
    } else if (intervalMinutes > 0 && this.flatRate !== 0) {
      this.minute = Math.min(NEVER, minute - (minute % intervalMinutes) + intervalMinutes) | 0;
      this.rate = this.flatRate;
    }
  }
}
