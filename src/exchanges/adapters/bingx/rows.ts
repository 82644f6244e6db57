import { z } from "zod";
import type { FeeRates, MarginMode, Order, Position } from "../../port.ts";
import type { WireFill } from "../adapter.ts";
import { flag, id, number, numberOrZero, side, statedNumber, textOrEmpty } from "../shared.ts";

export interface BingxOrder {
  order: Order;
  createdMs: number;
  /** Links a stop that has fired with the order that it became. */
  linkedId: string;
}

export const orderRow = z
  .object({
    orderId: id,
    clientOrderId: textOrEmpty,
    symbol: id,
    side,
    type: id,
    status: id,
    origQty: numberOrZero,
    executedQty: numberOrZero,
    price: numberOrZero,
    stopPrice: numberOrZero,
    reduceOnly: flag,
    time: numberOrZero,
    triggerOrderId: textOrEmpty,
  })
  .transform((row): BingxOrder => {
    const type = row.type === "LIMIT" ? "limit" : /STOP|TRIGGER|TAKE|TRAILING/.test(row.type) ? "stop" : "market";
    const done = /^(FILLED|TRIGGERED)$/.test(row.status);
    return {
      createdMs: row.time,
      linkedId: row.triggerOrderId === "0" ? "" : row.triggerOrderId,
      order: {
        id: row.orderId,
        clientId: row.clientOrderId,
        symbol: row.symbol,
        side: row.side,
        type,
        status: /^(NEW|PENDING|PARTIALLY_?FILLED)$/.test(row.status) ? "open" : done ? "filled" : "cancelled",
        quantity: row.origQty,
        filled: row.executedQty,
        price: type === "market" ? undefined : type === "stop" ? row.stopPrice : row.price,
        reduceOnly: row.reduceOnly || row.type === "STOP_MARKET",
      },
    };
  });

export const orderList = z.object({ orders: z.array(orderRow).nullish() }).transform((reply) => reply.orders ?? []);

const fillRow = z
  .object({
    tradeId: id,
    orderId: id,
    symbol: id,
    side,
    qty: number,
    price: number,
    commission: numberOrZero,
    commissionAsset: textOrEmpty,
    role: textOrEmpty,
    filledTime: z.string().transform(Date.parse).pipe(z.number()),
  })
  .transform(
    (row): WireFill => ({
      id: `${row.orderId}-${row.tradeId}`,
      orderId: row.orderId,
      clientId: "",
      symbol: row.symbol,
      side: row.side,
      quantity: row.qty,
      price: row.price,
      fees: [{ amount: 0 - row.commission, coin: row.commissionAsset }],
      maker: row.role === "maker",
      timeMs: row.filledTime,
      kind: "trade",
    }),
  );

export const fillList = z
  .object({ fill_history_orders: z.array(fillRow).nullable() })
  .transform((reply) => reply.fill_history_orders ?? []);

export const positionRow = z
  .object({
    symbol: id,
    positionSide: id,
    positionAmt: statedNumber,
    avgPrice: number,
    unrealizedProfit: numberOrZero,
    leverage: numberOrZero,
    isolated: flag,
  })
  .transform(
    (row): Position => ({
      symbol: row.symbol,
      size: row.positionSide === "SHORT" ? -Math.abs(row.positionAmt) : row.positionAmt,
      entryPrice: row.avgPrice,
      unrealizedPnl: row.unrealizedProfit,
      leverage: row.leverage || undefined,
      cross: !row.isolated,
    }),
  );

export const balanceRow = z.object({ balance: statedNumber, equity: statedNumber, availableMargin: statedNumber });

export const commissionRow = z
  .object({ commission: z.object({ makerCommissionRate: statedNumber, takerCommissionRate: statedNumber }) })
  .transform(
    ({ commission }): FeeRates => ({ maker: commission.makerCommissionRate, taker: commission.takerCommissionRate }),
  );

/** In one-way mode both sides have the same. */
export const leverageRow = z.object({ longLeverage: statedNumber }).transform((row) => row.longLeverage);

export const marginTypeRow = z
  .object({ marginType: id })
  .transform(({ marginType }): MarginMode => (marginType.includes("ISOLATED") ? "isolated" : "cross"));

export const incomeRow = z.object({
  tranId: id,
  incomeType: id,
  symbol: textOrEmpty,
  asset: id,
  income: number,
  time: number,
});

export const tickerRow = z
  .object({ symbol: id, lastPrice: numberOrZero, bidPrice: numberOrZero, askPrice: numberOrZero })
  .transform((row) => ({ symbol: row.symbol, last: row.lastPrice, bid: row.bidPrice, ask: row.askPrice }));
