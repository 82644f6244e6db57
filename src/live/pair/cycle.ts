import type { Cancel } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import type { SerialQueue } from "../serial-queue.ts";
import type { Venue } from "../venues.ts";
import type { Pair } from "./pair.ts";
import { admit, keepClosing, makeWayForClose, restingTargets } from "./steering.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;

/** A pair's loop: settle any doubt, decide, send the difference, and try again until all that should rest does. */
export class Cycle {
  /** The most that the pair can hold while admitted orders are on their way, in coins. */
  reserved = 0;
  private readonly pair: Pair;
  private readonly queue: SerialQueue;
  private isRequested = false;
  private retries = 0;
  private cancelRetry: Cancel | undefined;

  constructor(pair: Pair, queue: SerialQueue) {
    this.pair = pair;
    this.queue = queue;
  }

  /** The latest run left something undone. */
  get isRetrying(): boolean {
    return this.retries > 0;
  }

  request(): void {
    if (this.isRequested || this.pair.account.isClosed) return;
    this.isRequested = true;
    void this.queue.run(() => this.run());
  }

  close(): void {
    this.cancelRetry?.();
  }

  private async run(): Promise<void> {
    this.isRequested = false;
    this.cancelRetry?.();
    const { pair } = this;
    const { account } = pair;
    const { venue } = account.link;
    if (!venue || !account.link.isReady || account.isClosed) return;
    let isDone = false;
    try {
      if (pair.isInDoubt()) await pair.check(venue).catch((error: unknown) => pair.watch.noteFailedCheck(error));
      pair.bot?.prepare(venue);
      isDone = pair.isChecked && !pair.reconciler.mismatch && (await this.steer(venue));
    } catch (error) {
      // One pair's fault must not reach the others, nor end this one's retries.
      pair.log.error(`The cycle failed and is tried again: ${messageOf(error)}`, error);
      pair.needsCheck = true;
    } finally {
      this.reserved = 0;
    }
    if (account.isClosed) return;
    if (isDone && !pair.isInDoubt()) this.retries = 0;
    else {
      const delayMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.retries++);
      this.cancelRetry = account.parts.clock.after(delayMs, () => this.request());
    }
    pair.watch.review();
    account.afterCycle(pair);
  }

  /** Answers whether all that should rest now does. */
  private async steer(venue: Venue): Promise<boolean> {
    const { pair } = this;
    const { bot, ledger, account, sender } = pair;
    if (!bot?.isSteering) {
      const withdraws = account.withdrawsEntries || bot?.withdrawsEntries === true;
      return sender.match(venue.account, restingTargets(ledger, withdraws));
    }
    if (!bot.isDue()) return true;
    const inputs = await bot.gather(venue);
    if (!bot.isSteering || pair.bot !== bot) return false;

    // From the decision to the first request nothing else runs, so that no two pairs share the same room under a limit.
    const wanted = bot.decide(venue, inputs);
    const sendable = wanted.map((target) => keepClosing(pair, target));
    const { targets, refused, exposure } = admit(pair, makeWayForClose(pair, sendable));
    this.reserved = exposure;
    bot.diary.noteLimits(refused);
    const isDone = (await sender.match(venue.account, targets)) && sendable.every((each, at) => each === wanted[at]);
    if (!isDone) bot.decideAgain();
    return isDone;
  }
}
