import type { Clock } from "../../platform/clock.ts";

const REMEASURE_MS = 10 * 60_000;
const JUMP_MS = 1000;

/** The exchange's time, as an offset from the local clock. */
export class ServerTime {
  private readonly clock: Clock;
  private readonly ask: () => Promise<number>;
  private offsetMs = 0;
  /** The local clock less the process's steady one. It only changes when the local clock is set. */
  private driftMs: number;
  private measuredAtMs?: number;
  private measuring?: Promise<void>;

  constructor(clock: Clock, ask: () => Promise<number>) {
    this.clock = clock;
    this.ask = ask;
    this.driftMs = clock.now() - performance.now();
  }

  now(): number {
    const localMs = this.clock.now();
    const jumpMs = localMs - performance.now() - this.driftMs;
    this.driftMs += jumpMs;
    if (Math.abs(jumpMs) > JUMP_MS && this.measuredAtMs !== undefined) {
      // Ignore the jump at once, so that no bar closes early, and ask whether it was real (the machine may have slept).
      this.offsetMs -= jumpMs;
      this.measuredAtMs = Number.NEGATIVE_INFINITY;
      this.measure().catch(() => {});
    }
    return Math.round(localMs + this.offsetMs);
  }

  /** Resolves once `now` can be trusted. An old measurement is renewed on the side. */
  async ready(): Promise<void> {
    const ageMs = this.now() - (this.measuredAtMs ?? Number.NEGATIVE_INFINITY);
    if (ageMs === Number.POSITIVE_INFINITY) await this.measure();
    else if (ageMs > REMEASURE_MS) this.measure().catch(() => {});
  }

  measure(): Promise<void> {
    this.measuring ??= this.ask()
      .then((serverMs) => {
        // Taken as of the reply's arrival, so it errs behind: exchanges forgive that far more than running ahead.
        this.offsetMs = serverMs - this.clock.now();
        this.driftMs = this.clock.now() - performance.now();
        this.measuredAtMs = serverMs;
      })
      .finally(() => {
        this.measuring = undefined;
      });
    return this.measuring;
  }
}
