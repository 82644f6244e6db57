import type { OrderTerms } from "../../core/decision.ts";
import { closedBy } from "../../core/facts.ts";
import { minus, nearlyEqual, plus, signOf } from "../../core/quantities.ts";
import { ATTACHED_STOP_KEY, keyOfClientId, MANUAL_KEY, shortKey } from "../../exchanges/client-id.ts";
import type { Order, Position, Reason } from "../../exchanges/port.ts";
import type { Draft } from "./draft.ts";
import { factsOf, factsToCover, priceOf } from "./holding.ts";
import { INFERRED } from "./log.ts";
import { isLeftOver, move, type OwnOrder, remainingOf } from "./order.ts";
import { PASSING, refusalOf, withRefusal } from "./refusals.ts";
import type { Pair } from "./state.ts";
import { TIMINGS } from "./timings.ts";
import { describeOrder } from "./wording.ts";

// What the exchange reports of burrow's orders. Reports can repeat, come late or come out of order.

const REMEMBERED_ENDINGS = 32;

/** The key of one of burrow's orders, whether or not the journal has it. */
export function keyOf(pair: Pair, clientId: string): string | undefined {
  const known = [...pair.orders, ...pair.ended].find((order) => order.clientId === clientId);
  const short = keyOfClientId(clientId);
  return known || short === undefined ? known?.key : fullKey(pair, short);
}

/** An id holds only a digest of a long key, so an order that was taken up has that until its strategy names it. */
export function fullKey(pair: Pair, short: string): string {
  const { keyed } = factsOf(pair).memory;
  const orders = [...(keyed?.orders ?? []), ...(keyed?.withdrawn ?? [])];
  const named = [...(pair.bot?.decided?.decision.reasons ?? []), ...orders, ...orders.flatMap(({ exits }) => exits)];
  return named.find(({ key }) => shortKey(key) === short)?.key ?? short;
}

/** Should it turn up on the exchange after all, it is taken up again. */
export function forget(draft: Draft, pair: Pair, order: OwnOrder): void {
  pair.orders = pair.orders.filter((other) => other !== order);
  for (const action of pair.actions) {
    if (action.clientIds.includes(order.clientId)) action.ended = [...action.ended, { ...order }];
  }
  draft.save(pair);
}

function noteEntryDone(draft: Draft, pair: Pair, { key, counted }: OwnOrder): void {
  if (counted > 0 && factsOf(pair).entries[key]) draft.append(pair, { kind: "entry-done", key });
}

/** Lets go of an order once it has ended and all its fills are counted. */
export function retireIfDone(draft: Draft, pair: Pair, order: OwnOrder): void {
  const isFull = order.counted >= order.ceiling;
  if (!pair.orders.includes(order) || (!isFull && !(order.state === "ended" && order.counted >= order.reported)))
    return;
  forget(draft, pair, order);
  // An attached stop comes back under its old id when more of its entry fills.
  if (order.key !== ATTACHED_STOP_KEY) {
    pair.ended = [...pair.ended.slice(1 - REMEMBERED_ENDINGS), { clientId: order.clientId, key: order.key }];
  }
  // An amend that a fill overtook can leave an entry filled for less than the size that burrow knew.
  if (isFull || order.isFilled) noteEntryDone(draft, pair, order);
}

export function noteActionRefused(pair: Pair, clientId: string, refusal: { reason: string; message: string }): void {
  for (const action of pair.actions) if (action.clientIds.includes(clientId)) action.refusal = refusal;
}

export function noteRefusal(
  draft: Draft,
  pair: Pair,
  order: Omit<OrderTerms, "closes">,
  reason: Reason,
  message: string,
): void {
  const { bot } = pair;
  const text = `${describeOrder(order)} did not rest: ${message}`;
  pair.revision++;
  if (reason === "reduce-only") {
    pair.position.hasDroppedExit ||= factsOf(pair).size * signOf(order.side) < 0;
    draft.reread(pair);
  }
  if (bot && (reason === "would-cross" || reason === "trigger-passed")) bot.crossedSide = order.side;
  if (reason === "precision" || reason === "unknown-symbol" || reason === "too-small") {
    pair.rules = { ...pair.rules, isOutdated: true };
  }
  // The owner may have lowered the leverage on the exchange's site.
  if (reason === "margin") pair.margining = { ...pair.margining, checkAt: 0 };
  // A caller hears of its own order's refusal in the reply.
  if (order.key === MANUAL_KEY) {
    draft.log(pair, "info", text);
    return;
  }

  const earlier = refusalOf(pair.refusals, order, draft.now);
  pair.refusals = withRefusal(pair.refusals, order, reason, message, draft.now);
  const isNews =
    refusalOf(pair.refusals, order, draft.now)?.isLasting && !(earlier?.isLasting && earlier.reason === reason);
  const { leverageFailure } = pair.margining;
  const cause = reason === "margin" && leverageFailure ? `. The leverage could not be set: ${leverageFailure}` : "";
  // What passes by itself strikes all orders at once, and the status tells of it.
  if (isNews && !PASSING.includes(reason)) draft.alert(pair, `${text}${cause}. It is tried again at growing intervals`);
  else draft.log(pair, "info", text);
}

/** Takes from a report only what cannot go backwards. */
export function takeReport(draft: Draft, pair: Pair, order: OwnOrder, report: Order): void {
  order.id ??= report.id;
  order.reported = Math.max(order.reported, report.filled);
  if (report.status === "open") move(order, "placed");
  else if (order.state !== "ended") {
    const isAsked = report.status === "cancelled" && order.wasCancelSent;
    if (!isAsked || order.state === "open") pair.revision++;
    move(order, "reported-ended");
    order.isFilled = report.status === "filled";
    const { trade } = factsToCover(pair);
    if (!isAsked && !order.isFilled && !isLeftOver(order, trade)) {
      noteRefusal(draft, pair, order, report.cancelReason ?? "not-amendable", "it was cancelled on the exchange");
    }
    draft.save(pair);
  }
  retireIfDone(draft, pair, order);
}

export function hasTermsOf(order: OwnOrder, found: Order): boolean {
  const samePrice = order.type === "market" || nearlyEqual(order.price ?? 0, found.price ?? 0);
  return samePrice && nearlyEqual(order.quantity, found.quantity);
}

/**
 * Takes what a read found of an order, which unlike a stream's report is how the order is now. One that stays
 * unexplained is overdue after `delayMs`.
 */
export function takeFinding(
  draft: Draft,
  pair: Pair,
  order: OwnOrder,
  found: Order | undefined,
  delayMs: number = TIMINGS.lostRequest,
): void {
  if (!found) move(order, "found-missing");
  else if (found.status === "open" && order.state !== "ended") {
    if (order.state !== "open" || !hasTermsOf(order, found)) pair.revision++;
    move(order, "found-open");
    order.price = order.type === "market" ? undefined : found.price;
    order.quantity = found.quantity;
    order.ceiling = Math.max(order.ceiling, found.quantity);
  }
  if (found) takeReport(draft, pair, order, found);
  if (found && order.reported <= order.counted) noteExplained(order);
  else if (order.unexplainedIn === undefined) {
    // A timer measures the wait, since the time of day can jump.
    const { step: unexplainedIn } = draft.account;
    const { clientId } = order;
    order.unexplainedIn = unexplainedIn;
    draft.emit({ type: "time-order", symbol: pair.symbol, clientId, unexplainedIn, delayMs });
  }
}

/**
 * An attached stop stands for whichever of its parts are open, so its fills do not add up to what it shows. Once a part
 * has come or gone, it is counted from this read on.
 */
export function recountAttachedStop(order: OwnOrder, found: Order | undefined, readMs: number): void {
  if (order.key !== ATTACHED_STOP_KEY || order.state === "ended" || found?.status !== "open") return;
  const { quantity, filled } = found;
  if (nearlyEqual(order.quantity, quantity) && order.counted <= filled) return;
  Object.assign(order, { ceiling: quantity, counted: filled, reported: filled, assumed: 0, knownUntilMs: readMs });
}

export function noteExplained(order: OwnOrder): void {
  order.unexplainedIn = order.isOverdue = undefined;
}

/** What has filled is no longer owed by the pair's goal. */
export function countForOrder(pair: Pair, order: OwnOrder, quantity: number): void {
  const { goal } = pair;
  order.counted = plus(order.counted, quantity);
  if (!goal) return;
  const orders = goal.orders.map((each) =>
    each.key === order.key ? { ...each, quantity: minus(each.quantity, quantity) } : each,
  );
  pair.goal = { ...goal, orders: orders.filter((each) => each.quantity > 0) };
}

/** Infers a fill from what the exchange says that an order has filled, when its fills have not come. */
function inferFill(draft: Draft, pair: Pair, order: OwnOrder, readMs: number): void {
  const { key, side, signal } = order;
  const unseen = minus(order.reported, order.counted);
  if (unseen <= 0) return;
  order.assumed = plus(order.assumed ?? 0, unseen);
  countForOrder(pair, order, unseen);
  const quantity = order.reduceOnly ? closedBy(factsOf(pair), { side, quantity: unseen }) : unseen;
  const price = order.price ?? priceOf(pair);
  const terms = { key: key === MANUAL_KEY ? null : key, side, quantity, left: Math.max(0, remainingOf(order)), signal };
  if (price) draft.append(pair, { kind: "fill", id: INFERRED, price, ...terms }, readMs);
  retireIfDone(draft, pair, order);
}

/** Takes the position from the exchange. Real fills from before `readMs` then only go into the records. */
export function adoptPosition(draft: Draft, pair: Pair, shown: Position | undefined, readMs: number): void {
  const { size = 0, entryPrice = 0 } = shown ?? {};
  // Entries first, so that no exit meets a position that is too small for it.
  for (const order of pair.orders.toSorted((a, b) => Number(a.reduceOnly) - Number(b.reduceOnly))) {
    // A market entry that may have filled unseen must not open a second position on the same signal.
    if (order.signal && size * signOf(order.side) > 0)
      draft.append(pair, { kind: "signal-used", signal: order.signal });
    inferFill(draft, pair, order, readMs);
  }
  draft.append(pair, { kind: "adoption", size, entryPrice }, readMs);
}

/** Ends the doubt over an order that has long been missing, or whose fills never came though the position agrees. */
export function giveUpOn(draft: Draft, pair: Pair, order: OwnOrder, readMs: number): void {
  // The size can agree by chance, as when an exit and an entry of one size have both filled.
  if (order.reported > order.counted) adoptPosition(draft, pair, pair.position.shown, readMs);
  noteExplained(order);
  pair.revision++;
  if (order.state === "open" || !pair.orders.includes(order)) return;
  forget(draft, pair, order);
  noteEntryDone(draft, pair, order);
  const { unlistedError: message, clientId } = order;
  if (message !== undefined && order.id === undefined && order.counted === 0) {
    noteActionRefused(pair, clientId, { reason: "other", message });
    noteRefusal(draft, pair, order, "other", message);
    return;
  }
  const missing = `${order.clientId}, ${describeOrder(order)}`;
  draft.log(pair, "warn", `The exchange has no open order ${missing}, so its key is free again`);
}

/** Takes up an open order that has one of burrow's ids but is not in the journal. */
export function adoptOrder(draft: Draft, pair: Pair, found: Order, knownUntilMs: number): OwnOrder {
  const { clientId, id, side, type, price, quantity, reduceOnly, filled } = found;
  const { size, trade } = factsToCover(pair);
  const closesTrade = size * signOf(side) < 0 ? trade : reduceOnly ? -1 : undefined;
  const order: OwnOrder = {
    ...{ key: keyOf(pair, clientId) ?? "", clientId, id, side, type, price, quantity, reduceOnly, closesTrade },
    ...{ postOnly: type === "limit" && !reduceOnly, state: "open", ceiling: quantity, counted: filled },
    ...{ reported: filled, chosenIn: 0, adoptedMs: -1, knownUntilMs },
  };
  pair.orders.push(order);
  pair.otherOrders = pair.otherOrders.filter((other) => other !== found);
  pair.revision++;
  draft.save(pair);
  return order;
}
