import { type Instrument, toPrice, toQuantity, toSteps, toTicks } from "../../core/instrument.ts";
import { walletCoinOf } from "../../core/settlement.ts";
import { messageOf } from "../../platform/errors.ts";
import { ExchangeError, type OrderRequest, type Outcome, type Reason } from "../port.ts";
import type { PairState } from "./state.ts";

export const refused = (reason: Reason, message: string): Outcome => ({ status: "refused", reason, message });

export function toRefusal(error: unknown): Outcome {
  return refused(error instanceof ExchangeError ? error.reason : "unavailable", messageOf(error));
}

function isOnGrid({ quantity, price }: OrderRequest, instrument: Instrument): boolean {
  const wholeSteps = toQuantity(toSteps(quantity, instrument), instrument) === quantity;
  return wholeSteps && (price === undefined || toPrice(toTicks(price, instrument), instrument) === price);
}

/** A bot has applied the minimums and the crossing rules as the tester does, so only other orders are held to them. */
export function refusalOf(request: OrderRequest, { instrument, size }: PairState, last: number): Outcome | undefined {
  const { quantity, price = last, reduceOnly } = request;
  const sign = request.side === "buy" ? 1 : -1;
  if (!isOnGrid(request, instrument)) return refused("precision", "The price or the quantity is off the pair's grid");
  if (reduceOnly && size * sign >= 0) return refused("reduce-only", "There is no position for it to reduce");
  if (request.hints) return undefined;
  if (quantity <= 0 || (!reduceOnly && (quantity < instrument.min_qty || quantity * price < instrument.min_notional))) {
    return refused(
      "too-small",
      `The minimum is a quantity of ${instrument.min_qty} and ${instrument.min_notional} ${walletCoinOf(request.symbol)}`,
    );
  }
  if (request.postOnly && sign * (price - last) > 0) return refused("would-cross", "It would take liquidity");
  if (request.type === "stop" && sign * (price - last) <= 0) {
    return refused("trigger-passed", "The price is already beyond the trigger");
  }
  return undefined;
}
