import { ExchangeError, type Fill, type Order, type OrderRef, type Outcome } from "../../exchanges/port.ts";
import { messageOf } from "../../platform/errors.ts";
import type { EventOf, Input, ListedFill, Prices, Reply, Request } from "../engine/events.ts";
import type { OpenConnection } from "./connections.ts";

// Makes the engine's requests, and turns what comes back into its events. Nothing here decides or throws.

export interface CallParts {
  connect(): Promise<OpenConnection>;
  prices(): Prices;
  /** The engine knows the recent fills, and the journal all the others. */
  isNewFill(fill: Fill): boolean;
  /** False once a stream has told how the order ended, which saves a look-up. */
  isTracked(order: OrderRef): boolean;
}

type RequestOf<Type extends Request["type"]> = Extract<Request, { type: Type }>;

function replyOf<Value>(
  { connect }: CallParts,
  read: (connection: OpenConnection) => Promise<Value>,
): Promise<Reply<Value>> {
  return connect()
    .then(read)
    .then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: messageOf(error) }),
    );
}

/** The port promises not to throw; if it does, nobody knows what was sent. */
async function outcomesOf(
  parts: CallParts,
  count: number,
  send: (connection: OpenConnection) => Promise<Outcome[]>,
): Promise<Outcome[]> {
  let isSent = false;
  const { value, failure: message = "" } = await replyOf(parts, (connection) => {
    isSent = true;
    return send(connection);
  });
  const outcome: Outcome = isSent
    ? { status: "unknown", message }
    : { status: "refused", reason: "unavailable", message };
  return value ?? Array.from({ length: count }, () => outcome);
}

function lookUp(parts: CallParts, { clientId, symbol, type }: OrderRef): Promise<Reply<Order | undefined>> {
  return replyOf(parts, ({ account }) => account.findOrder({ clientId, symbol, type }));
}

function newFills({ isNewFill }: CallParts, listed: readonly Fill[]): ListedFill[] {
  const fresh: ListedFill[] = [];
  let known: Fill | undefined;
  for (const fill of listed.toReversed()) {
    if (isNewFill(fill)) fresh.push(fill.timeMs === known?.timeMs ? { ...fill, precedes: known.id } : fill);
    else known = fill;
  }
  return fresh.reverse();
}

/** Orders are read before fills, so that every fill which an order reports can be among them. */
async function readPair(parts: CallParts, request: RequestOf<"read-pair">): Promise<EventOf<"pair-read">> {
  const { symbol, fillsSinceMs } = request;
  const orders = await replyOf(parts, ({ account }) => account.openOrders(symbol));
  const missing = request.orders.filter((ref) =>
    orders.value ? !orders.value.some(({ clientId }) => clientId === ref.clientId) : ref.urgent,
  );
  const lookups = new Map(
    await Promise.all(missing.map(async (ref) => [ref.clientId, await lookUp(parts, ref)] as const)),
  );
  const [listed, position] = await Promise.all([
    replyOf(parts, async ({ account }) => (fillsSinceMs === undefined ? [] : account.fills(fillsSinceMs, [symbol]))),
    replyOf(parts, async ({ account }) => (await account.positions()).find((each) => each.symbol === symbol)),
  ]);
  const fills = listed.value ? { value: newFills(parts, listed.value) } : listed;
  return { type: "pair-read", symbol, orders, lookups, fills, position };
}

async function readRules(
  parts: CallParts,
  { symbol, withFees, withQuote }: RequestOf<"read-rules">,
): Promise<EventOf<"rules-read">> {
  const isUnlisted = (error: unknown): boolean => error instanceof ExchangeError && error.reason === "unknown-symbol";
  const rules = await replyOf(parts, async ({ prices, account }) => {
    const instrument = await prices.instrument(symbol).catch((error: unknown) => {
      if (!isUnlisted(error)) throw error;
    });
    if (!instrument) return { instrument: undefined };
    if (withQuote && (await prices.quote(symbol).then(() => false, isUnlisted))) return { instrument: undefined };
    const fees = withFees ? await account.feeRates(symbol).catch(() => undefined) : undefined;
    const maxima = { marketMaximum: account.marketMaximum?.(symbol), limitMaximum: account.limitMaximum?.(symbol) };
    return { instrument: { ...instrument }, fees, ...maxima };
  });
  return { type: "rules-read", symbol, rules };
}

async function setMargining(
  parts: CallParts,
  { symbol, asked }: RequestOf<"set-margining">,
): Promise<EventOf<"margining-set">> {
  const found = (await replyOf(parts, async ({ account }) => account.margining(symbol))).value ?? {};
  const mode = await replyOf(parts, async ({ account }) => {
    if (found.mode !== asked.mode) await account.setMarginMode(symbol, asked.mode);
  });
  // Some exchanges keep a leverage for each mode.
  const leverage = await replyOf(parts, async ({ account }) => {
    if (found.leverage !== asked.leverage || found.mode !== asked.mode)
      await account.setLeverage(symbol, asked.leverage);
  });
  return { type: "margining-set", symbol, asked, found, modeFailure: mode.failure, leverageFailure: leverage.failure };
}

/** Only a look-up tells how much of an order had filled when it was cancelled. */
async function cancel(parts: CallParts, { symbol, orders }: RequestOf<"cancel">): Promise<EventOf<"cancelled">> {
  const outcomes = await outcomesOf(parts, orders.length, ({ account }) => account.cancel(orders));
  const gone = orders.filter((ref, index) => {
    const outcome = outcomes[index];
    const isGone = outcome?.status === "accepted" || (outcome?.status === "refused" && outcome.reason === "not-found");
    return isGone && parts.isTracked(ref);
  });
  const reports = await Promise.all(gone.map((ref) => lookUp(parts, ref)));
  return { type: "cancelled", symbol, orders, outcomes, reports: reports.flatMap(({ value }) => value ?? []) };
}

export async function call(parts: CallParts, request: Request): Promise<Input> {
  switch (request.type) {
    case "read-account": {
      const [balance, positions, orders] = await Promise.all([
        replyOf(parts, ({ account }) => account.balance()),
        replyOf(parts, ({ account }) => account.positions()),
        replyOf(parts, ({ account }) => account.openOrders()),
      ]);
      return { type: "account-read", ask: request.ask, balance, positions, orders, prices: parts.prices() };
    }
    case "read-balance": {
      const balance = await replyOf(parts, ({ account }) => account.balance());
      return { type: "balance-read", ask: request.ask, balance, prices: parts.prices() };
    }
    case "read-cash-flows": {
      const flows = await replyOf(parts, ({ account }) => account.cashFlows(request.sinceMs));
      return { type: "cash-flows-read", askedMs: request.askedMs, flows };
    }
    case "search-fills": {
      const { value = [] } = await replyOf(parts, ({ account }) => account.fills(request.sinceMs, request.symbols));
      return { type: "fills-searched", fills: value.filter(parts.isNewFill) };
    }
    case "read-pair":
      return readPair(parts, request);
    case "read-rules":
      return readRules(parts, request);
    case "read-quote": {
      const { symbol } = request;
      return { type: "quote-read", symbol, quote: await replyOf(parts, ({ minuteFeed }) => minuteFeed.quote(symbol)) };
    }
    case "set-margining":
      return setMargining(parts, request);
    case "place": {
      const { symbol, orders } = request;
      const outcomes = await outcomesOf(parts, orders.length, ({ account }) => account.place(orders));
      return { type: "placed", symbol, orders, outcomes };
    }
    case "amend": {
      const { symbol, orders } = request;
      const outcomes = await outcomesOf(parts, orders.length, ({ account }) => account.amend(orders));
      return { type: "amended", symbol, orders, outcomes };
    }
    case "cancel":
      return cancel(parts, request);
  }
}
