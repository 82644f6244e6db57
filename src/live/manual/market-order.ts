import { type Instrument, toQuantity, toSteps } from "../../core/instrument.ts";
import type { Side } from "../../exchanges/port.ts";
import { AppError, type ErrorStatus } from "../../platform/errors.ts";
import { breachOf, exposureOf } from "../account/limits.ts";
import { minus, type OwnOrder, signOf, type Target } from "../pair/own-order.ts";
import type { Pair } from "../pair/pair.ts";
import { decimal, describePosition } from "../wording.ts";
import { type Asker, isPending, marketTarget, noteAction, repeat } from "./steps.ts";

export interface MarketRequest {
  side: Side;
  /** In coins, or as a share of the position that is open when its turn comes. */
  size: number | { percent: number };
  reduceOnly: boolean;
}

export interface MarketResult {
  orderId: string;
  filled: number;
}

function wholeSteps(quantity: number, instrument: Instrument, symbol: string): number {
  const rounded = toQuantity(toSteps(quantity, instrument), instrument);
  if (rounded > 0) return rounded;
  throw new AppError(
    400,
    `A size of ${decimal(quantity)} is below one step of ${symbol}, which is ${decimal(instrument.qty_step)}`,
  );
}

/** The order for a request that only reduces; undefined for one that adds risk. */
function reduction(pair: Pair, { side, size, reduceOnly }: MarketRequest): Target | undefined {
  const { position, symbol } = pair;
  const reducible = Math.max(0, -position.size * signOf(side));
  if (reduceOnly && reducible === 0) {
    const held = describePosition(position.size, position.entryPrice);
    throw new AppError(409, `A reduce-only ${side} has nothing to reduce: ${symbol} is ${held}. See list_positions`);
  }
  const asked = typeof size === "number" ? size : (reducible * size.percent) / 100;
  const quantity = wholeSteps(reduceOnly ? Math.min(asked, reducible) : asked, pair.ledger.instrument, symbol);
  // It goes as reduce-only whatever was asked, so that a fill in between cannot turn it into an entry.
  return quantity <= reducible ? marketTarget(side, quantity, true) : undefined;
}

function addition(pair: Pair, side: Side, size: number, price: number): Target {
  const { account, ledger, symbol } = pair;
  const { min_qty, min_notional } = ledger.instrument;
  const quantity = wholeSteps(size, ledger.instrument, symbol);
  const exposure = exposureOf(ledger.size, [...pair.restingEntries(), { side, quantity }]);
  const breach = breachOf(account.settings.limits, {
    symbol,
    order: (quantity - Math.max(0, -ledger.size * signOf(side))) * price,
    position: exposure * price,
    total: account.notional(pair) + exposure * price,
    margin: account.funds.balance?.margin ?? 0,
  });
  const restriction = account.restriction(false);
  const refuse = (status: ErrorStatus, why: string): AppError =>
    new AppError(status, `The order was not sent: ${why}. Orders that reduce a position still work`);
  if (breach) throw refuse(403, breach);
  if (restriction) throw refuse(account.guards.isDayLost ? 403 : 409, restriction);
  if (quantity < min_qty || quantity * price < min_notional) {
    throw new AppError(
      400,
      `${symbol} takes at least ${decimal(min_qty)} and ${decimal(min_notional)} USDT an order. Give a larger size`,
    );
  }
  return marketTarget(side, quantity, false);
}

/** Throws as `marketOrder` would by what is known now. Answers the coins that it would trade, close and open. */
export async function checkMarketOrder(
  pair: Pair,
  request: MarketRequest,
): Promise<{ size: number; reduces: number; opens: number }> {
  const { prices } = await pair.account.link.ready();
  if (!pair.isChecked) await pair.settled();
  const reducing = reduction(pair, request);
  if (reducing) return { size: reducing.quantity, reduces: reducing.quantity, opens: 0 };
  const { last } = await prices.quote(pair.symbol);
  const { quantity } = addition(pair, request.side, Number(request.size), Math.max(last, pair.price() ?? 0));
  const reduces = Math.max(0, -pair.position.size * signOf(request.side));
  return { size: quantity, reduces, opens: minus(quantity, reduces) };
}

/** Sends one market order, never twice, and answers once the exchange has filled it. */
export async function marketOrder(pair: Pair, request: MarketRequest, asker: Asker): Promise<MarketResult> {
  const { account, symbol } = pair;
  // The limits need the balance and the other pairs as they are now. A reduction needs neither, so it goes on regardless.
  const accountFailure = request.reduceOnly
    ? undefined
    : await account.link.pass().then(
        () => undefined,
        (error: unknown) => error,
      );
  let sent: OwnOrder | undefined;
  const unfinished = `The exchange has not confirmed the order on ${symbol}. Do not send it again before list_fills and list_positions show what became of it`;
  return repeat(pair, unfinished, async (venue, readFailure) => {
    if (!sent) {
      let target = reduction(pair, request);
      if (!target) {
        if (accountFailure) throw accountFailure;
        const { last } = await venue.prices.quote(symbol);
        if (readFailure || pair.isInDoubt()) {
          const why = readFailure ?? "an earlier order is not confirmed yet";
          throw new AppError(
            409,
            `The order was not sent, since ${symbol} is not in sync: ${why}. Try again in a minute`,
          );
        }
        target = addition(pair, request.side, Number(request.size), Math.max(last, pair.price() ?? 0));
      }
      noteAction(pair, asker, `${target.side} ${decimal(target.quantity)} at market`);
      const [result] = await pair.sender.place(venue.account, [target]);
      if (result?.outcome.status === "refused" && result.outcome.reason !== "duplicate") {
        throw new AppError(
          result.outcome.reason === "margin" ? 409 : 500,
          `The order on ${symbol} was refused: ${result.outcome.message}`,
        );
      }
      sent = result?.order;
    }
    if (!sent || isPending(pair, sent)) return undefined;
    if (sent.counted > 0) return { orderId: sent.id ?? sent.clientId, filled: sent.counted };
    throw new AppError(
      500,
      `The order on ${symbol} did not fill, and is no longer on the exchange. It is safe to send it again`,
    );
  });
}
