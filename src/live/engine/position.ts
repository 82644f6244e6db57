import { minus, nearlyEqual, plus, signOf } from "../../core/quantities.ts";
import type { Position } from "../../exchanges/port.ts";
import type { Draft } from "./draft.ts";
import { readCashFlows, seenAgain } from "./funds.ts";
import { factsOf, priceOf } from "./holding.ts";
import { isSteady } from "./order.ts";
import { hasLasted } from "./permissions.ts";
import { adoptPosition } from "./reports.ts";
import type { Pair } from "./state.ts";
import { TIMINGS } from "./timings.ts";
import { describePosition } from "./wording.ts";

// The position that the exchange shows, held against the one that the fills give. The fills are believed until a
// second source sides with the exchange.

/** As shares of a position's worth: a PnL that the mark price cannot account for, and a fee between maker and taker. */
const TELLING_PNL = 0.002;
const USUAL_FEE = 0.0004;
const ROUNDING = 1e-6;
/** Neither the fee nor the price of an unseen trade is known, so its result may be off by this factor. */
const WALLET_FIT = 4;

/** How far the exchange's entry price is from that of the fills, as a share of it. */
export function entryPriceGap(pair: Pair, shown: Position | undefined): number {
  const gap = shown ? Math.abs(shown.entryPrice / factsOf(pair).entryPrice - 1) : 0;
  return gap <= ROUNDING ? 0 : gap;
}

export function agrees(pair: Pair, shown: Position | undefined): boolean {
  return nearlyEqual(factsOf(pair).size, shown?.size ?? 0) && entryPriceGap(pair, shown) <= TELLING_PNL;
}

/**
 * For a reading of the whole account: notes on which pairs the balance's unrealised PnL sides with the list. Each
 * that differs is weighed alone, since another's PnL can hide its own, and all together, since theirs can cancel out.
 */
export function weighByBalance(draft: Draft, positions: ReadonlyMap<string, Position>, unlistedPnl: number): void {
  const differing = draft.allPairs().flatMap((pair) => {
    const shown = positions.get(pair.symbol);
    const { size, entryPrice } = factsOf(pair);
    const price = priceOf(pair) ?? (entryPrice || (shown?.entryPrice ?? 0));
    pair.position.sizeByBalance = undefined;
    const isAgreed = agrees(pair, shown);
    pair.position.walletBefore = isAgreed ? undefined : (pair.position.walletBefore ?? draft.account.funds.mark);
    if (isAgreed) return [];
    const gap = size * (price - entryPrice) - (shown?.unrealizedPnl ?? 0);
    const ownGap = shown ? shown.size * (price - shown.entryPrice) - shown.unrealizedPnl : 0;
    return { pair, shown, gap, ownGap, worth: Math.max(Math.abs(size), Math.abs(shown?.size ?? 0)) * price };
  });
  const gap = differing.reduce((sum, each) => sum + each.gap, 0);
  const worth = differing.reduce((sum, each) => sum + each.worth, 0);
  // A row whose PnL does not fit its own size is borne out by nothing.
  const listGap = differing.reduce((sum, each) => sum + Math.abs(each.ownGap), Math.abs(unlistedPnl));
  const tells = (of: { gap: number; worth: number }): boolean =>
    Math.abs(of.gap) > TELLING_PNL * of.worth && listGap <= Math.abs(of.gap) / 4;
  if (!tells({ gap, worth })) return;
  for (const { pair, shown } of differing.filter(tells)) pair.position.sizeByBalance = shown?.size ?? 0;
}

/** Whether the wallet has moved by about what the trades that lead to the exchange's position would have made. */
function fitsWallet({ account: { funds, pairs } }: Draft, pair: Pair, shown: Position | undefined): boolean {
  const { size, entryPrice } = factsOf(pair);
  const { walletBefore, priceThen = entryPrice } = pair.position;
  if (!walletBefore || funds.shown?.booked !== funds.booked || funds.shown.balance.multiAsset) return false;
  // The wallet is the whole account's, so it speaks of this pair only once the others' fills are all counted.
  const { askedMs } = funds.shown;
  if ([...pairs.values()].some((other) => other !== pair && other.fillsReadMs < askedMs)) return false;
  const now = shown?.size ?? 0;
  // Only an addition changes the entry price, so a position that is no larger at another price is a new one.
  const isSame = now * size > 0 && (Math.abs(now) > Math.abs(size) || entryPriceGap(pair, shown) <= TELLING_PNL);
  const kept = isSame ? Math.min(Math.abs(now), Math.abs(size)) : 0;
  const [closed, opened] = [Math.abs(size) - kept, Math.abs(now) - kept];
  const price = (!isSame && shown?.entryPrice) || priceThen;
  const expected = Math.sign(size) * closed * (price - entryPrice) - USUAL_FEE * (closed + opened) * price;
  const ratio = (funds.unexplained - walletBefore.unexplained) / expected;
  return ratio >= 1 / WALLET_FIT && ratio <= WALLET_FIT;
}

type Evidence = "orders" | "no fills come" | "no exit rests" | "exit dropped" | "pnl" | "wallet" | "no transfer";
type Source = [name: string, ...needs: Evidence[]];

const ALWAYS: Source[] = [
  ["its orders", "orders"],
  // Fills that cannot be had say nothing against a position, which would otherwise stay without its exits.
  ["its repeated word, while no fills come", "no fills come"],
];

/** What bears out each kind of difference. The more protection a wrong reading would cost, the more it takes. */
const SOURCES = {
  // Exchanges end reduce-only limits with their position, so one that rests shows that it is still there.
  closed: [
    ...ALWAYS,
    ["its exits", "no exit rests", "exit dropped"],
    ["its balance", "no exit rests", "pnl", "wallet", "no transfer"],
  ],
  resized: [...ALWAYS, ["its balance", "wallet", "no transfer"]],
  // No exit is lost, or the size was only the exchange's word to begin with.
  harmless: [...ALWAYS, ["its balance", "pnl"], ["its balance", "wallet", "no transfer"]],
} satisfies Record<string, Source[]>;

function kindOfDifference(pair: Pair, size: number): keyof typeof SOURCES {
  const facts = factsOf(pair);
  if (facts.size !== 0 && size * facts.size <= 0) return "closed";
  return facts.size === 0 || nearlyEqual(facts.size, size) || facts.isInherited ? "harmless" : "resized";
}

/** The second source that shows the exchange's position to be real, if there is one. */
function secondSource(draft: Draft, pair: Pair, shown: Position | undefined, differsMs: number): string | undefined {
  const { funds } = draft.account;
  const { orders, position } = pair;
  const size = shown?.size ?? 0;
  const unseen = orders.filter((order) => order.reported > order.counted);
  const unseenSizes = unseen.map((order) => signOf(order.side) * minus(order.reported, order.counted));
  const isUnlisted =
    pair.failingAt.fills !== undefined &&
    position.sizeAgainstFills !== size &&
    hasLasted(position.differs?.at, draft.now);
  const holds: Record<Evidence, boolean> = {
    orders: unseen.length > 0 && nearlyEqual(unseenSizes.reduce(plus, factsOf(pair).size), size),
    "no fills come": shown !== undefined && (isUnlisted || unseen.some((order) => order.isOverdue)),
    "no exit rests": !orders.some((order) => order.reduceOnly && order.type === "limit" && isSteady(order)),
    "exit dropped": position.hasDroppedExit,
    pnl: position.sizeByBalance === size,
    wallet: fitsWallet(draft, pair, shown),
    "no transfer": (funds.flowsReadMs ?? 0) >= Math.max(differsMs, funds.movedMs),
  };
  for (const [name, ...needs] of SOURCES[kindOfDifference(pair, size)]) {
    const lacking = needs.find((evidence) => !holds[evidence]);
    if (!lacking) return name;
    if (lacking === "no transfer") readCashFlows(draft);
  }
  return undefined;
}

export function noteSynced(pair: Pair): void {
  const { position } = pair;
  if (position.status !== "synced") pair.revision++;
  Object.assign(position, { status: "synced", differs: undefined, sizeByBalance: undefined, walletBefore: undefined });
  position.sizeAgainstFills = undefined;
}

/** A position is adopted as of its read's start. A fill that was inferred with it, but is later, would count twice. */
export function hasFilledDuring({ orders }: Pair, read: NonNullable<Pair["read"]>): boolean {
  return orders.some(
    ({ clientId, reported, counted }) => reported > Math.max(counted, read.reported.get(clientId) ?? 0),
  );
}

/** Takes the position from a read of the pair, after its orders and fills. */
export function takePosition(
  draft: Draft,
  pair: Pair,
  shown: Position | undefined,
  read: NonNullable<Pair["read"]>,
): void {
  const { position } = pair;
  position.shown = shown;
  position.readAt = draft.now;
  if (agrees(pair, shown)) {
    position.hasDroppedExit = false;
    if (shown && entryPriceGap(pair, shown) > 0)
      draft.append(pair, { kind: "entry-price", entryPrice: shown.entryPrice }, read.atMs);
    noteSynced(pair);
    return;
  }
  const seen = { amount: shown?.size ?? 0, at: read.at, atMs: read.atMs };
  position.differs = seenAgain(position.differs, seen, TIMINGS.lastingTrouble, ROUNDING * Math.abs(seen.amount));
  if (position.differs.isNew) {
    position.priceThen = priceOf(pair);
    position.walletBefore ??= draft.account.funds.mark;
    position.status = position.status === "diverged" ? "diverged" : "suspect";
    pair.revision++;
  }
  if (read.at - position.differs.at < TIMINGS.positionLag) return;
  if (pair.failingAt.fills === undefined) position.sizeAgainstFills = seen.amount;
  if (hasFilledDuring(pair, read)) return;

  const difference = `The exchange shows ${describePosition(shown)} where the fills give ${describePosition(factsOf(pair))}`;
  const source = secondSource(draft, pair, shown, position.differs.atMs);
  if (source) {
    adoptPosition(draft, pair, shown, read.atMs);
    noteSynced(pair);
    draft.record(pair, { kind: "adopted" });
    draft.alert(pair, `${difference}. burrow follows the exchange, which is borne out by ${source}`);
  } else if (position.status !== "diverged") {
    position.status = "diverged";
    pair.revision++;
  }
}
