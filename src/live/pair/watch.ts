import { messageOf } from "../../platform/errors.ts";
import { statusOf } from "../bot/status.ts";
import { counted, decimal, describePosition, ISOLATED_RISK } from "../wording.ts";
import { isSteady } from "./own-order.ts";
import type { Pair } from "./pair.ts";

/** A lost reply is settled well within this, so trouble that lasts longer is worth the owner's attention. */
const PATIENCE_MS = 60_000;
/** Switching a strategy off pauses it a moment before it closes, which is no cause for an alert. */
const SWITCH_OFF_MS = 10_000;

/** Notices when a pair is unmanaged or out of sync, and says so once. */
export class Watch {
  private readonly pair: Pair;
  private doubtSinceMs: number | undefined;
  private bareSinceMs: number | undefined;
  private unmanagedSinceMs: number | undefined;
  private toldUnmanaged = false;
  private toldOutOfSync = false;
  private readonly toldHazards = new Set<string>();

  constructor(pair: Pair) {
    this.pair = pair;
  }

  get isOutOfSync(): boolean {
    return this.pair.account.link.isOutOfSync || this.lasts(this.doubtSinceMs);
  }

  /** Its position lacks the exit that it should have. */
  get isBare(): boolean {
    return this.bareSinceMs !== undefined;
  }

  /** Why nothing is looking after what the pair holds; undefined when something is, or it holds nothing. */
  unmanaged(): string | undefined {
    const { bot, ledger, position } = this.pair;
    if (!this.pair.holdsAnything) return undefined;
    const orders = counted(ledger.orders.length, "order");
    const held =
      position.size === 0 ? orders : `${describePosition(position.size, position.entryPrice)} with ${orders}`;
    if (!bot) return `${held} has no bot`;
    const { state, why } = statusOf(bot);
    if (state === "paused" || state === "stopped")
      return `${held} is unmanaged, since the bot is ${state}${why && `: ${why}`}`;
    return this.lasts(this.bareSinceMs) ? `${held} has no exit resting; the bot's log says why` : undefined;
  }

  noteFailedCheck(error: unknown): void {
    if (!this.pair.account.link.isOutOfSync)
      this.pair.log.warn(`Could not read ${this.pair.symbol}: ${messageOf(error)}`);
  }

  review(): void {
    const { pair } = this;
    const { ledger, bot } = pair;
    const hasExit = ledger.orders.some((order) => isSteady(order) && ledger.closesThisTrade(order));
    const isBare = ledger.size !== 0 && !hasExit && bot?.wantsNoExit !== true;
    this.bareSinceMs = isBare ? (this.bareSinceMs ?? pair.now()) : undefined;
    this.doubtSinceMs = pair.isInDoubt() ? (this.doubtSinceMs ?? pair.now()) : undefined;
    bot?.diary.noteStatus();

    const unmanaged = bot && pair.position.size !== 0 ? this.unmanaged() : undefined;
    this.unmanagedSinceMs = unmanaged ? (this.unmanagedSinceMs ?? pair.now()) : undefined;
    const isLasting = pair.now() - (this.unmanagedSinceMs ?? pair.now()) >= SWITCH_OFF_MS;
    if (isLasting && !this.toldUnmanaged && !pair.account.isStopping) pair.alert(`The position ${unmanaged}`);
    this.toldUnmanaged = isLasting;

    // When the whole account is out of sync, it says so once for all its pairs.
    const isOutOfSync = this.lasts(this.doubtSinceMs);
    if (isOutOfSync && !this.toldOutOfSync && !pair.account.link.isOutOfSync) {
      pair.alert("Out of sync: its orders or position cannot be confirmed on the exchange. No risk is added meanwhile");
    }
    this.toldOutOfSync = isOutOfSync;

    for (const hazard of bot && ledger.size !== 0 ? this.hazards() : []) {
      if (!this.toldHazards.has(hazard)) pair.alert(hazard);
      this.toldHazards.add(hazard);
    }
  }

  /** What makes a position less safe than its test suggests. */
  private hazards(): string[] {
    const { account, ledger, seen, symbol } = this.pair;
    const maximum = account.link.venue?.account.marketMaximum?.(symbol) ?? Number.POSITIVE_INFINITY;
    const hazards: string[] = [];
    if (seen.position?.cross === false) hazards.push(`The pair has isolated margin. ${ISOLATED_RISK}`);
    if (Math.abs(ledger.size) > maximum) {
      hazards.push(
        `The position is above the exchange's largest market order of ${decimal(maximum)}. A stop covers only that much, and the rest closes only while burrow runs`,
      );
    }
    return hazards;
  }

  private lasts(sinceMs: number | undefined): boolean {
    return sinceMs !== undefined && this.pair.now() - sinceMs >= PATIENCE_MS;
  }
}
