import { type Fill, LOST_REQUEST_MS, type Order, type Position, type TradingAccount } from "../../exchanges/port.ts";
import type { Cancel } from "../../platform/clock.ts";
import type { Venue } from "../venues.ts";
import { describeOrder, describePosition } from "../wording.ts";
import { slotOfClientId } from "./client-id.ts";
import { minus, nearlyEqual, type OwnOrder, tidy } from "./own-order.ts";
import type { Pair } from "./pair.ts";

/** Positions and fills come from different places, and either can lag. A difference that lasts this long is real. */
const MISMATCH_AFTER_MS = 15_000;
/** Fills can be listed late, so each reading goes back over the end of the last. */
const FILLS_OVERLAP_MS = 300_000;
/** When fills cannot be listed for this long, the position alone is followed, so that it still gets its exits. */
const WITHOUT_FILLS_AFTER_MS = 45_000;
/** Exchanges round the average entry price. */
const ENTRY_TOLERANCE = 1e-6;

/** Brings a pair's ledger into line with the exchange. Start-up, a dropped stream and a lost reply all end here. */
export class Reconciler {
  /** The exchange's position, while fills do not add up to it. */
  mismatch: { position: Position | undefined; sinceMs: number } | undefined;
  private readonly pair: Pair;
  /** The orders that the exchange cannot account for. A timer measures their wait, since the time of day can jump. */
  private readonly puzzles = new Map<OwnOrder, { isOverdue: boolean; cancel: Cancel }>();

  private fillsFailedMs: number | undefined;

  constructor(pair: Pair) {
    this.pair = pair;
  }

  /** Whether a reading of the whole account shows the pair as the ledger has it. */
  agrees(position: Position | undefined, open: readonly Order[]): boolean {
    const { ledger } = this.pair;
    if (!ledger.holds(position) || !this.hasEntryPriceOf(position)) return false;
    if (this.pair.adoptsOrders() && open.some((order) => this.isStray(order))) return false;
    return ledger.orders.every((order) => {
      const found = open.find((each) => each.clientId === order.clientId);
      return found !== undefined && hasTermsOf(order, found) && found.filled <= order.counted;
    });
  }

  /**
   * Orders are read before fills, so that every fill which an order reports can be among them. Throws when a read fails,
   * and answers the failure when it went on without the fills.
   */
  async run({ account, prices }: Venue, adoptsOrders: boolean): Promise<unknown> {
    const { pair } = this;
    const { ledger, symbol } = pair;
    const startedMs = prices.now();
    const localMs = pair.now();
    const overdue = ledger.orders.filter((order) => this.puzzles.get(order)?.isOverdue);
    const isFirstSight = ledger.firstSeenMs === 0;
    if (isFirstSight) {
      const instrument = await prices.instrument(symbol);
      if (instrument) ledger.moveTo(ledger.book, instrument);
    }

    const open = await account.openOrders(symbol);
    await Promise.all(
      ledger.orders.map(async (order) => {
        const listed = open.find((each) => each.clientId === order.clientId);
        const found = listed ?? (await account.findOrder({ clientId: order.clientId, symbol, type: order.type }));
        if (ledger.orders.includes(order)) this.takeReport(order, found);
      }),
    );

    const [{ fills, failure }, positions] = await Promise.all([this.readFills(account), account.positions()]);
    for (const fill of fills) pair.inbox.takeFill(fill);
    const position = positions.find((each) => each.symbol === symbol);
    if (isFirstSight) {
      ledger.firstSeenMs = startedMs;
      ledger.adoptPosition(position, startedMs);
      if (position) pair.log.info(`Found a position: ${describePosition(position.size, position.entryPrice)}`);
    }
    this.comparePosition(position, startedMs, localMs);
    for (const order of this.puzzles.keys()) {
      const isSettled = order.state === "open" && order.reported <= order.counted;
      if (isSettled || !ledger.orders.includes(order)) this.endPuzzle(order);
    }
    if (!this.mismatch) {
      if (!failure) ledger.fillsReadMs = startedMs;
      for (const order of overdue) if (this.puzzles.has(order)) this.giveUpOn(order);
    }

    for (const order of open) {
      const slot = slotOfClientId(order.clientId);
      if (!slot || !adoptsOrders || !this.isStray(order) || this.mismatch) continue;
      ledger.adoptOrder(order, slot);
      pair.log.warn(`Took up ${describeOrder({ ...order, slot })}, which was missing from the journal`);
    }
    pair.noteReading(position, open);
    return failure;
  }

  close(): void {
    for (const order of this.puzzles.keys()) this.endPuzzle(order);
  }

  private async readFills(exchange: TradingAccount): Promise<{ fills: Fill[]; failure?: unknown }> {
    const { pair } = this;
    if (pair.ledger.firstSeenMs === 0) return { fills: [] };
    try {
      const fills = await exchange.fills(pair.ledger.fillsReadMs - FILLS_OVERLAP_MS, [pair.symbol]);
      this.fillsFailedMs = undefined;
      return { fills };
    } catch (failure) {
      this.fillsFailedMs ??= pair.now();
      if (pair.now() - this.fillsFailedMs < WITHOUT_FILLS_AFTER_MS) throw failure;
      return { fills: [], failure };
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

  private isStray({ clientId }: Order): boolean {
    const { ledger } = this.pair;
    return slotOfClientId(clientId) !== undefined && !ledger.find(clientId) && !ledger.hasEnded(clientId);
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
    order.assumed = tidy((order.assumed ?? 0) + Math.max(0, minus(order.reported, order.counted)));
    order.counted = Math.max(order.counted, order.reported);
    ledger.revision++;
    if (order.state === "open") return;
    ledger.forget(order);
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
