import { closedBy } from "../core/facts.ts";
import { minus } from "../core/quantities.ts";
import { runAll, type Task } from "../platform/bulk.ts";
import { AppError, messageOf } from "../platform/errors.ts";
import { type PairRef, pairAt } from "./assignments.ts";
import type { ActionResult } from "./engine/events.ts";
import { positionOf } from "./engine/holding.ts";
import { marketOrderFor, type Refused } from "./engine/market-order.ts";
import { say } from "./engine/messages.ts";
import type { ActionRequest, MarketOrderRequest, Pair } from "./engine/state.ts";
import type { Finder, FoundPair } from "./finder.ts";
import { readAccount, ready, settled } from "./shell/waiting.ts";
import type { AccountSelection, BotName } from "./views.ts";

// A caller's orders and cancels. Each finds the pairs that the caller means, and posts an action to each one's account.

/** Who asked, for the record. */
export interface Asker {
  by: string;
}

export interface MarketOrderResult {
  orderId: string;
  filled: number;
}

/** What a market order would do now, in coins. */
export interface MarketOrderPreview {
  size: number;
  reduces: number;
  opens: number;
}

/** Answers once the exchange shows the action done, the bot has followed, and the balance is up to date. */
export async function postAction({ account, symbol }: PairRef, request: ActionRequest): Promise<ActionResult> {
  await ready(account);
  const result = await account.ask((caller) => ({ type: "action", symbol, caller, request }));
  account.send({ type: "read-balance" });
  await settled(account, [symbol], { downloads: false });
  await account.commit();
  return result;
}

/** Acts on a strategy's pairs, or on those of the whole account's that a fresh reading shows to need it. */
async function onPairs(
  finder: Finder,
  selection: AccountSelection,
  needs: (pair: Pair) => boolean,
  requestFor: (pair: Pair) => ActionRequest,
): Promise<number> {
  const account = finder.account(selection.account);
  const isWhole = selection.strategy === undefined && selection.symbol === undefined;
  // What is known to be open is acted on even when the reading fails; the failure is reported with the rest.
  const reading = isWhole ? readAccount(account) : Promise.resolve();
  const unread = await reading.then(
    () => [],
    (): Task[] => [{ account: account.name, strategy: null, run: () => reading.then(() => false) }],
  );
  const tasks = finder
    .pairs(selection)
    .filter(({ pair }) => !isWhole || needs(pair))
    .map((found) => ({
      account: account.name,
      strategy: found.pair.bot?.settings.name ?? null,
      run: async () => Boolean(await postAction(found, requestFor(found.pair))),
    }));
  const [only] = tasks;
  return !isWhole && only && tasks.length === 1 ? Number(await only.run()) : runAll([...tasks, ...unread]);
}

const hasPosition = (pair: Pair): boolean => positionOf(pair).size !== 0;

export function closePositions(finder: Finder, selection: AccountSelection, { by }: Asker): Promise<number> {
  return onPairs(finder, selection, hasPosition, () => ({ kind: "close", by }));
}

export function reducePositions(finder: Finder, account: string, percent: number, { by }: Asker): Promise<number> {
  if (percent >= 100) return closePositions(finder, { account }, { by });
  return onPairs(finder, { account }, hasPosition, (pair) => {
    const side = positionOf(pair).size > 0 ? "sell" : "buy";
    return { kind: "market-order", by, request: { side, size: { percent }, reduceOnly: true }, price: 0 };
  });
}

export function cancelOrders(finder: Finder, selection: AccountSelection, { by }: Asker): Promise<number> {
  const hasOrders = (pair: Pair): boolean => pair.orders.length + pair.otherOrders.length > 0;
  return onPairs(finder, selection, hasOrders, () => ({ kind: "cancel-all", by }));
}

export async function cancelOrder(finder: Finder, bot: BotName, name: string, { by }: Asker): Promise<void> {
  const hasIt = ({ pair }: FoundPair): boolean =>
    [...pair.orders, ...pair.otherOrders].some(({ id, clientId }) => id === name || clientId === name);
  await postAction(finder.pairs(bot).find(hasIt) ?? finder.bot(bot), { kind: "cancel-one", by, name });
}

type PairName = { account: string; symbol: string };

async function pairToTrade(finder: Finder, name: PairName, { reduceOnly }: MarketOrderRequest): Promise<FoundPair> {
  const account = finder.account(name.account);
  if (reduceOnly && !finder.pairs(name)[0]?.pair.bot) await readAccount(account);
  const [found] = finder.pairs(name);
  if (found && (found.pair.bot || reduceOnly)) return found;
  throw new AppError(
    404,
    (reduceOnly ? say.no_position_on : say.no_bot_on)({ account: account.name, symbol: name.symbol }),
  );
}

/** A reduction needs no price, so a failure only stops an order that turns out to add risk. */
function quoteAfter(read: Promise<unknown>, { account, symbol }: PairRef): Promise<number | Refused> {
  return read
    .then(async () => (await (await ready(account)).prices.quote(symbol)).last)
    .catch((error: unknown) => ({ status: error instanceof AppError ? error.status : 500, message: messageOf(error) }));
}

export async function marketOrder(
  finder: Finder,
  name: PairName,
  request: MarketOrderRequest,
  { by }: Asker,
): Promise<MarketOrderResult> {
  const found = await pairToTrade(finder, name, request);
  // The limits need the balance and the other pairs as they are now.
  const read = (): Promise<unknown> => found.account.ask((caller) => ({ type: "read-account", caller }));
  const price = request.reduceOnly ? 0 : await quoteAfter(read(), found);
  return (await postAction(found, { kind: "market-order", by, request, price })) as MarketOrderResult;
}

/** By what is known now, since a screen asks again and again. */
export async function previewMarketOrder(
  finder: Finder,
  name: PairName,
  request: MarketOrderRequest,
): Promise<MarketOrderPreview> {
  const found = await pairToTrade(finder, name, request);
  const { account, symbol } = found;
  await ready(account);
  if (found.pair.position.status === "unread") await settled(account, [symbol], { downloads: false });
  const price = request.reduceOnly ? 0 : await quoteAfter(Promise.resolve(), found);
  const pair = pairAt(found) ?? found.pair;
  const order = marketOrderFor(account.state, pair, { request, price });
  if ("status" in order) throw new AppError(order.status, order.message);
  const reduces = closedBy(positionOf(pair), order);
  return { size: order.quantity, reduces, opens: minus(order.quantity, reduces) };
}
