import { formatMinute } from "../../core/time.ts";
import { DISTURBANCES, type Replayed, type ReplayFill } from "../../sim/replay/input.ts";
import { decimal, signedMoney } from "../wording.ts";
import { pairFills } from "./pairing.ts";

export const CAUSES = [
  "missed_fill",
  "slippage",
  "fees",
  "funding",
  "downtime",
  "pause",
  "manual_action",
  "unexplained",
] as const;
const MAX_EXAMPLES = 5;
export const HALF_A_CENT = 0.005;

export interface Cause {
  cause: (typeof CAUSES)[number];
  /** What it added to the real result, against the tester's. */
  pnl: number;
  examples: string[];
}

interface Item {
  pnl: number;
  text: string;
}

/** A fill's part of the PnL when everything is valued at the period's last price. These parts simply add up. */
function worthOf({ quantity, price, fee }: ReplayFill, lastPrice: number): number {
  return quantity * (lastPrice - price) - fee;
}

function total<Each>(items: readonly Each[], value: (item: Each) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0);
}

function fundingOf({ funding }: Replayed): number {
  return total(funding, ({ amount }) => amount);
}

/** Without the position that the period began with, which is the same for the real bot and every replay. */
export function pnlOf(result: Replayed, lastPrice: number): number {
  return total(result.fills, (fill) => worthOf(fill, lastPrice)) + fundingOf(result);
}

function describe({ minute, slot, quantity, price }: ReplayFill): string {
  return `${formatMinute(minute)} ${slot} ${quantity > 0 ? "buy" : "sell"} ${decimal(Math.abs(quantity))} at ${decimal(price)}`;
}

function fromItems(cause: Cause["cause"], items: readonly Item[], coin: string): Cause {
  const largest = items
    .filter(({ pnl }) => Math.abs(pnl) >= HALF_A_CENT)
    .sort((a, b) => Math.abs(b.pnl) - Math.abs(a.pnl));
  const examples = largest.slice(0, MAX_EXAMPLES).map(({ pnl, text }) => `${text}: ${signedMoney(pnl, coin)}`);
  return { cause, pnl: total(items, ({ pnl }) => pnl), examples };
}

function disturbance(cause: Cause["cause"], without: Replayed, felt: Replayed, lastPrice: number): Cause {
  const { onlyLive: added, onlyTester: lost } = pairFills(felt.fills, without.fills);
  const examples = [
    ...lost.map((fill) => `${describe(fill)} did not happen`),
    ...added.map((fill) => `${describe(fill)} happened instead`),
  ];
  return {
    cause,
    pnl: pnlOf(felt, lastPrice) - pnlOf(without, lastPrice),
    examples: examples.sort().slice(0, MAX_EXAMPLES),
  };
}

/**
 * Unpaired fills come in episodes, from when the two positions part until they agree again. One that begins with a
 * fill that only the tester got is a missed fill, with all that followed from it.
 */
function episodes(
  onlyLive: ReplayFill[],
  onlyTester: ReplayFill[],
  lastPrice: number,
): Record<"missed" | "other", Item[]> {
  const found: Record<"missed" | "other", Item[]> = { missed: [], other: [] };
  const unpaired = [...onlyTester.map((fill) => ({ fill, sign: -1 })), ...onlyLive.map((fill) => ({ fill, sign: 1 }))];
  let open: Item | undefined;
  let gap = 0;
  for (const { fill, sign } of unpaired.sort((a, b) => a.fill.minute - b.fill.minute)) {
    if (!open) {
      open = { pnl: 0, text: `${describe(fill)} filled only ${sign === 1 ? "live" : "in the tester"}` };
      found[sign === 1 ? "other" : "missed"].push(open);
    }
    open.pnl += sign * worthOf(fill, lastPrice);
    gap += sign * fill.quantity;
    if (Math.abs(gap) > 1e-6 * Math.abs(fill.quantity)) continue;
    open = undefined;
    gap = 0;
  }
  return found;
}

/** Splits the real PnL minus the first stage's into causes that add up to it. `stages` are `replayInStages`'s. */
export function splitDifference(live: Replayed, stages: readonly Replayed[], lastPrice: number, coin: string): Cause[] {
  const stage = (index: number): Replayed => stages[index] ?? live;
  const closest = stage(DISTURBANCES.length);
  const { matched, onlyLive, onlyTester } = pairFills(live.fills, closest.fills);
  const { missed, other } = episodes(onlyLive, onlyTester, lastPrice);
  const funding = `Funding was ${signedMoney(fundingOf(live), coin)}, and ${signedMoney(fundingOf(closest), coin)} in the tester`;
  const causes = [
    fromItems("missed_fill", missed, coin),
    fromItems(
      "slippage",
      matched.map(({ live, tester }) => ({
        pnl: live.quantity * (tester.price - live.price),
        text: `${describe(live)}, against ${decimal(tester.price)}`,
      })),
      coin,
    ),
    fromItems(
      "fees",
      matched.map(({ live, tester }) => ({
        pnl: tester.fee - live.fee,
        text: `${describe(live)} paid ${live.fee.toFixed(4)}, against ${tester.fee.toFixed(4)}`,
      })),
      coin,
    ),
    fromItems("funding", [{ pnl: fundingOf(live) - fundingOf(closest), text: funding }], coin),
    ...DISTURBANCES.map((cause, index) => disturbance(cause, stage(index), stage(index + 1), lastPrice)),
    fromItems("unexplained", other, coin),
  ];
  return causes.sort((a, b) => CAUSES.indexOf(a.cause) - CAUSES.indexOf(b.cause));
}
