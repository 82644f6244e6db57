import { z } from "zod";
import type { Outcome } from "../../port.ts";
import type { Params } from "../../wire/dialect.ts";
import type { Priority } from "../../wire/rate-budget.ts";
import type { Rest } from "../../wire/rest.ts";
import type { AccountAdapter, WireOrder } from "../adapter.ts";
import { accepted, failed, id, named, textOrEmpty } from "../shared.ts";

/** A batch costs as much as this many orders however few it holds, so only full ones are sent. */
const BATCH = 5;
const orderReply = z.object({ orderId: id, status: textOrEmpty });
const algoReply = z.object({ algoId: id });
const batchReply = z.array(z.union([orderReply, z.object({ code: id, msg: textOrEmpty })]));

export function binanceOrders(rest: Rest): Pick<AccountAdapter, "place" | "amend" | "cancel"> {
  async function send(method: string, orders: Params[], priority: Priority): Promise<Outcome[]> {
    if (orders.length === BATCH) {
      const rows = await rest.call(`fapiPrivate ${method} batchOrders`, { batchOrders: orders }, batchReply, priority);
      return rows.map((row) => {
        return "orderId" in row ? outcomeOf(row) : failed(rest.errorFor({ code: row.code, message: row.msg }));
      });
    }
    const replies = orders.map((params) => rest.call(`fapiPrivate ${method} order`, params, orderReply, priority));
    return Promise.all(replies.map((reply) => reply.then(outcomeOf, failed)));
  }

  return {
    place: {
      batchSize: (type) => (type === "stop" ? 1 : BATCH),
      async send(orders, priority) {
        if (orders[0].type !== "stop") return send("POST", orders.map(orderParams), priority);
        const reply = await rest.call("fapiPrivate POST algoOrder", stopParams(orders[0]), algoReply, priority);
        return [accepted(reply.algoId)];
      },
    },
    amend: {
      types: ["limit"],
      batchSize: () => BATCH,
      send: (orders, priority) => send("PUT", orders.map(amendParams), priority),
    },
    cancel: {
      batchSize: () => 1,
      async send([order], priority) {
        if (order.type === "stop") {
          const reply = await rest.call(
            "fapiPrivate DELETE algoOrder",
            named(order, "clientAlgoId", "algoId"),
            algoReply,
            priority,
          );
          return [accepted(reply.algoId)];
        }
        const params = { symbol: order.symbol, ...named(order, "origClientOrderId", "orderId") };
        return [accepted((await rest.call("fapiPrivate DELETE order", params, orderReply, priority)).orderId)];
      },
    },
  };
}

/** Amending a post-only order across the market cancels it, and the reply says so only by its status. */
function outcomeOf({ orderId, status }: z.output<typeof orderReply>): Outcome {
  if (status !== "CANCELED") return accepted(orderId);
  return { status: "refused", reason: "not-found", message: "Binance cancelled the order instead of amending it" };
}

function commonParams({ symbol, side, quantity, reduceOnly }: WireOrder): Params {
  return { symbol, side: side.toUpperCase(), quantity, reduceOnly: String(reduceOnly) };
}

function orderParams(order: WireOrder): Params {
  const params = { ...commonParams(order), newClientOrderId: order.clientId };
  if (order.type === "market") return { ...params, type: "MARKET" };
  return { ...params, type: "LIMIT", price: order.price, timeInForce: order.postOnly ? "GTX" : "GTC" };
}

function stopParams(order: WireOrder): Params {
  const trigger = { algoType: "CONDITIONAL", type: "STOP_MARKET", workingType: "CONTRACT_PRICE" };
  return { ...commonParams(order), ...trigger, clientAlgoId: order.clientId, triggerPrice: order.price };
}

function amendParams({ symbol, clientId, side, quantity, price }: WireOrder): Params {
  return { symbol, origClientOrderId: clientId, side: side.toUpperCase(), quantity, price };
}
