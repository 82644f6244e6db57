import { AppError } from "../platform/errors.ts";
import type { BalanceView, BarView, BotName, BotStateView, BotView, Holding, LimitsView, Selection } from "./views.ts";

const starting = (): AppError => new AppError(503, "The bots are still starting. Try again in a moment");

/**
 * The running accounts and bots. It follows the settings store by itself: after a save, a rename or a delete,
 * `holderOf` and `bots` are already up to date, and `settled` waits for the orders to follow.
 */
export class Fleet {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}

  /** From memory. A strategy that cannot start is listed too, as `stopped`. */
  bots(_selection: Selection = {}): BotView[] {
    return [];
  }
  /** Levels, slots and orders. 404 for an unknown bot. */
  botState(_name: BotName): BotStateView {
    throw starting();
  }
  /** The newest closed bars, oldest first. */
  async bars(_name: BotName, _limit: number): Promise<BarView[]> {
    throw starting();
  }
  /** One row for every account, from memory. */
  balances(): BalanceView[] {
    return [];
  }
  /** From memory: each bot's pair, and each other pair with a position or an order. */
  holdings(_selection: Selection = {}): Holding[] {
    return [];
  }
  /** The strategy that holds a pair of an account. */
  holderOf(_account: string, _symbol: string): string | undefined {
    return undefined;
  }
  /** Why a saved strategy cannot play (a guarded key, a taken pair, no such account), one line each. */
  obstacles(_strategy: string): string[] {
    return [];
  }
  limits(_account: string): LimitsView {
    throw starting();
  }
  /** The pairs that an account can trade. */
  async symbols(_account: string): Promise<string[]> {
    throw starting();
  }
  /** Reads the account from its exchange now, so that `holdings` and `balances` are its truth. Throws when it cannot. */
  async refresh(_account: string): Promise<void> {
    throw starting();
  }
  /** Resolves once the bots' cycles that are running or due have ended. */
  async settled(_selection: Selection = {}): Promise<void> {}
  /** Saves `is_runing: false` and waits for the bots' cycles. `by` is the caller's name. Returns the warnings. */
  async pause(_name: BotName, _options: { by: string; cancelEntries?: boolean }): Promise<string[]> {
    throw starting();
  }
  async play(_name: BotName, _options: { by: string }): Promise<void> {
    throw starting();
  }
  /** Cancels burrow's orders on the selected pairs and confirms it on the exchange, or throws. Returns how many pairs. */
  async cancelOrders(_selection: Selection & { account: string }, _options: { by: string }): Promise<number> {
    throw starting();
  }
  /** Closes at market and confirms it on the exchange, or throws. Returns how many positions. */
  async closePositions(_selection: Selection & { account: string }, _options: { by: string }): Promise<number> {
    throw starting();
  }
}
