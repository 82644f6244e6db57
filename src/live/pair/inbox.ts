import type { AccountEvent, Fill, Order } from "../../exchanges/port.ts";
import { recordFill } from "./fills.ts";
import { type OwnOrder, signOf } from "./own-order.ts";
import type { Pair } from "./pair.ts";

/** Takes what the exchange reports of a pair's orders and fills into its ledger. Reports can repeat or come late. */
export class Inbox {
  private readonly pair: Pair;

  constructor(pair: Pair) {
    this.pair = pair;
  }

  hear(event: AccountEvent): void {
    const { pair } = this;
    const { ledger } = pair;
    if (event.type === "order") {
      const order = ledger.find(event.order.clientId);
      const { revision } = ledger;
      if (order) this.takeOrder(order, event.order);
      else if (!ledger.hasEnded(event.order.clientId)) this.noteForeign(event.order);
      if (order && (ledger.revision !== revision || order.reported > order.counted)) pair.wake();
    } else if (event.type === "fill" && this.followsOn(event.fill)) {
      const sizeBefore = ledger.size;
      this.takeFill(event.fill);
      // A reversal opens more than the ledger shows if what it was to close had been closed unseen.
      if (sizeBefore * ledger.size < 0 && !pair.account.link.venue?.isPaper) pair.requestCheck();
      else pair.wake();
    } else {
      pair.requestCheck();
    }
  }

  takeOrder(order: OwnOrder, report: Order): void {
    const { pair } = this;
    const isNews = report.status === "cancelled" && (order.state === "open" || order.state === "unconfirmed");
    pair.ledger.observe(order, report);
    if (!isNews || pair.ledger.isLeftOver(order)) return;
    pair.save();
    pair.sender.noteRefusal(order, report.cancelReason ?? "not-amendable", "it was cancelled on the exchange");
  }

  isUncounted(fill: Fill): boolean {
    const { account, ledger, symbol } = this.pair;
    const isOlderThanBurrow = fill.timeMs <= ledger.firstSeenMs && !ledger.find(fill.clientId);
    return !isOlderThanBurrow && !account.parts.journal.hasFill(account.id, symbol, fill.id);
  }

  /** Counts a fill once, however often it comes. */
  takeFill(fill: Fill): void {
    const { pair } = this;
    const { account, ledger } = pair;
    if (!this.isUncounted(fill)) return;
    const { trade } = ledger;
    const isLate = fill.timeMs < ledger.lastFillMs;
    recordFill(pair, fill, ledger.applyFill(fill));
    // Counted out of order across a reversal, fills give the right size but not the entries that made it.
    if (isLate && ledger.trade !== trade && ledger.size !== 0) ledger.isInherited = true;
    pair.sender.backoff.retryExits();
    pair.save();
    account.funds.outdate();
    account.guards.countPositions();
  }

  /**
   * Whether a streamed fill can be counted as it comes. Order matters where a position ends, since that frees its filled
   * entries; so when an earlier fill could have been missed, the exchange's list is read instead.
   */
  private followsOn(fill: Fill): boolean {
    const { pair } = this;
    const { ledger, account } = pair;
    if (!pair.isChecked || pair.needsCheck) return false;
    if (account.link.venue?.isPaper) return true;
    const order = ledger.find(fill.clientId);
    if (!order) return account.parts.journal.hasFill(account.id, pair.symbol, fill.id);
    if (fill.timeMs < ledger.lastFillMs) return false;
    const reducible = Math.max(0, -ledger.size * signOf(fill.side));
    if (order.reduceOnly && fill.quantity > reducible) return false;
    // An entry that meets the other side's position has most likely come ahead of the fill that closed it.
    if (reducible > 0 && !order.reduceOnly && !ledger.closesThisTrade(order)) return false;
    const endsPosition = reducible > 0 && fill.quantity >= reducible;
    return !endsPosition || !ledger.orders.some((other) => other.side !== fill.side);
  }

  private noteForeign(order: Order): void {
    const { seen } = this.pair;
    const others = seen.foreign.filter((each) => each.id !== order.id);
    seen.foreign = order.status === "open" ? [...others, order] : others;
  }
}
