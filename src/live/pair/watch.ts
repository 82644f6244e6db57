import { messageOf } from "../../platform/errors.ts";
import { statusOf } from "../bot/status.ts";
import { counted, decimal, describePosition, ISOLATED_RISK } from "../wording.ts";
import { isSteady, remainingOf, type Target, withinMaximum } from "./own-order.ts";
import type { Pair } from "./pair.ts";

/** A lost reply is settled well within this, so trouble that lasts longer is worth the owner's attention. */
const PATIENCE_MS = 60_000;
/** A caller may pause a bot a moment before closing its position, which is no cause for an alert. */
const PAUSE_TO_CLOSE_MS = 10_000;

/** Notices when a pair is unmanaged or out of sync, and says so once. */
export class Watch {
  /** How many switch-offs are under way. They pause the bot first, and may take a while to close. */
  switchOffs = 0;
  private readonly pair: Pair;
  private doubtSinceMs: number | undefined;
  private bareSinceMs: number | undefined;
  private unmanagedSinceMs: number | undefined;
  private toldUnmanaged = false;
  private toldOutOfSync = false;
  private toldIsolated = false;
  /** The trade of which it was last told. */
  private toldShortStopIn: number | undefined;

  constructor(pair: Pair) {
    this.pair = pair;
  }

  get isOutOfSync(): boolean {
    return this.pair.account.link.isOutOfSync || this.lasts(this.doubtSinceMs);
  }

  /** Its position lacks an exit that it should have, wholly or in part. */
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
    return this.lasts(this.bareSinceMs)
      ? `${held} lacks an exit, or has one that is too small; the bot's log says why`
      : undefined;
  }

  /** In words, when the exchange's largest market order keeps a stop from covering the position. */
  shortStop(): string | undefined {
    const { ledger } = this.pair;
    const maximum = this.marketMaximum() ?? Number.POSITIVE_INFINITY;
    if (Math.abs(ledger.size) <= maximum) return undefined;
    if (!ledger.orders.some((order) => order.type === "stop" && order.reduceOnly)) return undefined;
    return `its stop covers only ${decimal(maximum)}, the exchange's largest market order, so the rest closes only while burrow runs`;
  }

  noteFailedCheck(error: unknown): void {
    if (!this.pair.account.link.isOutOfSync)
      this.pair.log.warn(`Could not read ${this.pair.symbol}: ${messageOf(error)}`);
  }

  review(): void {
    const { pair } = this;
    const { bot } = pair;
    this.bareSinceMs = this.lacksExit() ? (this.bareSinceMs ?? pair.now()) : undefined;
    this.doubtSinceMs = pair.isInDoubt() ? (this.doubtSinceMs ?? pair.now()) : undefined;
    bot?.diary.noteStatus();

    const unmanaged = bot && pair.position.size !== 0 && this.switchOffs === 0 ? this.unmanaged() : undefined;
    this.unmanagedSinceMs = unmanaged ? (this.unmanagedSinceMs ?? pair.now()) : undefined;
    const isLasting = pair.now() - (this.unmanagedSinceMs ?? pair.now()) >= PAUSE_TO_CLOSE_MS;
    if (isLasting && !this.toldUnmanaged && !pair.account.isStopping) pair.alert(`The position ${unmanaged}`);
    this.toldUnmanaged = isLasting;

    // When the whole account is out of sync, it says so once for all its pairs.
    const isOutOfSync = this.lasts(this.doubtSinceMs);
    if (isOutOfSync && !this.toldOutOfSync && !pair.account.link.isOutOfSync) {
      pair.alert("Out of sync: its orders or position cannot be confirmed on the exchange. No risk is added meanwhile");
    }
    this.toldOutOfSync = isOutOfSync;

    if (bot) this.tellHazards();
  }

  private lacksExit(): boolean {
    const { ledger, bot } = this.pair;
    if (ledger.size === 0) return false;
    const exits = ledger.orders.filter((order) => isSteady(order) && ledger.closesThisTrade(order));
    if (exits.length === 0) return bot?.wantsNoExit !== true;
    const isUncovered = (target: Target): boolean => {
      const { slot, quantity } = withinMaximum(target, this.marketMaximum());
      const needed = Math.min(quantity, Math.abs(ledger.size));
      return !exits.some((order) => order.slot === slot && remainingOf(order) >= needed);
    };
    return (
      bot?.isSteering === true && (bot.latest?.targets ?? []).some((target) => target.closes && isUncovered(target))
    );
  }

  /** What makes a position less safe than its test suggests. */
  private tellHazards(): void {
    const { pair } = this;
    const { ledger, seen } = pair;
    if (ledger.size !== 0 && seen.position?.cross === false && !this.toldIsolated) {
      this.toldIsolated = true;
      pair.alert(`The pair has isolated margin. ${ISOLATED_RISK}`);
    }
    const shortStop = this.shortStop();
    if (shortStop && this.toldShortStopIn !== ledger.trade) {
      this.toldShortStopIn = ledger.trade;
      pair.alert(`The position is ${describePosition(ledger.size, ledger.entryPrice)}, and ${shortStop}. Reduce it`);
    }
  }

  private marketMaximum(): number | undefined {
    const { account, symbol } = this.pair;
    return account.link.venue?.account.marketMaximum?.(symbol);
  }

  private lasts(sinceMs: number | undefined): boolean {
    return sinceMs !== undefined && this.pair.now() - sinceMs >= PATIENCE_MS;
  }
}
