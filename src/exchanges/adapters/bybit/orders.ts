import { z } from "zod";
import { ExchangeError, type Order, type Outcome } from "../../port.ts";
import type { Params } from "../../wire/dialect.ts";
import type { Priority } from "../../wire/rate-budget.ts";
import type { AccountAdapter, AccountContext, Action, WireOrder, WireRef } from "../adapter.ts";
import { accepted, asNeverSent, failed, id, named } from "../shared.ts";
import type { AttachedStops } from "./attached-stops.ts";
import { category, pages } from "./pages.ts";
import { type BybitOrder, batchReply, orderRow, result } from "./rows.ts";

const singleReply = result(z.object({ orderId: id }));

export interface BybitOrders extends Pick<AccountAdapter, "place" | "amend" | "cancel" | "openOrders" | "findOrder"> {
  clientIdOf(symbol: string, orderId: string): Promise<string | undefined>;
}

export function bybitOrders({ rest, site }: AccountContext, attached: AttachedStops): BybitOrders {
  function read(list: "realtime" | "history", params: Params, priority?: Priority): Promise<BybitOrder[]> {
    return pages(rest, `order/${list}`, { category, ...params, limit: 50 }, orderRow, priority);
  }

  async function lookUp(params: Params): Promise<BybitOrder | undefined> {
    return (await read("realtime", params))[0] ?? (await read("history", params))[0];
  }

  async function partsOf(stop: WireRef, list: "realtime" | "history", priority?: Priority): Promise<BybitOrder[]> {
    const rows = await read(list, { symbol: stop.symbol }, priority);
    return rows.filter((row) => attached.clientIdOf(row) === stop.clientId);
  }

  /** Single calls and batches have separate limits, so each lot goes the way that has fewer orders under way. */
  function sender(verb: string): (request: Params[], priority: Priority) => Promise<Outcome[]> {
    const endpoint = `private POST v5/order/${verb}`;
    async function singly(request: Params[], priority: Priority): Promise<Outcome[]> {
      const replies = request.map((params) => rest.call(endpoint, { category, ...params }, singleReply, priority));
      return Promise.all(replies.map((reply) => reply.then(({ result }) => accepted(result.orderId), failed)));
    }
    async function together(request: Params[], priority: Priority): Promise<Outcome[]> {
      const reply = await rest.call(`${endpoint}-batch`, { category, request }, batchReply, priority);
      return reply.retExtInfo.list.map(({ code, msg }, index) => {
        if (code !== "0") return failed(rest.errorFor({ code, message: msg }));
        return accepted(reply.result.list[index]?.orderId ?? "");
      });
    }
    const batches = { send: together, orders: 0 };
    const singles = { send: singly, orders: 0 };
    return (request, priority) => {
      const route = singles.orders < batches.orders + Number(request.length === 1) ? singles : batches;
      route.orders += request.length;
      return route.send(request, priority).finally(() => {
        route.orders -= request.length;
      });
    };
  }

  /** Amends or cancels. An attached stop is reached through the ids of its open parts. */
  function change<Item extends WireRef>(verb: "amend" | "cancel", toParams: (order: Item) => Params): Action<Item> {
    const send = sender(verb);

    async function changeAttached(stop: Item, priority: Priority): Promise<Outcome> {
      const parts = await partsOf(stop, "realtime", priority).catch(asNeverSent);
      if (parts.length === 0) throw new ExchangeError("not-found", "Bybit has no such stop");
      if (parts.length > 1 && verb === "amend") {
        throw new ExchangeError("not-amendable", "Bybit keeps this stop as several orders");
      }
      const replies = parts.map(({ order }) => send([toParams({ ...stop, clientId: "", id: order.id })], priority));
      const outcomes = (await Promise.all(replies)).flat();
      return outcomes.find((one) => one.status !== "accepted") ?? accepted(parts.at(-1)?.order.id ?? "");
    }

    return {
      batchSize,
      async send(orders, priority) {
        const plain = orders.filter((order) => !attached.has(order.clientId));
        const sent = plain.length > 0 ? send(plain.map(toParams), priority) : Promise.resolve([]);
        const outcomes = orders.map(async (order) => {
          if (!plain.includes(order)) return changeAttached(order, priority);
          return (await sent)[plain.indexOf(order)] ?? failed(new Error("Bybit's reply left this order out"));
        });
        return Promise.all(outcomes.map((outcome) => outcome.catch(failed)));
      },
    };
  }

  function stopLossParams({ clientId, stopLoss }: WireOrder): Params {
    if (!stopLoss) return {};
    attached.link(clientId, stopLoss.clientId);
    // `Partial` covers what this order fills. `Full` would move the one stop of the whole position.
    return { stopLoss: stopLoss.price, slTriggerBy: "LastPrice", tpslMode: "Partial" };
  }

  const create = sender("create");
  return {
    place: {
      batchSize,
      send(orders, priority) {
        const request = orders.map((order) => ({ ...createParams(order), ...stopLossParams(order) }));
        return create(request, priority);
      },
    },
    amend: {
      types: ["limit", "stop"],
      ...change<WireOrder>("amend", (order) => {
        const price = { [order.type === "stop" ? "triggerPrice" : "price"]: order.price };
        // An amendment is the whole order as it should be, and "0" takes its stop loss away.
        const stopLoss = attached.isEntry(order.clientId) ? "0" : undefined;
        return { ...refParams(order), qty: order.quantity, ...price, stopLoss, ...stopLossParams(order) };
      }),
    },
    cancel: change("cancel", refParams),
    async openOrders(symbol) {
      return attached.label(await read("realtime", symbol ? { symbol } : { settleCoin: site.settlement }));
    },
    async findOrder(ref): Promise<Order | undefined> {
      if (!attached.has(ref.clientId)) return attached.label([(await lookUp(refParams(ref))) ?? []].flat())[0];
      const open = await partsOf(ref, "realtime");
      return attached.label(open.length > 0 ? open : await partsOf(ref, "history"))[0];
    },
    async clientIdOf(symbol, orderId) {
      const row = await lookUp({ symbol, orderId });
      return row && attached.clientIdOf(row);
    },
  };
}

/** The limit counts orders, ten a second, and small batches fill it with less left over. */
const batchSize = (): number => 5;

function refParams(order: WireRef): Params {
  return { symbol: order.symbol, ...named(order, "orderLinkId", "orderId") };
}

function createParams({ clientId, symbol, side, type, quantity, price, reduceOnly, postOnly }: WireOrder): Params {
  const common = { symbol, orderLinkId: clientId, side: side === "buy" ? "Buy" : "Sell", qty: quantity, reduceOnly };
  const oneWay = { ...common, positionIdx: 0 };
  if (type === "limit") return { ...oneWay, orderType: "Limit", price, timeInForce: postOnly ? "PostOnly" : "GTC" };
  if (type === "market") return { ...oneWay, orderType: "Market" };
  const trigger = { triggerPrice: price, triggerDirection: side === "buy" ? 1 : 2, triggerBy: "LastPrice" };
  return { ...oneWay, orderType: "Market", ...trigger };
}
