import { z } from "zod";
import type { Outcome } from "../../port.ts";
import type { Params } from "../../wire/dialect.ts";
import type { Priority } from "../../wire/rate-budget.ts";
import type { AccountAdapter, AccountContext, WireOrder, WireRef } from "../adapter.ts";
import type { OrderModes } from "../order-modes.ts";
import { accepted, data, failed, named, refuseIfPassed, textOrEmpty } from "../shared.ts";
import { productAndCoinOf, productOf } from "./product.ts";
import { batchResult, tickerRow } from "./rows.ts";

const singleReply = data(z.object({ orderId: textOrEmpty }));
const batchReply = data(batchResult);
const tickers = data(z.tuple([tickerRow]));

export const MARGIN_MODES = { cross: "crossed", isolated: "isolated" };

export function bitgetOrders(
  { rest, site }: AccountContext,
  modes: OrderModes,
): Pick<AccountAdapter, "place" | "amend" | "cancel"> {
  async function single(path: string, symbol: string, params: Params, priority: Priority): Promise<Outcome[]> {
    const body = { ...productAndCoinOf(site), symbol, ...params };
    return [accepted((await rest.call(`private.mix POST v2/mix/order/${path}`, body, singleReply, priority)).orderId)];
  }

  /** An order that is in neither list was not there to act on, or its fate is unknown. */
  async function batch(
    path: string,
    orders: [WireRef, ...WireRef[]],
    params: Params,
    priority: Priority,
  ): Promise<(Outcome | undefined)[]> {
    const body = { ...productAndCoinOf(site), symbol: orders[0].symbol, ...params };
    const reply = await rest.call(`private.mix POST v2/mix/order/${path}`, body, batchReply, priority);
    return orders.map(({ clientId, id }) => {
      const isIt = (row: { clientOid: string; orderId: string }): boolean =>
        clientId ? row.clientOid === clientId : row.orderId === id;
      const [success, failure] = [reply.successList.find(isIt), reply.failureList.find(isIt)];
      if (success) return accepted(success.orderId);
      return failure && failed(rest.errorFor({ code: failure.errorCode, message: failure.errorMsg }));
    });
  }

  function checkTrigger(stop: WireOrder, priority: Priority): Promise<void> {
    const params = { ...productOf(site), symbol: stop.symbol };
    const read = () => rest.call("public.mix GET v2/mix/market/ticker", params, tickers, priority);
    return refuseIfPassed(stop, async () => (await read())[0].last);
  }

  return {
    place: {
      batchSize: (type) => (type === "stop" ? 1 : 20),
      onePair: true,
      async send(orders, priority) {
        const [order] = orders;
        await modes.prepareFor(orders);
        const marginMode = MARGIN_MODES[modes.of(order.symbol)];
        if (order.type === "stop") {
          await checkTrigger(order, priority);
          return single("place-plan-order", order.symbol, { marginMode, ...stopParams(order) }, priority);
        }
        if (orders.length === 1)
          return single("place-order", order.symbol, { marginMode, ...orderParams(order) }, priority);
        const outcomes = await batch(
          "batch-place-order",
          orders,
          { marginMode, orderList: orders.map(orderParams) },
          priority,
        );
        return outcomes.map((one) => one ?? { status: "unknown", message: "Bitget's reply left this order out" });
      },
    },
    // Its amendment of a limit order is a replacement under a new client id.
    amend: {
      types: ["stop"],
      batchSize: () => 1,
      async send([stop], priority) {
        await checkTrigger(stop, priority);
        const change = { newSize: stop.quantity, newTriggerPrice: stop.price, newTriggerType: "fill_price" };
        return single("modify-plan-order", stop.symbol, { clientOid: stop.clientId, ...change }, priority);
      },
    },
    cancel: {
      batchSize: () => 1,
      async send([order], priority) {
        const name = named(order, "clientOid", "orderId");
        if (order.type !== "stop") return single("cancel-order", order.symbol, name, priority);
        const [outcome] = await batch(
          "cancel-plan-order",
          [order],
          { planType: "normal_plan", orderIdList: [name] },
          priority,
        );
        if (outcome?.status === "accepted") return [outcome];
        return [{ status: "refused", reason: "not-found", message: outcome?.message ?? "Bitget has no such stop" }];
      },
    },
  };
}

function commonParams({ clientId, side, quantity, reduceOnly }: WireOrder): Params {
  return { clientOid: clientId, side, size: quantity, reduceOnly: reduceOnly ? "YES" : "NO" };
}

function orderParams(order: WireOrder): Params {
  const force = order.type === "market" ? undefined : order.postOnly ? "post_only" : "gtc";
  return { ...commonParams(order), orderType: order.type, price: order.price, force };
}

function stopParams(order: WireOrder): Params {
  const trigger = { planType: "normal_plan", triggerPrice: order.price, triggerType: "fill_price" };
  return { ...commonParams(order), orderType: "market", ...trigger };
}
