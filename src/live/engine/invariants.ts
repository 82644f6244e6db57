import { nearlyEqual } from "../../core/quantities.ts";
import { keyOfClientId, MANUAL_KEY } from "../../exchanges/client-id.ts";
import type { Draft } from "./draft.ts";
import type { Effect } from "./events.ts";
import { factsOf, findOrder } from "./holding.ts";
import type { OwnOrder } from "./order.ts";
import { accountRule, permissions } from "./permissions.ts";
import type { Account, Pair } from "./state.ts";

/** What an invariant looks at: one pair before and after a step, and what the step sends for it. */
interface Change {
  draft: Draft;
  before: Pair | undefined;
  pair: Pair;
  /** Undefined for an order that is not burrow's. */
  sent: { type: "place" | "amend" | "cancel"; order: OwnOrder | undefined; clientId: string; isJournalled: boolean }[];
}

const entriesOf = ({ sent }: Change): OwnOrder[] =>
  sent.flatMap(({ type, order }) => (type !== "cancel" && order && !order.reduceOnly ? order : []));

/** What must hold after every step. */
export const INVARIANTS: Record<string, (change: Change) => boolean> = {
  "the lots add up to the position": ({ pair, before }) => {
    if (pair.log === before?.log) return true;
    const { size, entryPrice, lots } = factsOf(pair);
    const held = lots.reduce((sum, lot) => sum + lot.quantity, 0);
    return nearlyEqual(held, Math.abs(size)) && (size === 0 || entryPrice > 0);
  },
  "every order has a size and a price": ({ sent }) =>
    sent.every(({ order }) => !order || (order.quantity > 0 && (order.type === "market" || Number(order.price) > 0))),
  "an order is sent once, and an entry only after it is journalled": ({ sent, before }) =>
    sent.every(({ type, order, clientId, isJournalled }) => {
      if (type !== "place") return true;
      return before && findOrder(before, clientId)?.state === "unsent" && (isJournalled || order?.reduceOnly);
    }),
  "an entry is sent only with permission": (change) =>
    entriesOf(change).every(({ key }) => {
      const { draft, pair } = change;
      if (pair.position.status !== "synced") return false;
      return key === MANUAL_KEY
        ? !accountRule(draft.account)
        : permissions(draft.account, pair, draft).entries === "place";
    }),
  "a key has one entry at a time": (change) =>
    entriesOf(change).every(
      (order) =>
        order.key === MANUAL_KEY || change.pair.orders.every((other) => other === order || other.key !== order.key),
    ),
  "no entry is bought twice in one position": (change) =>
    entriesOf(change).every(({ key, fillsOnce, side }) => {
      const { entries, isInherited, size } = factsOf(change.pair);
      return !fillsOnce || (entries[key] !== 0 && !(isInherited && size > 0 === (side === "buy")));
    }),
  "no exit is given up on a suspect reading": ({ sent, pair }) =>
    pair.position.status === "synced" ||
    pair.actions.length > 0 ||
    sent.every(({ type, order }) => {
      return type !== "cancel" || !order?.reduceOnly || pair.goal?.orders.some(({ key }) => key === order.key);
    }),
  "only burrow's own orders are cancelled, unless a caller names another": ({ sent, pair }) =>
    sent.every(({ order, clientId }) => {
      return (order && keyOfClientId(clientId) !== undefined) || pair.actions.some(({ kind }) => kind === "cancel-one");
    }),
  "nothing is sent while the pair is being read": ({ sent, pair }) =>
    pair.requests >= 0 && (!pair.read || (pair.requests === 0 && sent.length === 0)),
};

const CHECKS = Object.entries(INVARIANTS);

function sentBy(pair: Pair, effects: readonly Effect[]): Change["sent"] {
  return effects.flatMap((effect) => {
    if (effect.type !== "place" && effect.type !== "amend" && effect.type !== "cancel") return [];
    if (effect.symbol !== pair.symbol) return [];
    const isJournalled = effect.type !== "place" || effect.isJournalled;
    return effect.orders.map(({ clientId }) => ({
      type: effect.type,
      order: findOrder(pair, clientId),
      clientId,
      isJournalled,
    }));
  });
}

/** By symbol, the first invariant that a step has broken. */
export function brokenInvariants(draft: Draft, before: Account): Map<string, string> {
  const broken = new Map<string, string>();
  const requests = draft.effects.filter(({ type }) => type === "place" || type === "amend" || type === "cancel");
  for (const pair of draft.changed.values()) {
    const change = { draft, pair, before: before.pairs.get(pair.symbol), sent: sentBy(pair, requests) };
    const name = CHECKS.find(([, holds]) => !holds(change))?.[0];
    if (name) broken.set(pair.symbol, name);
  }
  return broken;
}
