import { formatMinute } from "../core/time.ts";
import { decimal, signedMoney } from "../platform/wording.ts";
import { DISTURBANCES, type Disturbance, MANUAL_SLOT, type Replayed, type ReplayFill } from "../sim/replay/input.ts";
import { MAX_MINUTES_APART, pairFills } from "./pairing.ts";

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

/** A replay's fill, with the disturbance without which it would not have happened in that minute. */
type TracedFill = ReplayFill & { origin?: Disturbance | undefined };

interface Item {
  cause: Cause["cause"];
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

function largestOf(items: readonly Item[], coin: string): string[] {
  return items
    .filter(({ pnl }) => Math.abs(pnl) >= HALF_A_CENT)
    .sort((a, b) => Math.abs(b.pnl) - Math.abs(a.pnl))
    .map(({ pnl, text }) => `${text}: ${signedMoney(pnl, coin)}`);
}

/** Adds the disturbances one by one. Answers what each did, and the last stage's fills. */
function trace(stage: (index: number) => Replayed, lastPrice: number): { effects: Cause[]; fills: TracedFill[] } {
  let fills: TracedFill[] = stage(0).fills;
  const effects = DISTURBANCES.map((cause, index): Cause => {
    const [without, felt] = [stage(index), stage(index + 1)];
    const { matched, onlyLive: added, onlyTester: lost } = pairFills<TracedFill>(felt.fills, fills);
    fills = [
      ...matched.map(({ live: now, tester: was }) => ({
        ...now,
        origin: now.minute === was.minute ? was.origin : cause,
      })),
      ...added.map((fill) => ({ ...fill, origin: cause })),
    ].sort((a, b) => a.minute - b.minute);
    const examples = [
      ...lost.map((fill) => `${describe(fill)} did not happen`),
      ...added.map((fill) => `${describe(fill)} happened instead`),
    ];
    return { cause, pnl: pnlOf(felt, lastPrice) - pnlOf(without, lastPrice), examples: examples.sort() };
  });
  return { effects, fills };
}

/**
 * Unpaired fills come in episodes, from when the two positions part until they agree again. An episode's first fill
 * decides its cause. A replay knows no prices inside a minute, so it can only approximate the bot's answer to a manual
 * order: what parts right after one belongs to it.
 */
function episodes(
  onlyLive: ReplayFill[],
  onlyTester: ReplayFill[],
  manualMinutes: number[],
  lastPrice: number,
): Item[] {
  const found: Item[] = [];
  const unpaired = [...onlyTester.map((fill) => ({ fill, sign: -1 })), ...onlyLive.map((fill) => ({ fill, sign: 1 }))];
  let open: Item | undefined;
  let gap = 0;
  for (const { fill, sign } of unpaired.sort((a, b) => a.fill.minute - b.fill.minute)) {
    if (!open) {
      const followsManual = manualMinutes.some(
        (minute) => minute <= fill.minute && fill.minute <= minute + MAX_MINUTES_APART,
      );
      const cause = followsManual ? "manual_action" : sign === 1 ? "unexplained" : "missed_fill";
      open = { cause, pnl: 0, text: `${describe(fill)} filled only ${sign === 1 ? "live" : "in the tester"}` };
      found.push(open);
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
  const { effects, fills } = trace(stage, lastPrice);
  const { matched, onlyLive, onlyTester } = pairFills<TracedFill>(live.fills, fills);
  const manualMinutes = live.fills.filter(({ slot }) => slot === MANUAL_SLOT).map(({ minute }) => minute);
  const [paid, expected] = [fundingOf(live), fundingOf(stage(DISTURBANCES.length))];
  const items: Item[] = [
    ...episodes(onlyLive, onlyTester, manualMinutes, lastPrice),
    // The whole cost of a fill that a disturbance brought about is that disturbance's.
    ...matched.flatMap(({ live, tester }): Item[] => [
      {
        cause: tester.origin ?? "slippage",
        pnl: live.quantity * (tester.price - live.price),
        text: `${describe(live)}, against ${decimal(tester.price)}`,
      },
      {
        cause: tester.origin ?? "fees",
        pnl: tester.fee - live.fee,
        text: `${describe(live)} paid ${live.fee.toFixed(4)}, against ${tester.fee.toFixed(4)}`,
      },
    ]),
    {
      cause: "funding",
      pnl: paid - expected,
      text: `Funding was ${signedMoney(paid, coin)}, and ${signedMoney(expected, coin)} in the tester`,
    },
  ];
  return CAUSES.map((cause) => {
    const own = items.filter((item) => item.cause === cause);
    const { pnl = 0, examples = [] } = effects.find((effect) => effect.cause === cause) ?? {};
    return {
      cause,
      pnl: pnl + total(own, (item) => item.pnl),
      examples: [...examples, ...largestOf(own, coin)].slice(0, MAX_EXAMPLES),
    };
  });
}
