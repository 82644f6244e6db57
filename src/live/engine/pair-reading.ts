import { signOf } from "../../core/quantities.ts";
import { ATTACHED_STOP_KEY } from "../../exchanges/client-id.ts";
import type { AccountEvent, Order } from "../../exchanges/port.ts";
import type { Draft } from "./draft.ts";
import type { EventOf, Reply } from "./events.ts";
import { countFill, followsOn, isUncounted } from "./fills.ts";
import { recheckBalance, seenAgain } from "./funds.ts";
import { factsOf, findOrder, isKnown, unjournalledOrders } from "./holding.ts";
import { shortened } from "./log.ts";
import { isSteady, type OwnOrder } from "./order.ts";
import { isAccountOutOfSync, permissions } from "./permissions.ts";
import { hasFilledDuring, noteSynced, takePosition } from "./position.ts";
import {
  adoptOrder,
  adoptPosition,
  giveUpOn,
  noteExplained,
  recountAttachedStop,
  takeFinding,
  takeReport,
} from "./reports.ts";
import type { Pair } from "./state.ts";
import { TIMINGS } from "./timings.ts";
import { describeOrder, describePosition } from "./wording.ts";

// Brings a pair into line with the exchange. A start, a dropped stream and a lost reply all end in a read of the pair.

export function startRead(draft: Draft, pair: Pair): void {
  const { symbol } = pair;
  const overdue = pair.orders.filter((order) => order.isOverdue).map((order) => order.clientId);
  const { step: startedIn, awaitsUnjournalled } = draft.account;
  const reported = new Map(pair.orders.map((order) => [order.clientId, order.reported]));
  pair.read = { startedIn, at: draft.now, atMs: draft.exchangeMs, overdue, reported, awaitsUnjournalled };
  const backMs = pair.position.status === "diverged" ? TIMINGS.fillsSearch : TIMINGS.fillsOverlap;
  pair.isOutdated = false;
  pair.readDueAt = undefined;
  draft.emit({
    type: "read-pair",
    symbol,
    // Look-ups are costly, and an entry that fills shows among the fills anyway.
    orders: pair.orders.map((order) => {
      const { clientId, type } = order;
      return { clientId, symbol, type, urgent: !isSteady(order) || order.closesTrade !== undefined };
    }),
    fillsSinceMs: pair.firstSeenMs === 0 ? undefined : pair.fillsReadMs - backMs,
  });
}

export function noteOtherOrders(pair: Pair, open: readonly Order[]): void {
  if (open.length + pair.otherOrders.length > 0)
    pair.otherOrders = open.filter(({ clientId }) => !isKnown(pair, clientId));
}

/** The fills behind an adopted position may still be listed, so the place in the fills stays before them. */
export function missesFills({ fillsReadMs, log }: Pair): boolean {
  return fillsReadMs < log.end.adoptedMs;
}

/** Every fill before this time has been counted, so the log need not keep them to know them again. */
export function noteFillsRead(pair: Pair, readMs: number): void {
  pair.fillsReadMs = readMs;
  pair.log = shortened(pair.log, readMs - 2 * TIMINGS.fillsOverlap);
}

/** Whether a read can be gone on with: it has answered, or has long been failing. */
function isUsable(draft: Draft, pair: Pair, endpoint: string, { failure }: Reply<unknown>): boolean {
  const { [endpoint]: sinceAt = draft.now, ...others } = pair.failingAt;
  pair.failingAt = failure === undefined ? others : { ...others, [endpoint]: sinceAt };
  return failure === undefined || draft.now - sinceAt >= TIMINGS.doWithoutRead;
}

/**
 * Look-ups that failed along with the list of orders have not shown that they fail by themselves,
 * so that time is not counted.
 */
function discountOutage({ now }: Draft, pair: Pair): void {
  const { orders: outageAt } = pair.failingAt;
  if (outageAt === undefined) return;
  for (const type of ["limit", "stop", "market"] satisfies Order["type"][]) {
    const sinceAt = pair.failingAt[type];
    if (sinceAt !== undefined) pair.failingAt = { ...pair.failingAt, [type]: now - Math.max(0, outageAt - sinceAt) };
  }
}

/** With no journal to go by, resting exits are the only sign that an empty list of positions is wrong. */
function takeFirstSight(draft: Draft, pair: Pair, { position }: EventOf<"pair-read">, readMs: number): boolean {
  const isContradicted = !position.value && unjournalledOrders(pair).some((order) => order.reduceOnly);
  const seen = { amount: 0, at: draft.now, atMs: readMs };
  pair.position.differs = isContradicted ? seenAgain(pair.position.differs, seen, Infinity, 0) : undefined;
  if (draft.now - (pair.position.differs?.at ?? 0) < TIMINGS.lastingTrouble) return false;
  pair.firstSeenMs = pair.fillsReadMs = readMs;
  adoptPosition(draft, pair, position.value, readMs);
  if (position.value) draft.log(pair, "info", `Found a position: ${describePosition(position.value)}`);
  return true;
}

/** An exit does not wait out a long-lived signature: should it arrive after all, a second one can only reduce. */
function lostAfterMs({ account }: Draft, { id, reduceOnly }: OwnOrder): number {
  const lifeMs = id === undefined && !reduceOnly ? account.connection?.capabilities.signatureLifeMs : undefined;
  return TIMINGS.lostRequest + (lifeMs ?? 0);
}

/**
 * Answers whether the pair has been read well enough to act on. The fills and the position stand in for each other,
 * and so do the list of orders and their look-ups.
 */
function take(draft: Draft, pair: Pair, event: EventOf<"pair-read">, read: NonNullable<Pair["read"]>): boolean {
  const { orders, lookups, fills, position } = event;
  const wasRead = pair.position.status !== "unread";
  const usable = (endpoint: string, reply: Reply<unknown>, mayDoWithout: boolean): boolean =>
    isUsable(draft, pair, endpoint, reply) && (reply.failure === undefined || mayDoWithout);
  if (orders.value) discountOutage(draft, pair);
  const checks = [
    usable("orders", orders, wasRead),
    usable("fills", fills, position.failure === undefined),
    usable("positions", position, wasRead),
  ];
  const isListWhole = orders.value && [...lookups.values()].every(({ value }) => value?.status !== "open");
  const lagMs = isListWhole ? 0 : TIMINGS.lookupLag;
  for (const order of checks[0] ? [...pair.orders] : []) {
    const listed = orders.value?.find(({ clientId }) => clientId === order.clientId);
    const lookup = listed ? { value: listed } : lookups.get(order.clientId);
    if (lookup && !listed) checks.push(usable(order.type, lookup, orders.failure === undefined));
    const isAnswer = lookup && (lookup.failure === undefined || checks.at(-1));
    if (!isAnswer) continue;
    recountAttachedStop(order, lookup.value, read.atMs);
    takeFinding(draft, pair, order, lookup.value, lostAfterMs(draft, order) + lagMs);
  }
  if (orders.value) noteOtherOrders(pair, orders.value);
  if (checks.includes(false)) return false;

  if (pair.firstSeenMs === 0 && !takeFirstSight(draft, pair, event, read.atMs)) return false;
  const { size } = factsOf(pair);
  for (const fill of fills.value ?? []) countFill(draft, pair, fill);
  const hasPosition = position.failure === undefined;
  if (hasPosition) takePosition(draft, pair, position.value, read);
  else if (factsOf(pair).size !== size) noteSynced(pair);

  const isSynced = pair.position.status === "synced";
  for (const order of [...pair.orders]) {
    if (order.state === "open" && order.reported <= order.counted) noteExplained(order);
    // Only the position can vouch for an entry that is missing, or for fills that never came. An exit cannot wait.
    const holdsExit = order.reduceOnly || (order.type !== "market" && factsOf(pair).size * signOf(order.side) < 0);
    const mayAdopt = isSynced && hasPosition && !hasFilledDuring(pair, read);
    const isVouched = order.reported > order.counted ? mayAdopt : isSynced || holdsExit;
    if (order.isOverdue && read.overdue.includes(order.clientId) && isVouched) giveUpOn(draft, pair, order, read.atMs);
  }
  const isWhole = isSynced && fills.value && hasPosition && pair.orders.every((each) => each.reported <= each.counted);
  const isAwaited = missesFills(pair) && read.atMs < pair.log.end.adoptedMs + TIMINGS.missingFills;
  if (isWhole && !isAwaited) noteFillsRead(pair, read.atMs);
  if (permissions(draft.account, pair, draft).adoptsOrders || (pair.bot && pair.actions.length > 0)) {
    for (const found of unjournalledOrders(pair)) {
      const order = adoptOrder(draft, pair, found, read.atMs);
      if (order.key === ATTACHED_STOP_KEY) continue;
      draft.log(pair, "warn", `Took up ${describeOrder(order)}, which was missing from the journal`);
    }
  }
  return true;
}

export function onPairRead(draft: Draft, pair: Pair, event: EventOf<"pair-read">): void {
  const { read } = pair;
  if (!read) return;
  pair.read = undefined;
  const isTaken = take(draft, pair, event, read);
  const replies = [event.orders, ...event.lookups.values(), event.fills, event.position];
  const failure = replies.find((reply) => reply.failure !== undefined)?.failure;
  if (isTaken) pair.awaitsUnjournalled = read.awaitsUnjournalled;
  if (!isTaken || failure !== undefined) pair.isOutdated = true;
  if (failure !== undefined && !isAccountOutOfSync(draft.account)) {
    draft.log(pair, "warn", `Could not read ${pair.symbol}: ${failure}`);
  }
  pair.freshRead = {
    startedIn: read.startedIn,
    failure: failure ?? (isTaken ? undefined : "its position is not known"),
  };
  pair.retryAt &&= draft.now;
  recheckBalance(draft);
  draft.wake(pair);
}

export function onStreamed(draft: Draft, pair: Pair, event: AccountEvent): void {
  if (event.type === "order") {
    const report = event.order;
    const order = findOrder(pair, report.clientId);
    if (order) takeReport(draft, pair, order, report);
    else if (!isKnown(pair, report.clientId)) {
      const others = pair.otherOrders.filter(({ id }) => id !== report.id);
      pair.otherOrders = report.status === "open" ? [...others, report] : others;
    }
    // Its fill usually comes in the same moment. If not, the pair is read at once.
    if (order && order.reported > order.counted) pair.readDueAt = 0;
    draft.wake(pair);
  } else if (event.type !== "fill") draft.reread(pair);
  else if (!isUncounted(pair, event.fill)) return;
  else if (!followsOn(draft, pair, event.fill)) draft.reread(pair);
  else {
    const { size } = factsOf(pair);
    countFill(draft, pair, event.fill);
    recheckBalance(draft);
    // A reversal opens more than the fills show if what it was to close had been closed unseen.
    const isReversal = size * factsOf(pair).size < 0 && !draft.account.connection?.capabilities.fillsOnClosedMinutes;
    if (isReversal) draft.reread(pair);
    else draft.wake(pair);
  }
}
