export interface Span {
  from: number;
  to: number;
}

const LEAST_MINUTES = 30;
const FOCUS_MARGIN_MINUTES = 12 * 60;

/** The stretch of time that all of a page's charts show, in minutes since the epoch. */
export class Timeline {
  private readonly whole: Span = { from: Number.POSITIVE_INFINITY, to: Number.NEGATIVE_INFINITY };
  private zoomed: Span | undefined;
  private readonly listeners: (() => void)[] = [];

  get shown(): Span {
    return this.zoomed ?? this.whole;
  }

  include(from: number, to: number): void {
    this.whole.from = Math.min(this.whole.from, from);
    this.whole.to = Math.max(this.whole.to, to, from + LEAST_MINUTES);
  }

  listen(listener: () => void): void {
    this.listeners.push(listener);
  }

  show(from: number, to: number): void {
    const length = Math.min(Math.max(to - from, LEAST_MINUTES), this.whole.to - this.whole.from);
    const start = Math.min(Math.max((from + to - length) / 2, this.whole.from), this.whole.to - length);
    this.zoomed = { from: start, to: start + length };
    for (const listener of this.listeners) listener();
  }

  /** Shows an event with its surroundings. */
  focus(from: number, to: number): void {
    const margin = Math.max(to - from, (this.whole.to - this.whole.from) / 200, FOCUS_MARGIN_MINUTES);
    this.show(from - margin, to + margin);
  }

  move(how: string): void {
    const { from, to } = this.shown;
    const half = (to - from) / 2;
    if (how === "earlier") this.show(from - half, to - half);
    else if (how === "later") this.show(from + half, to + half);
    else if (how === "in") this.show(from + half * 0.6, to - half * 0.6);
    else if (how === "out") this.show(from - half * 1.5, to + half * 1.5);
    else this.show(this.whole.from, this.whole.to);
  }
}
