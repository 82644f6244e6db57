import { AppError } from "../../platform/errors.ts";
import type { Finder } from "../finder.ts";
import type { Pair } from "../pair/pair.ts";
import type { AccountSelection, BotName } from "../views.ts";
import { runAll, type Task } from "./bulk.ts";
import { cancelOrder, cancelOwnOrders, isNamed } from "./cancel.ts";
import { closePosition } from "./close.ts";
import { type MarketRequest, marketOrder } from "./market-order.ts";
import type { Asker } from "./steps.ts";

// Each action finds the pairs that a caller means, and hands them to the action for one pair.

const hasPosition = (pair: Pair): boolean => pair.position.size !== 0;

/** Acts on a strategy's pairs, or on those of the whole account's that a fresh reading shows to need it. */
async function onPairs(
  finder: Finder,
  selection: AccountSelection,
  needs: (pair: Pair) => boolean,
  act: (pair: Pair) => Promise<boolean>,
): Promise<number> {
  const account = finder.account(selection.account);
  const isWhole = selection.strategy === undefined && selection.symbol === undefined;
  // What is known to be open is acted on even when the reading fails; the failure is reported with the rest.
  const reading = isWhole ? account.refresh() : Promise.resolve();
  const unread = await reading.then(
    () => [],
    (): Task[] => [{ account: account.name, strategy: null, run: () => reading.then(() => false) }],
  );
  const pairs = finder.pairs(selection).filter((pair) => !isWhole || needs(pair));
  const [only] = pairs;
  if (!isWhole && only && pairs.length === 1) return Number(await act(only));
  return runAll([
    ...pairs.map((pair) => ({ account: account.name, strategy: pair.bot?.name ?? null, run: () => act(pair) })),
    ...unread,
  ]);
}

export async function pairToTrade(
  finder: Finder,
  selection: { account: string; symbol: string },
  request: MarketRequest,
): Promise<Pair> {
  const account = finder.account(selection.account);
  if (request.reduceOnly && !finder.pairs(selection)[0]?.bot) await account.refresh();
  const [pair] = finder.pairs(selection);
  if (pair && (pair.bot || request.reduceOnly)) return pair;
  const lack = request.reduceOnly ? "has no position on" : "has no bot on";
  throw new AppError(404, `The account "${account.name}" ${lack} ${selection.symbol}. See list_positions`);
}

export function closePositions(finder: Finder, selection: AccountSelection, asker: Asker): Promise<number> {
  return onPairs(finder, selection, hasPosition, (pair) => closePosition(pair, asker));
}

export function reducePositions(finder: Finder, account: string, percent: number, asker: Asker): Promise<number> {
  if (percent >= 100) return closePositions(finder, { account }, asker);
  return onPairs(finder, { account }, hasPosition, async (pair) => {
    const side = pair.position.size > 0 ? "sell" : "buy";
    await marketOrder(pair, { side, size: { percent }, reduceOnly: true }, asker);
    return true;
  });
}

export function cancelOrders(finder: Finder, selection: AccountSelection, asker: Asker): Promise<number> {
  const hasOrders = (pair: Pair): boolean => pair.ledger.orders.length + pair.seen.foreign.length > 0;
  return onPairs(finder, selection, hasOrders, async (pair) => (await cancelOwnOrders(pair, asker)) > 0);
}

export async function cancelOrderOf(finder: Finder, name: BotName, id: string, asker: Asker): Promise<void> {
  const hasIt = ({ ledger, seen }: Pair): boolean => [...ledger.orders, ...seen.foreign].some(isNamed(id));
  await cancelOrder(finder.pairs(name).find(hasIt) ?? finder.bot(name).pair, id, asker);
}
