import { messageOf } from "../../platform/errors.ts";
import { groupBy } from "../../platform/lists.ts";
import type { Action, WireOrder, WireRef } from "../adapters/adapter.ts";
import { failed } from "../adapters/shared.ts";
import { ExchangeError, type OrderRef, type OrderRequest, type Outcome } from "../port.ts";
import { chunks, gather } from "../wire/gather.ts";
import { type Listing, type Listings, plainDecimal, toContracts } from "../wire/listings.ts";
import type { Priority } from "../wire/rate-budget.ts";

interface Queued<Item> {
  item: Item;
  priority: Priority;
}

type Sendable = OrderRef & { reduceOnly?: boolean };

export function toWireRef({ clientId, id, type }: OrderRef, listing: Listing): WireRef {
  return { clientId, id, type, symbol: listing.id };
}

export function toWireOrder(order: OrderRequest, listing: Listing): WireOrder {
  const { side, quantity, price = Number.NaN, type, reduceOnly = false, postOnly = false } = order;
  const numbers = type === "market" ? [quantity] : [quantity, price];
  if (!numbers.every((value) => Number.isFinite(value) && value > 0)) {
    throw new ExchangeError("other", `An order needs a quantity and a price above 0, not ${numbers.join(" at ")}`);
  }
  const { stopLoss } = order;
  if (stopLoss && !(Number.isFinite(stopLoss.price) && stopLoss.price > 0)) {
    throw new ExchangeError("other", `A stop loss needs a price above 0, not ${stopLoss.price}`);
  }
  return {
    ...toWireRef(order, listing),
    side,
    quantity: toContracts(quantity, listing),
    price: type === "market" ? undefined : plainDecimal(price),
    reduceOnly,
    postOnly: postOnly && type === "limit",
    stopLoss: stopLoss && !reduceOnly ? { ...stopLoss, price: plainDecimal(stopLoss.price) } : undefined,
  };
}

/** Sends one kind of action for all callers: in batches, exits first, with an outcome for each order. */
export function batchSender<Request extends Sendable, Item extends WireRef>(
  listings: Listings,
  action: Action<Item>,
  toWire: (order: Request, listing: Listing) => Item,
): (orders: readonly Request[]) => Promise<Outcome[]> {
  const submit = gather((queue: Queued<Item>[]) => sendInBatches(queue, action));

  async function sendOne(order: Request): Promise<Outcome> {
    let item: Item;
    try {
      item = toWire(order, await listings.require(order.symbol));
    } catch (error) {
      const reason = error instanceof ExchangeError ? error.reason : "other";
      return { status: "refused", reason, message: messageOf(error) };
    }
    const outcome = await submit({ item, priority: order.urgent || order.reduceOnly ? "exit" : "entry" });
    const rulesChanged = outcome.status === "refused" && ["precision", "unknown-symbol"].includes(outcome.reason);
    if (rulesChanged) await listings.reload().catch(() => {});
    return outcome;
  }

  return (orders) => Promise.all(orders.map(sendOne));
}

function sendInBatches<Item extends WireRef>(queue: Queued<Item>[], action: Action<Item>): Promise<Outcome>[] {
  const outcomes = new Map<Queued<Item>, Promise<Outcome>>();
  const exitsFirst = queue.toSorted((a, b) => Number(b.priority === "exit") - Number(a.priority === "exit"));
  const groups = groupBy(exitsFirst, ({ item, priority }) => {
    return [priority, item.type === "stop", action.onePair && item.symbol].join();
  });
  for (const group of groups.values()) {
    for (const [first, ...others] of chunks(group, action.batchSize(group[0]?.item.type ?? "limit"))) {
      if (!first) continue;
      const reply = action.send([first.item, ...others.map(({ item }) => item)], first.priority);
      for (const [index, queued] of [first, ...others].entries()) {
        const unanswered: Outcome = { status: "unknown", message: "The exchange's reply left this order out" };
        outcomes.set(
          queued,
          reply.then((all) => all[index] ?? unanswered, failed),
        );
      }
    }
  }
  return queue.flatMap((queued) => outcomes.get(queued) ?? []);
}
