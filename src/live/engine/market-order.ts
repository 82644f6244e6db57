import type { WantedOrder } from "../../core/decision.ts";
import { toQuantity, toSteps } from "../../core/instrument.ts";
import { signOf } from "../../core/quantities.ts";
import { MANUAL_KEY } from "../../exchanges/client-id.ts";
import type { Side } from "../../exchanges/port.ts";
import type { ErrorStatus } from "../../platform/errors.ts";
import type { Text } from "../../platform/messages.ts";
import { factsOf, instrumentOf, positionOf, priceOf, restingEntries, totalNotional } from "./holding.ts";
import { breachOf, exposureOf } from "./limits.ts";
import { say } from "./messages.ts";
import { accountRule, causeMessage, isInDoubt } from "./permissions.ts";
import type { Account, ActionRequest, Pair } from "./state.ts";
import { describePosition } from "./wording.ts";

export interface Refused {
  status: ErrorStatus;
  message: Text;
}

export function manualOrder(side: Side, quantity: number, reduceOnly: boolean): WantedOrder {
  return { key: MANUAL_KEY, type: "market", side, quantity, reduceOnly, postOnly: false, closes: reduceOnly };
}

/** Why no order may add risk just now, though one may in a moment. */
export function doubtOf(account: Account, pair: Pair): string | undefined {
  if (isInDoubt(account, pair)) return "an earlier order is not confirmed yet";
  const { status } = account.funds;
  return status === "suspect" || status === "diverged" ? "the balance is not confirmed yet" : undefined;
}

function refusalToAdd(
  account: Account,
  pair: Pair,
  order: WantedOrder,
  price: number,
  doubt?: string,
): Refused | undefined {
  const { symbol } = pair;
  const { side, quantity } = order;
  const { size } = factsOf(pair);
  if (doubt) return { status: 409, message: say.order_not_in_sync({ symbol, doubt }) };
  const exposure = exposureOf(size, [...restingEntries(pair), { side, quantity }]);
  const breach = breachOf(account.settings, {
    symbol,
    order: (quantity - Math.max(0, -size * signOf(side))) * price,
    position: exposure * price,
    total: totalNotional(account, symbol) + exposure * price,
    margin: account.funds.balance?.margin ?? 0,
  });
  const rule = accountRule(account);
  const reason = breach ?? (rule && causeMessage(rule));
  if (reason) {
    const message = say.order_not_sent({ reason });
    return { status: breach || rule?.code === "daily_loss" ? 403 : 409, message };
  }
  const { min_qty, min_notional } = instrumentOf(pair);
  if (quantity >= min_qty && quantity * price >= min_notional) return undefined;
  const coin = account.settings.settlement_coin;
  return { status: 400, message: say.order_too_small({ symbol, size: min_qty, amount: min_notional, coin }) };
}

/** The order that a caller's request comes to now, or why there is none. A preview and the act both ask this. */
export function marketOrderFor(
  account: Account,
  pair: Pair,
  { request, price }: Pick<ActionRequest & { kind: "market-order" }, "request" | "price">,
  doubt?: string,
): WantedOrder | Refused {
  const { side, size, reduceOnly } = request;
  const { symbol } = pair;
  const instrument = instrumentOf(pair);
  const position = positionOf(pair);
  const reducible = Math.max(0, -position.size * signOf(side));
  if (reduceOnly && reducible === 0) {
    const message = say.nothing_to_reduce({ symbol, side, position: describePosition(position) });
    return { status: 409, message };
  }
  const given = typeof size === "number" ? size : (reducible * size.percent) / 100;
  const asked = reduceOnly ? Math.min(given, reducible) : given;
  const quantity = toQuantity(toSteps(asked, instrument), instrument);
  if (quantity <= 0) {
    const message = say.order_below_step({ symbol, size: asked, step: instrument.qty_step });
    return { status: 400, message };
  }
  // It goes as reduce-only whatever was asked, so that a fill in between cannot turn it into an entry.
  const order = manualOrder(side, quantity, quantity <= reducible);
  if (order.reduceOnly) return order;
  if (typeof price !== "number") return price;
  return refusalToAdd(account, pair, order, Math.max(price, priceOf(pair) ?? 0), doubt) ?? order;
}
