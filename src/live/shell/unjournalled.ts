import { LOST_REQUEST_MS } from "../../exchanges/port.ts";
import type { Cancel, Clock } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Logger } from "../../platform/logs.ts";
import type { Mark } from "../../platform/mark.ts";

/** Exits go out even when the journal cannot be written. This tells the next start that some may be on their way. */
export class UnjournalledOrders {
  /** The last run sent some, and they can still reach the exchange. */
  areAwaited = false;
  private readonly mark: Mark;
  private readonly log: Logger;
  private isMarked = false;
  private hasWarned = false;

  constructor(mark: Mark, log: Logger) {
    this.mark = mark;
    this.log = log;
  }

  /** With the journal lost, any order of the last run may be on its way. */
  start(clock: Clock, isJournalLost: boolean, onExpired: () => void): Cancel {
    this.areAwaited = this.mark.isSet() || isJournalLost;
    this.setMark(this.areAwaited);
    if (!this.areAwaited) return () => {};
    this.log.warn(
      `The last run sent orders that the journal lacks. They can still arrive, so keys without an order wait ${LOST_REQUEST_MS / 1_000} seconds`,
    );
    return clock.after(LOST_REQUEST_MS, () => {
      this.areAwaited = false;
      onExpired();
    });
  }

  /** Call it before they are sent. */
  note(): void {
    if (!this.isMarked) this.setMark(true);
  }

  /** The journal has every order of this run. */
  noteJournalWritten(): void {
    if (this.isMarked && !this.areAwaited) this.setMark(false);
  }

  /** Never throws, since no exit may wait for it. */
  private setMark(isSet: boolean): void {
    try {
      this.mark.set(isSet);
      this.isMarked = isSet;
      this.hasWarned = false;
    } catch (error) {
      if (!this.hasWarned) this.log.warn(`Could not note whether the journal has every order: ${messageOf(error)}`);
      this.hasWarned = true;
    }
  }
}
