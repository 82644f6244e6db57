import { z } from "zod";
import { formatMinute, MINUTE_MS } from "../core/time.ts";
import {
  boundaryAt,
  type Days,
  historyStart,
  MOST_UNIVERSE_PAIRS,
  nextBoundary,
  RANK_MEASURES,
  rankPairs,
  UNRANKED_REASONS,
  type Universe,
} from "../core/universe.ts";
import { exchangeId, symbolId } from "../data/candle-store.ts";
import type { Reader } from "../data/holdout.ts";
import { SYNTHETIC } from "../data/synthetic.ts";
import { AppError } from "../platform/errors.ts";
import type { Text } from "../platform/messages.ts";
import { textSchema } from "../reports/verdicts/verdict.ts";
import { dateToMinute, readDate, warningsOrNull } from "../settings/index.ts";
import { withFlatFunding } from "../sim/days.ts";
import type { TesterContext } from "./context.ts";
import { needOfCandles } from "./memory-budget.ts";
import { testerText } from "./messages.ts";
import { shortened } from "./plan/planner.ts";

export interface ScreenQuery extends Omit<Universe, "symbols" | "count">, Reader {
  exchange: string;
  /** Default: every stored pair. */
  symbols?: readonly string[] | undefined;
  /** Default: all that have a rank. */
  count?: number | undefined;
  date?: string | undefined;
  /** Whether missing days may be downloaded, if the tester's config has them downloaded. */
  mayDownload: boolean;
}

export const screenView = z.object({
  exchange: z.string(),
  rank_by: z.enum(RANK_MEASURES),
  lookback_days: z.int(),
  date: z.string().describe("The boundary: nothing from it on is read"),
  until: z.string().describe("The next boundary"),
  chosen: z.array(z.string()),
  ranking: z.array(
    z.object({
      symbol: z.string(),
      rank: z.int(),
      score: z.number().describe("In percent, or for volume in the settlement coin. All but momentum are a day's mean"),
    }),
  ),
  unranked: z.array(z.object({ symbol: z.string(), reason: z.enum(UNRANKED_REASONS) })),
  warnings: z.array(textSchema).nullable(),
});

/** The ranking that a universe has in force at a date. Pairs are loaded one at a time, and a thread makes days of each. */
export async function screenSymbols(
  query: ScreenQuery,
  { marketLoader, settings, clock, pool, memory }: TesterContext,
  signal: AbortSignal,
): Promise<z.input<typeof screenView>> {
  const { rank_by, lookback_days, mayReadHoldout } = query;
  const exchange = exchangeId(query.exchange);
  const now = Math.floor(clock.now() / MINUTE_MS);
  const date = query.date
    ? dateToMinute(readDate(query.date, "date", clock.now()))
    : Math.min(now, marketLoader.holdout.startFor(query));
  const boundary = boundaryAt(query, date);
  if (boundary > now) throw new AppError(400, testerText.screen_in_future());
  // Refused here, since a pair that cannot be loaded only warns.
  marketLoader.holdout.check(date, query);
  const stored = marketLoader.storedSymbols(exchange);
  const symbols = query.symbols?.length ? [...new Set(query.symbols.map(symbolId))] : stored;
  if (symbols.length === 0 || symbols.length > MOST_UNIVERSE_PAIRS) {
    throw new AppError(400, testerText.screen_needs_symbols({ count: symbols.length, limit: MOST_UNIVERSE_PAIRS }));
  }

  const config = settings.testerConfig.get();
  const request = {
    ...{
      exchange,
      start: historyStart(query, boundary),
      end: boundary,
      warmupDays: 0,
      seed: config.seed,
      mayReadHoldout,
    },
    ...{ realFunding: false, fundingHistory: rank_by === "funding", update: query.mayDownload && config.UpdateData },
  };
  const pairs = new Map<string, Days>();
  const warnings: Text[] = [];
  await pool.requireRoom();
  await memory.holdForCall(needOfCandles(1, request.end - request.start), async () => {
    for (const symbol of symbols) {
      const loaded = await marketLoader.load({ ...request, symbol }, { signal }).catch((error: unknown) => {
        if (signal.aborted || !(error instanceof AppError)) throw error;
        warnings.push(error.text);
      });
      const days: Days = loaded ? await pool.run("marketDays", loaded.market) : new Map();
      pairs.set(symbol, exchange === SYNTHETIC ? withFlatFunding(days, config) : days);
      warnings.push(...(loaded?.warnings ?? []));
    }
  });

  const ranked = rankPairs({ rank_by, lookback_days, count: query.count ?? symbols.length }, pairs, boundary);
  return {
    ...{ exchange, rank_by, lookback_days },
    ...{ date: formatMinute(boundary), until: formatMinute(nextBoundary(query, boundary)) },
    chosen: ranked.filter(({ isChosen }) => isChosen).map(({ symbol }) => symbol),
    ranking: ranked.flatMap((one) => (one.unranked ? [] : { symbol: one.symbol, rank: one.rank, score: one.score })),
    unranked: ranked.flatMap(({ symbol, unranked }) => (unranked ? { symbol, reason: unranked } : [])),
    warnings: warningsOrNull(shortened(warnings)),
  };
}
