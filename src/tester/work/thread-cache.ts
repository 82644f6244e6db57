import { keepNewest, useRecent } from "../../core/recent.ts";
import type { MarketData } from "../../sim/run.ts";
import { RowWriter } from "../history/rows.ts";
import type { RunPlan } from "../plan/plan.ts";
import { type MarketTable, PlannedRuns } from "../plan/planned-runs.ts";
import type { ChunkCandles, SharedPlan } from "./tasks.ts";

export interface OpenPlan {
  runs: PlannedRuns;
  rows: RowWriter;
}

/** A sweep, and the single runs that pass through beside it. */
const KEPT_PLANS = 3;
const SPARE_MARKETS = 2;

const plans = new Map<string, OpenPlan>();
const markets = new Map<string, MarketData>();

export function openPlan({ hash, bytes }: SharedPlan): OpenPlan {
  const open = useRecent(plans, hash, () => {
    const plan: RunPlan = JSON.parse(Buffer.from(bytes).toString());
    return { runs: new PlannedRuns(plan), rows: new RowWriter(plan) };
  });
  keepNewest(plans, KEPT_PLANS);
  return open;
}

/** Each task brings new objects around the same memory. The first is kept, as bars and indicators are cached on it. */
export function openMarkets(given: ChunkCandles): MarketTable {
  const table = new Map<string, MarketData | string>();
  for (const [key, entry] of given) {
    table.set(key, typeof entry === "string" ? entry : useRecent(markets, entry.hash, () => entry.market));
  }
  keepNewest(markets, given.size + SPARE_MARKETS);
  return table;
}
