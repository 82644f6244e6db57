import { AppError } from "../../platform/errors.ts";
import { isSteady, type OwnOrder } from "../pair/own-order.ts";
import type { Pair } from "../pair/pair.ts";
import { counted } from "../wording.ts";
import { type Asker, isPending, noteAction, repeat } from "./steps.ts";

const unconfirmed = (pair: Pair): string =>
  `The exchange has not confirmed the cancel on ${pair.symbol}. See list_orders, and cancel again if the order is still there`;

export function isNamed(id: string): (order: { id?: string; clientId: string }) => boolean {
  return (order) => order.id === id || order.clientId === id;
}

/** Cancels burrow's orders on a pair, and answers how many there were once the exchange shows them gone. */
export function cancelOwnOrders(pair: Pair, asker: Asker): Promise<number> {
  let orders: OwnOrder[] | undefined;
  return repeat(pair, unconfirmed(pair), async (venue, readFailure) => {
    if (!orders && pair.ledger.orders.length > 0)
      noteAction(pair, asker, `cancel ${counted(pair.ledger.orders.length, "order")}`);
    // A playing bot places new ones meanwhile; on any other pair, whatever turns up goes too.
    orders = pair.bot?.isPlaying && orders ? orders : [...new Set([...(orders ?? []), ...pair.ledger.orders])];
    await pair.sender.cancel(
      venue.account,
      orders.filter((order) => isPending(pair, order) && isSteady(order)),
    );
    pair.bot?.decideAgain();
    return readFailure || orders.some((order) => isPending(pair, order)) ? undefined : orders.length;
  });
}

/** Cancels the one order that a caller names by either of its ids, whoever placed it. */
export function cancelOrder(pair: Pair, id: string, asker: Asker): Promise<true> {
  const { symbol } = pair;
  let own: OwnOrder | undefined;
  let isAsked = false;
  return repeat(pair, unconfirmed(pair), async (venue, readFailure) => {
    own ??= pair.ledger.orders.find(isNamed(id));
    const foreign = own ? undefined : pair.seen.foreign.find(isNamed(id));
    if (!isAsked && !own && !foreign)
      throw new AppError(404, `Order not found on ${symbol}. It may have filled; see list_orders`);
    if (!isAsked) noteAction(pair, asker, `cancel the order ${id}`);
    isAsked = true;
    if (foreign) {
      const [outcome] = await venue.account.cancel([
        { id: foreign.id, clientId: foreign.clientId, symbol, type: foreign.type },
      ]);
      if (outcome?.status === "refused") throw new AppError(500, `The order was not cancelled: ${outcome.message}`);
      return undefined;
    }
    if (own && isPending(pair, own) && isSteady(own)) await pair.sender.cancel(venue.account, [own]);
    pair.bot?.decideAgain();
    if (own && !isPending(pair, own) && own.counted >= own.quantity) {
      throw new AppError(409, "The order filled before it could be cancelled. See list_positions");
    }
    return isPending(pair, own) || (!own && readFailure) ? undefined : true;
  });
}
