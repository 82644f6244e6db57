import { messageOf } from "../../platform/errors.ts";
import { groupBy } from "../../platform/lists.ts";
import type { Action, WireOrder, WireRef } from "../adapters/adapter.ts";
import { failed } from "../adapters/shared.ts";
import { ExchangeError, type OrderRef, type OrderRequest, type Outcome } from "../port.ts";
import { chunks, gather } from "../wire/gather.ts";
import { type Market, type Markets, plainDecimal, toContracts } from "../wire/markets.ts";
import type { Priority } from "../wire/rate-budget.ts";

interface Ticket<Item> {
  item: Item;
  priority: Priority;
}

type Sendable = OrderRef & { reduceOnly?: boolean };

export function toWireRef({ clientId, id, type }: OrderRef, market: Market): WireRef {
  return { clientId, id, type, symbol: market.id };
}

export function toWireOrder(order: OrderRequest, market: Market): WireOrder {
  const { side, quantity, price = Number.NaN, type, reduceOnly = false, postOnly = false } = order;
  const numbers = type === "market" ? [quantity] : [quantity, price];
  if (!numbers.every((value) => Number.isFinite(value) && value > 0)) {
    throw new ExchangeError("other", `An order needs a quantity and a price above 0, not ${numbers.join(" at ")}`);
  }
  return {
    ...toWireRef(order, market),
    side,
    quantity: toContracts(quantity, market),
    price: type === "market" ? undefined : plainDecimal(price),
    reduceOnly,
    postOnly: postOnly && type === "limit",
  };
}

/** Sends one kind of action for all callers: in batches, exits first, with an outcome for each order. */
export function orderDesk<Request extends Sendable, Item extends WireRef>(
  markets: Markets,
  action: Action<Item>,
  toWire: (order: Request, market: Market) => Item,
): (orders: readonly Request[]) => Promise<Outcome[]> {
  const submit = gather((tickets: Ticket<Item>[]) => sendInBatches(tickets, action));

  async function sendOne(order: Request): Promise<Outcome> {
    let item: Item;
    try {
      item = toWire(order, await markets.require(order.symbol));
    } catch (error) {
      const reason = error instanceof ExchangeError ? error.reason : "other";
      return { status: "refused", reason, message: messageOf(error) };
    }
    const outcome = await submit({ item, priority: order.urgent || order.reduceOnly ? "exit" : "entry" });
    const rulesChanged = outcome.status === "refused" && ["precision", "unknown-symbol"].includes(outcome.reason);
    if (rulesChanged) await markets.reload().catch(() => {});
    return outcome;
  }

  return (orders) => Promise.all(orders.map(sendOne));
}

function sendInBatches<Item extends WireRef>(tickets: Ticket<Item>[], action: Action<Item>): Promise<Outcome>[] {
  const outcomes = new Map<Ticket<Item>, Promise<Outcome>>();
  const exitsFirst = tickets.toSorted((a, b) => Number(b.priority === "exit") - Number(a.priority === "exit"));
  const groups = groupBy(exitsFirst, ({ item, priority }) => {
    return [priority, item.type === "stop", action.onePair && item.symbol].join();
  });
  for (const group of groups.values()) {
    for (const [first, ...others] of chunks(group, action.batchSize(group[0]?.item.type ?? "limit"))) {
      if (!first) continue;
      const reply = action.send([first.item, ...others.map(({ item }) => item)], first.priority);
      for (const [index, ticket] of [first, ...others].entries()) {
        const unanswered: Outcome = { status: "unknown", message: "The exchange's reply left this order out" };
        outcomes.set(
          ticket,
          reply.then((all) => all[index] ?? unanswered, failed),
        );
      }
    }
  }
  return tickets.flatMap((ticket) => outcomes.get(ticket) ?? []);
}
