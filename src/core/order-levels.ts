import { NO_LEVEL } from "./indicators.ts";

export type EntryType = "none" | "leave" | "limit" | "stop" | "market";

/** What a strategy wants in one of its entry slots. */
export class EntryLevel {
  type: EntryType = "none";
  ticks = NO_LEVEL;
  signal = 0;

  limitAt(ticks: number): void {
    this.set("limit", ticks);
  }

  stopAt(ticks: number): void {
    this.set("stop", ticks);
  }

  /** Leaves the resting order, if any, as it is. The level is only for showing. */
  leave(ticks: number): void {
    this.set("leave", ticks);
  }

  /** Enters at market, once per signal. A signal is known by its time, in minutes since the epoch. */
  marketOn(signal: number): void {
    this.type = "market";
    this.signal = signal;
  }

  clear(): void {
    this.type = "none";
    this.ticks = NO_LEVEL;
  }

  private set(type: EntryType, ticks: number): void {
    this.type = ticks > 0 ? type : "none";
    this.ticks = ticks;
  }
}

/**
 * A decision's answer, handed to the strategy blank. An entry against the position closes it first. Sizes, crossing,
 * stop losses and take profits are not the strategy's concern.
 */
export class OrderLevels {
  /** One for each of the strategy's entries. */
  readonly entries: EntryLevel[];
  /** A limit for the whole position. */
  exitTicks = NO_LEVEL;
  /** Keeps a resting exit at its price; `exitTicks` then only places a missing one. */
  exitStays = false;
  /** A stop for the whole position. */
  exitStopTicks = NO_LEVEL;
  closeNow = false;

  constructor(entryCount: number) {
    this.entries = Array.from({ length: entryCount }, () => new EntryLevel());
  }

  clearExits(): void {
    this.exitTicks = NO_LEVEL;
    this.exitStays = false;
    this.exitStopTicks = NO_LEVEL;
    this.closeNow = false;
  }
}
