import type { OrderType, Outcome } from "../../port.ts";
import type { Params } from "../../wire/dialect.ts";
import type { Priority } from "../../wire/rate-budget.ts";
import type { Rest } from "../../wire/rest.ts";
import type { AccountAdapter, WireOrder, WireRef } from "../adapter.ts";
import type { OrderModes } from "../order-modes.ts";
import { accepted, failed, named } from "../shared.ts";
import { list, outcomeRow } from "./rows.ts";

const outcomeRows = list(outcomeRow);
const batchSize = (type: OrderType): number => (type === "stop" ? 1 : 20);

export function okxOrders(rest: Rest, modes: OrderModes): Pick<AccountAdapter, "place" | "amend" | "cancel"> {
  async function post(path: string, body: Params | Params[], priority: Priority): Promise<Outcome[]> {
    const rows = await rest.call(`private POST trade/${path}`, body, outcomeRows, priority);
    return rows.map(({ sCode, sMsg, ordId, algoId }) =>
      sCode === "0" ? accepted(algoId || ordId) : failed(rest.errorFor({ code: sCode, message: sMsg })),
    );
  }

  return {
    place: {
      batchSize,
      async send(orders, priority) {
        await modes.prepareFor(orders);
        const [first] = orders;
        if (first.type === "stop")
          return post("order-algo", { ...stopParams(first), tdMode: modes.of(first.symbol) }, priority);
        const batch = orders.map((order) => ({ ...orderParams(order), tdMode: modes.of(order.symbol) }));
        return post("batch-orders", batch, priority);
      },
    },
    amend: {
      types: ["limit", "stop"],
      batchSize,
      send(orders, priority) {
        const [{ type, symbol, clientId, quantity, price }] = orders;
        if (type !== "stop") return post("amend-batch-orders", orders.map(amendParams), priority);
        const trigger = { newSlTriggerPx: price, newSlOrdPx: "-1", newSlTriggerPxType: "last" };
        return post("amend-algos", { instId: symbol, algoClOrdId: clientId, newSz: quantity, ...trigger }, priority);
      },
    },
    cancel: {
      batchSize: () => 10,
      send: (orders, priority) =>
        post(orders[0].type === "stop" ? "cancel-algos" : "cancel-batch-orders", orders.map(cancelParams), priority),
    },
  };
}

/** Without `clOrdId`, ccxt would add a broker tag. */
function commonParams({ symbol, clientId, side, quantity, reduceOnly }: WireOrder): Params {
  return { instId: symbol, clOrdId: clientId, side, sz: quantity, reduceOnly };
}

function orderParams(order: WireOrder): Params {
  return { ...commonParams(order), ordType: order.postOnly ? "post_only" : order.type, px: order.price };
}

/** `conditional` rather than `trigger`: only it honours reduce-only, and refuses a price that has been passed. */
function stopParams(order: WireOrder): Params {
  const trigger = { slTriggerPx: order.price, slOrdPx: "-1", slTriggerPxType: "last" };
  return { ...commonParams(order), ordType: "conditional", algoClOrdId: order.clientId, ...trigger };
}

function amendParams({ symbol, clientId, quantity, price }: WireOrder): Params {
  return { instId: symbol, clOrdId: clientId, newSz: quantity, newPx: price };
}

function cancelParams(order: WireRef): Params {
  const name = order.type === "stop" ? named(order, "algoClOrdId", "algoId") : named(order, "clOrdId", "ordId");
  return { instId: order.symbol, ...name };
}
