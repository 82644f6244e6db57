import { z } from "zod";
import type { Fill, Order, Position, Reason } from "../../port.ts";
import { data, flag, id, number, numberOrZero, side, textOrEmpty } from "../shared.ts";

export const list = <Row>(row: z.ZodType<Row>): z.ZodType<Row[]> => data(z.array(row));

const CANCEL_REASONS: Record<string, Reason> = { 31: "would-cross", 22: "reduce-only", 23: "reduce-only" };

export const orderRow = z
  .object({
    ordId: id,
    clOrdId: textOrEmpty,
    algoClOrdId: textOrEmpty,
    instId: id,
    side,
    ordType: id,
    state: id,
    sz: numberOrZero,
    accFillSz: numberOrZero,
    px: numberOrZero,
    reduceOnly: flag,
    cancelSource: textOrEmpty,
  })
  .transform(
    (row): Order => ({
      id: row.ordId,
      // The order that a stop becomes gets a client id of the exchange's making.
      clientId: row.algoClOrdId || row.clOrdId,
      symbol: row.instId,
      side: row.side,
      type: row.ordType === "market" ? "market" : "limit",
      status: /^(live|partially_filled)$/.test(row.state) ? "open" : row.state === "filled" ? "filled" : "cancelled",
      quantity: row.sz,
      filled: row.accFillSz,
      price: row.px || undefined,
      reduceOnly: row.reduceOnly,
      cancelReason: CANCEL_REASONS[row.cancelSource],
    }),
  );

/** A stop. Once it has fired, `firedId` names the order that it became, and only that one tells what filled. */
export const algoRow = z
  .object({
    algoId: id,
    algoClOrdId: textOrEmpty,
    instId: id,
    side,
    state: id,
    sz: numberOrZero,
    slTriggerPx: numberOrZero,
    tpTriggerPx: numberOrZero,
    triggerPx: numberOrZero,
    reduceOnly: flag,
    ordId: textOrEmpty,
    ordIdList: z.array(id).default([]),
  })
  .transform((row): { stop: Order; firedId: string } => ({
    firedId: row.ordIdList[0] ?? (row.ordId === "0" ? "" : row.ordId),
    stop: {
      id: row.algoId,
      clientId: row.algoClOrdId,
      symbol: row.instId,
      side: row.side,
      type: "stop",
      status: /^(canceled|order_failed)$/.test(row.state) ? "cancelled" : "open",
      quantity: row.sz,
      filled: 0,
      price: row.slTriggerPx || row.triggerPx || row.tpTriggerPx,
      reduceOnly: row.reduceOnly,
    },
  }));

const fillFields = {
  tradeId: id,
  ordId: textOrEmpty,
  clOrdId: textOrEmpty,
  instId: id,
  side,
  fillSz: number,
  fillPx: number,
  execType: textOrEmpty,
  fillTime: number,
};

export const fillRow = z.object({ ...fillFields, billId: id, subType: numberOrZero, fee: numberOrZero });
export const fillEvent = z.object({ ...fillFields, fillFee: numberOrZero });

export function kindOfBill(subType: number): Fill["kind"] {
  if (subType >= 100 && subType <= 107) return "liquidation";
  return subType >= 125 && subType <= 128 ? "adl" : "trade";
}

/** OKX signs a fee that was paid as negative. */
export function toFill(row: Omit<z.output<typeof fillEvent>, "fillFee">, fee: number, clientId: string): Fill {
  return {
    id: `${row.ordId}-${row.tradeId}`,
    orderId: row.ordId,
    clientId,
    symbol: row.instId,
    side: row.side,
    quantity: row.fillSz,
    price: row.fillPx,
    fee: 0 - fee,
    maker: row.execType === "M",
    timeMs: row.fillTime,
    kind: "trade",
  };
}

export const positionRow = z
  .object({
    instId: id,
    pos: numberOrZero,
    posSide: id,
    avgPx: numberOrZero,
    upl: numberOrZero,
    lever: numberOrZero,
    mgnMode: id,
  })
  .transform(
    (row): Position => ({
      symbol: row.instId,
      size: row.posSide === "short" ? -row.pos : row.pos,
      entryPrice: row.avgPx,
      unrealizedPnl: row.upl,
      leverage: row.lever || undefined,
      cross: row.mgnMode === "cross",
    }),
  );

export const balanceRow = z.object({
  details: z.array(
    z.object({ ccy: id, cashBal: numberOrZero, eq: numberOrZero, availEq: numberOrZero, availBal: numberOrZero }),
  ),
});

export const billRow = z.object({ billId: id, instId: textOrEmpty, balChg: number, ts: number });
export const configRow = z.object({ acctLv: id, posMode: id, perm: textOrEmpty, ip: textOrEmpty });
export const outcomeRow = z.object({ ordId: textOrEmpty, algoId: textOrEmpty, sCode: id, sMsg: textOrEmpty });
