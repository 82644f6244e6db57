import { keyOfClientId } from "../../exchanges/client-id.ts";
import { LOST_REQUEST_MS, type Order, type Position, type TradingAccount } from "../../exchanges/port.ts";
import type { Cancel } from "../../platform/clock.ts";
import type { Venue } from "../venues.ts";
import { describeOrder, describePosition } from "../wording.ts";
import { isSteady, nearlyEqual, type OwnOrder } from "./own-order.ts";
import type { Pair } from "./pair.ts";
import { Reads } from "./reads.ts";

/** Positions and fills come from different places, and either can lag. A difference that lasts this long is real. */
const MISMATCH_AFTER_MS = 15_000;
/** Fills can be listed late, so each reading goes back over the end of the last. */
export const FILLS_OVERLAP_MS = 300_000;
/** Exchanges round the average entry price. */
const ENTRY_TOLERANCE = 1e-6;

/** Brings a pair's ledger into line with the exchange. Start-up, a dropped stream and a lost reply all end here. */
export class Reconciler {
  /** The exchange's position, while fills do not add up to it. */
  mismatch: { position: Position | undefined; sinceMs: number } | undefined;
  private readonly pair: Pair;
  /** The orders that the exchange cannot account for. A timer measures their wait, since the time of day can jump. */
  private readonly puzzles = new Map<OwnOrder, { isOverdue: boolean; cancel: Cancel }>();
  private readonly reads = new Reads(() => this.pair.now());

  constructor(pair: Pair) {
    this.pair = pair;
  }

  /** Whether a reading of the whole account shows the pair as the ledger has it. */
  agrees(position: Position | undefined, open: readonly Order[]): boolean {
    const { ledger } = this.pair;
    if (!ledger.holds(position) || !this.hasEntryPriceOf(position)) return false;
    if (this.pair.adoptsOrders() && open.some((order) => ledger.isStray(order))) return false;
    return ledger.orders.every((order) => {
      const found = open.find((each) => each.clientId === order.clientId);
      return found !== undefined && hasTermsOf(order, found) && found.filled <= order.counted;
    });
  }

  /**
   * Orders are read before fills, so that every fill which an order reports can be among them. Throws when a read fails,
   * and answers the failure when it went on without one: the fills and the position stand in for each other, and so do
   * the list of orders and their look-ups.
   */
  async run({ account, prices }: Venue, adoptsOrders: boolean): Promise<unknown> {
    const { pair, reads } = this;
    const { ledger, symbol } = pair;
    const startedMs = prices.now();
    const localMs = pair.now();
    const overdue = ledger.orders.filter((order) => this.puzzles.get(order)?.isOverdue);
    const isFirstSight = ledger.firstSeenMs === 0;
    if (isFirstSight) {
      const instrument = await prices.instrument(symbol);
      if (instrument) ledger.moveTo(ledger.book, instrument);
    }

    reads.failure = undefined;
    const open = await this.readOrders(account);
    const [fills, positions] = await Promise.all([
      isFirstSight ? [] : reads.attempt("fills", account.fills(ledger.fillsReadMs - FILLS_OVERLAP_MS, [symbol]), true),
      reads.attempt("positions", account.positions(), pair.isChecked),
    ]);
    if (!fills && !positions) throw reads.failure;
    const { size } = ledger;
    for (const fill of fills ?? []) pair.inbox.takeFill(fill);
    const position = positions?.find((each) => each.symbol === symbol);
    if (isFirstSight) {
      ledger.firstSeenMs = startedMs;
      ledger.adoptPosition(position, startedMs);
      if (position) pair.log.info(`Found a position: ${describePosition(position.size, position.entryPrice)}`);
    }
    if (positions) this.comparePosition(position, startedMs, localMs);
    else if (ledger.size !== size) this.mismatch = undefined;
    for (const order of this.puzzles.keys()) {
      const isSettled = order.state === "open" && order.reported <= order.counted;
      if (isSettled || !ledger.orders.includes(order)) this.endPuzzle(order);
    }
    if (!this.mismatch) {
      if (fills && positions) ledger.fillsReadMs = startedMs;
      for (const order of overdue) {
        // Only the position can vouch for fills that never came.
        if (this.puzzles.has(order) && (positions || order.reported <= order.counted)) this.giveUpOn(order);
      }
      if (adoptsOrders) this.adoptStrays(open ?? pair.strays());
    }
    if (open && positions) pair.noteReading(position, open);
    else pair.noteOrders(open ?? pair.seen.foreign);
    return reads.failure;
  }

  close(): void {
    for (const order of this.puzzles.keys()) this.endPuzzle(order);
  }

  /** Answers the open orders, or undefined when it went on without their list. */
  private async readOrders(exchange: TradingAccount): Promise<Order[] | undefined> {
    const { reads, pair } = this;
    const { ledger, symbol } = pair;
    const open = await reads.attempt("orders", exchange.openOrders(symbol), pair.isChecked);
    // Look-ups are costly, and an entry that fills shows among the fills anyway.
    const asked = ledger.orders.filter((order) => open || !isSteady(order) || order.closesTrade !== undefined);
    await Promise.all(
      asked.map(async (order) => {
        const { clientId, type } = order;
        const found =
          open?.find((each) => each.clientId === clientId) ??
          (await reads.attempt(type, exchange.findOrder({ clientId, symbol, type }), open !== undefined));
        if (ledger.orders.includes(order)) this.takeReport(order, found);
      }),
    );
    return open;
  }

  private adoptStrays(open: readonly Order[]): void {
    for (const order of open) {
      const slot = keyOfClientId(order.clientId);
      if (!slot || !this.pair.ledger.isStray(order)) continue;
      this.pair.ledger.adoptOrder(order, slot);
      this.pair.log.warn(`Took up ${describeOrder({ ...order, slot })}, which was missing from the journal`);
    }
  }

  private puzzle(order: OwnOrder): void {
    const { account } = this.pair;
    if (this.puzzles.has(order) || account.isClosed) return;
    const cancel = account.parts.clock.after(LOST_REQUEST_MS, () =>
      this.puzzles.set(order, { isOverdue: true, cancel }),
    );
    this.puzzles.set(order, { isOverdue: false, cancel });
  }

  private endPuzzle(order: OwnOrder): void {
    this.puzzles.get(order)?.cancel();
    this.puzzles.delete(order);
  }

  private hasEntryPriceOf(position: Position | undefined): boolean {
    return !position || Math.abs(position.entryPrice / this.pair.ledger.entryPrice - 1) <= ENTRY_TOLERANCE;
  }

  private takeReport(order: OwnOrder, found: Order | undefined): void {
    const { pair } = this;
    const { ledger } = pair;
    if (!found) {
      if (order.state === "open") order.state = "unconfirmed";
      this.puzzle(order);
      return;
    }
    if (found.status === "open" && order.state !== "filled" && order.state !== "cancelled") {
      if (order.state === "cancelling" || !hasTermsOf(order, found)) ledger.revision++;
      order.state = "open";
      order.price = order.type === "market" ? undefined : found.price;
      order.quantity = found.quantity;
      order.ceiling = Math.max(order.ceiling, found.quantity);
    }
    pair.inbox.takeOrder(order, found);
    if (order.reported > order.counted) this.puzzle(order);
    else this.endPuzzle(order);
  }

  /** Ends the doubt over an order that has long been missing, or whose fills never came though the position agrees. */
  private giveUpOn(order: OwnOrder): void {
    const { ledger, log } = this.pair;
    this.endPuzzle(order);
    ledger.assumeFills(order);
    ledger.revision++;
    if (order.state === "open") return;
    ledger.forget(order);
    // It may have filled for less than the size that burrow knew.
    ledger.dropRemainder(order);
    log.warn(`The exchange has no open order ${order.clientId}, ${describeOrder(order)}, so its slot is free again`);
  }

  private comparePosition(position: Position | undefined, exchangeMs: number, localMs: number): void {
    const { pair, mismatch } = this;
    const { ledger } = pair;
    if (ledger.holds(position)) {
      this.mismatch = undefined;
      if (position && !this.hasEntryPriceOf(position)) ledger.correctEntryPrice(position.entryPrice, exchangeMs);
    } else if (!mismatch || !nearlyEqual(mismatch.position?.size ?? 0, position?.size ?? 0)) {
      this.mismatch = { position, sinceMs: localMs };
    } else if (localMs - mismatch.sinceMs >= MISMATCH_AFTER_MS) {
      const expected = describePosition(ledger.size, ledger.entryPrice);
      this.mismatch = undefined;
      ledger.adoptPosition(position, exchangeMs);
      pair.record({ kind: "adopted" });
      pair.alert(
        `The exchange shows ${describePosition(ledger.size, ledger.entryPrice)} where the fills give ${expected}. burrow follows the exchange`,
      );
    }
  }
}

function hasTermsOf(order: OwnOrder, found: Order): boolean {
  const samePrice = order.type === "market" || nearlyEqual(order.price ?? 0, found.price ?? 0);
  return samePrice && nearlyEqual(order.quantity, found.quantity);
}
