import { MANUAL_KEY, newClientId } from "../../exchanges/client-id.ts";
import type { OrderRequest, Outcome, Reason, TradingAccount } from "../../exchanges/port.ts";
import { messageOf } from "../../platform/errors.ts";
import { describeOrder } from "../wording.ts";
import { Backoff } from "./backoff.ts";
import { type Change, differenceOf } from "./difference.ts";
import { type OwnOrder, type Target, tidy, withinMaximum } from "./own-order.ts";
import type { Pair } from "./pair.ts";

const NO_ANSWER: Outcome = { status: "unknown", message: "The exchange gave no outcome" };

/** The port promises not to throw; if it does, nobody knows what was sent. */
async function outcomesOf(call: Promise<Outcome[]>, count: number): Promise<Outcome[]> {
  const outcomes = await call.catch((error: unknown): Outcome[] =>
    Array.from({ length: count }, () => ({ status: "unknown", message: messageOf(error) })),
  );
  return Array.from({ length: count }, (_, index) => outcomes[index] ?? NO_ANSWER);
}

/** Sends a pair's orders and keeps its ledger in step. It is only used inside the pair's queue. */
export class OrderSender {
  readonly backoff = new Backoff();
  private readonly pair: Pair;

  constructor(pair: Pair) {
    this.pair = pair;
  }

  /**
   * Makes the exchange match the targets, and answers whether it now does. Cancels and exits go first. An order takes a
   * slot only once its forerunner has ended with every fill counted, and only while the decision still holds.
   */
  async match(exchange: TradingAccount, targets: readonly Target[]): Promise<boolean> {
    const { pair } = this;
    const { ledger } = pair;
    const { revision } = ledger;
    const isCautious = pair.isCautious();
    const fitted = targets.map((target) => withinMaximum(target, exchange.marketMaximum?.(pair.symbol)));
    const { cancels, changes, isPartial } = differenceOf(ledger, fitted, {
      canAmend: (type) => exchange.canAmend(type),
      maySend: (target) =>
        !pair.mayHideOrder(target.slot) &&
        !this.backoff.blocking(target, pair.now()) &&
        (target.reduceOnly || !isCautious),
    });
    const hasRoom = ({ order, target }: Change): boolean =>
      order !== undefined || !ledger.orders.some((each) => each.slot === target.slot);
    const first = changes.filter((change) => change.target.reduceOnly && hasRoom(change));
    const later = changes.filter((change) => !first.includes(change));

    let cancelled = true;
    let sent = true;
    if (cancels.length + first.length > 0) {
      [cancelled, sent] = await Promise.all([this.cancel(exchange, cancels), this.change(exchange, first)]);
    }
    // An exit that has just been cancelled to be replaced must not wait for the leverage.
    const onlyEntries = later.every((change) => !change.target.reduceOnly);
    if (onlyEntries && later.some((change) => !change.order)) await pair.bot?.setLeverage(exchange);
    if (ledger.revision !== revision) return false;
    const mayAdd = cancelled && !pair.isCautious();
    const ready = later.filter((change) => hasRoom(change) && (change.target.reduceOnly || mayAdd));
    const sentLater = ready.length === 0 || (await this.change(exchange, ready));
    return !isPartial && cancelled && sent && sentLater && ready.length === later.length;
  }

  /** Answers whether every order has ended with all its fills counted. */
  async cancel(exchange: TradingAccount, orders: readonly OwnOrder[]): Promise<boolean> {
    if (orders.length === 0) return true;
    const { ledger, symbol } = this.pair;
    for (const order of orders) order.state = "cancelling";
    const refs = orders.map(({ clientId, type }) => ({ clientId, symbol, type, urgent: true }));
    const outcomes = await outcomesOf(exchange.cancel(refs), refs.length);
    await Promise.all(
      orders.map(async (order, index) => {
        const outcome = outcomes[index] ?? NO_ANSWER;
        if (outcome.status === "accepted") this.pair.log.info(`Cancelled ${describeOrder(order)}`);
        else if (outcome.status === "unknown" || outcome.reason !== "not-found") {
          this.pair.log.warn(`Could not cancel ${describeOrder(order)}: ${outcome.message}`);
          return;
        }
        if (order.state !== "cancelling") return;
        // A failed look-up leaves the order in doubt, which the next check of the pair settles.
        const found = await exchange
          .findOrder({ clientId: order.clientId, symbol, type: order.type })
          .catch(() => undefined);
        if (found) ledger.observe(order, found);
      }),
    );
    this.pair.save();
    return orders.every((order) => !ledger.orders.includes(order));
  }

  /** Journals the orders and sends them. An exit goes out even when the journal cannot be written. */
  async place(exchange: TradingAccount, targets: readonly Target[]): Promise<{ order: OwnOrder; outcome: Outcome }[]> {
    const { pair } = this;
    const { ledger } = pair;
    const { revision } = ledger;
    const tracked = targets.map((target) => ({
      target,
      order: ledger.track(target, newClientId(target.slot, pair.account.parts.random)),
    }));
    pair.save();
    const journalled = await pair.account.commit();
    const mayAdd = journalled && ledger.revision === revision;
    const going = tracked.filter(({ target }) => target.reduceOnly || mayAdd);
    if (!journalled && going.length > 0) pair.account.parts.unjournalled.note();
    const requests = going.map(({ order, target }) => this.requestOf(order.clientId, target, target.quantity));
    const outcomes = requests.length === 0 ? [] : await outcomesOf(exchange.place(requests), requests.length);

    const results = tracked.map((item) => {
      const { order, target } = item;
      const why = journalled ? "the position changed before it was sent" : "the order journal cannot be written";
      const outcome = outcomes[going.indexOf(item)] ?? { status: "refused", reason: "unavailable", message: why };
      if (outcome.status === "accepted") {
        order.id = outcome.id;
        if (order.state === "unconfirmed") order.state = "open";
        pair.log.info(`Placed ${describeOrder(target)} as ${order.clientId}`);
      } else if (outcome.status === "unknown" || outcome.reason === "duplicate") {
        pair.log.warn(`No answer for ${describeOrder(target)}, so it is looked up by its id: ${outcome.message}`);
      } else {
        ledger.forget(order);
        if (going.includes(item)) this.noteRefusal(target, outcome.reason, outcome.message);
      }
      return { order, outcome };
    });
    pair.save();
    return results;
  }

  noteRefusal(order: Omit<Target, "closes">, reason: Reason, message: string): void {
    const { pair } = this;
    if (reason === "reduce-only") pair.needsCheck = true;
    const text = `${describeOrder(order)} did not rest: ${message}`;
    // A caller hears of its own order's refusal in the reply.
    const isWorthAnAlert = order.slot !== MANUAL_KEY && this.backoff.note(order, reason, message, pair.now());
    if (isWorthAnAlert) pair.alert(`${text}. It is tried again at growing intervals`);
    else pair.log.info(text);
    pair.bot?.noteRefusal(order.side, reason);
  }

  private async change(exchange: TradingAccount, changes: readonly Change[]): Promise<boolean> {
    const targets = changes.filter((change) => !change.order).map((change) => change.target);
    const amends = changes.filter((change): change is Required<Change> => change.order !== undefined);
    const [placed, amended] = await Promise.all([
      targets.length > 0 ? this.place(exchange, targets) : [],
      amends.length > 0 ? this.amend(exchange, amends) : true,
    ]);
    return amended && placed.every(({ outcome }) => outcome.status === "accepted");
  }

  /** An amend needs no journal entry first: its id is already there, and its terms are read back after a restart. */
  private async amend(exchange: TradingAccount, changes: readonly Required<Change>[]): Promise<boolean> {
    const { pair } = this;
    const { trade } = pair.ledger;
    const sent = changes.map(({ order, target }) => {
      const quantity = tidy(order.counted + target.quantity);
      const { ceiling } = order;
      order.ceiling = Math.max(ceiling, quantity);
      // Whatever the outcome, a reversal that may have grown must not outlive its position.
      if (target.closes) order.closesTrade = trade;
      const request = { ...this.requestOf(order.clientId, target, quantity), price: target.price ?? 0 };
      return { order, target, request, ceiling };
    });
    const outcomes = await outcomesOf(exchange.amend(sent.map(({ request }) => request)), sent.length);
    for (const [index, { order, target, request, ceiling }] of sent.entries()) {
      const outcome = outcomes[index] ?? NO_ANSWER;
      if (outcome.status === "accepted") {
        const closesTrade = target.closes ? trade : undefined;
        pair.ledger.noteAmended(order, { price: request.price, quantity: request.quantity, closesTrade });
        pair.log.info(`Moved ${describeOrder(target)}`);
        continue;
      }
      // Some exchanges cancel an order whose amend they refuse.
      pair.needsCheck = true;
      if (outcome.status === "unknown") {
        pair.log.warn(`No answer for the move of ${describeOrder(target)}: ${outcome.message}`);
        continue;
      }
      order.ceiling = ceiling;
      if (outcome.reason === "not-amendable") await this.cancel(exchange, [order]);
      if (outcome.reason !== "not-found") this.noteRefusal(target, outcome.reason, outcome.message);
    }
    return outcomes.every((outcome) => outcome.status === "accepted");
  }

  private requestOf(clientId: string, target: Target, quantity: number): OrderRequest {
    const { side, type, price, reduceOnly, postOnly, closes, hints } = target;
    return {
      clientId,
      symbol: this.pair.symbol,
      side,
      type,
      quantity,
      price,
      reduceOnly,
      postOnly,
      urgent: closes,
      hints,
    };
  }
}
