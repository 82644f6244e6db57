import type { Minutes } from "../core/minutes.ts";
import type { Row } from "./fills.ts";

/** A row that is read in place. Each column is a likely cache miss, and most fills ask for only one price. */
export class RowCursor implements Row {
  minute = 0;
  private index = 0;
  private readonly first: number;
  private readonly minutes: Minutes;

  constructor(minutes: Minutes) {
    this.minutes = minutes;
    this.first = minutes.first | 0;
  }

  moveTo(minute: number): void {
    this.minute = minute;
    this.index = minute - this.first;
  }

  get open(): number {
    return this.minutes.open[this.index]!;
  }

  get high(): number {
    return this.minutes.high[this.index]!;
  }

  get low(): number {
    return this.minutes.low[this.index]!;
  }

  get close(): number {
    return this.minutes.close[this.index]!;
  }

  get volume(): number {
    return this.minutes.volume[this.index]!;
  }
}
