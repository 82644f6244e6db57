import { type CandleColumns, toMinutes } from "../core/minutes.ts";
import { DAY_MINUTES, formatMinute, MINUTE_MS } from "../core/time.ts";
import type { AlertLog } from "../data/alerts.ts";
import type { Holdout, Reader } from "../data/holdout.ts";
import { candlesInSpans } from "../exchanges/candles.ts";
import { oldestServed } from "../exchanges/expired-minutes.ts";
import { isPriced, ONE_MINUTE } from "../exchanges/minute-feed.ts";
import { effectiveMinute } from "../exchanges/paper/state.ts";
import type { Candle, PriceFeed } from "../exchanges/port.ts";
import { say } from "../live/engine/messages.ts";
import type { Fleet } from "../live/fleet.ts";
import type { BotEvents } from "../live/store/queries.ts";
import type { BotName } from "../live/views.ts";
import { AppError, messageOf } from "../platform/errors.ts";
import { jsonTexts } from "../platform/json-pieces.ts";
import { mapPaced, type Pace, pacer } from "../platform/pace.ts";
import type { StrategySettings } from "../settings/index.ts";
import type { MarketData } from "../sim/run.ts";
import type { Scripts } from "../tester/work/scripts.ts";
import { historyLoader } from "./histories.ts";
import { chosenLoader } from "./selections.ts";
import type { ComparisonSummary, ComparisonTask } from "./thread.ts";
import { minuteOf, settingsEvents } from "./timeline.ts";
import type { Comparisons } from "./work-out.ts";

const DEFAULT_DAYS = 30;
const MAX_DAYS = 92;
/** Real fills are followed for this long before the start, so that the replay begins with the real orders. */
const LEAD_IN_MINUTES = 2 * DAY_MINUTES;
/** Retention keeps a bot's events this much longer, so that every whole day of its period can be compared. */
export const EVENTS_MARGIN_MS = (LEAD_IN_MINUTES + DAY_MINUTES) * MINUTE_MS;

export interface ComparisonParts {
  fleet: Pick<Fleet, "eventsOf" | "tradingOf" | "pricesOf" | "refresh">;
  scripts: Scripts;
  comparisons: Comparisons;
  alerts: AlertLog;
  marketLoader: { holdout: Holdout };
  pace?: Pace;
}

export interface Asked extends BotName, Reader {
  startMs?: number | undefined;
  endMs?: number | undefined;
  report?: ComparisonTask["report"];
}

function periodOf(
  { events, name, wholeSinceMs }: BotEvents,
  asked: Asked,
  prices: PriceFeed,
  holdout: Holdout,
): { start: number; end: number } {
  const nowMs = prices.now();
  const played = events.find((event) => event.kind === "state" && event.state === "running");
  if (!played) throw new AppError(409, say.never_played({ name }));
  const first = effectiveMinute(played.timeMs);
  const end = minuteOf(Math.min(nowMs, asked.endMs ?? holdout.startFor(asked) * MINUTE_MS));
  const served = oldestServed(prices);
  const kept = (events[0]?.timeMs ?? 0) < wholeSinceMs ? Math.ceil(wholeSinceMs / MINUTE_MS) + LEAD_IN_MINUTES : 0;
  const usual = Math.max(end - DEFAULT_DAYS * DAY_MINUTES, kept, first > served ? first : served + LEAD_IN_MINUTES);
  const wanted = asked.startMs === undefined ? usual : Math.ceil(asked.startMs / MINUTE_MS);
  const start = Math.max(wanted, first);
  // These candles come from the bot's own feed, so the loader does not see them.
  holdout.check(Math.max(start + 1, end), asked);
  if (start < kept || end <= kept)
    throw new AppError(400, say.comparison_before_retention({ first: formatMinute(kept) }));
  if (start >= end) {
    throw new AppError(400, say.nothing_to_compare({ first: formatMinute(first) }));
  }
  if (end - start > MAX_DAYS * DAY_MINUTES) {
    throw new AppError(400, say.comparison_too_long({ days: MAX_DAYS }));
  }
  return { start, end };
}

async function loadMarket(prices: PriceFeed, symbol: string, from: number, end: number): Promise<MarketData> {
  const instrument = await prices.instrument(symbol);
  if (!instrument) throw new AppError(409, `${symbol} is no longer listed, so its candles cannot be replayed`);
  const parts: CandleColumns[] = [];
  for await (const candles of candlesInSpans(prices, symbol, ONE_MINUTE, from, end)) {
    const rows = candles.filter(isPriced);
    const column = (name: Exclude<keyof Candle, "buyVolume">): number[] => rows.map((row) => row[name]);
    const [open, high, low, close] = [column("open"), column("high"), column("low"), column("close")];
    parts.push({ timestamp: column("openMs"), open, high, low, close, volume: column("volume") });
  }
  return { instrument, minutes: toMinutes(parts, instrument) };
}

/** Replays a bot's period in the tester, with the settings that it had at each moment, and explains the difference. */
export async function compare(parts: ComparisonParts, asked: Asked): Promise<ComparisonSummary> {
  const { fleet, scripts, marketLoader, pace = pacer() } = parts;
  const prices = await fleet.pricesOf(asked);
  const warnings: string[] = [];
  await fleet.refresh(asked.account, { cashFlows: true }).catch((error: unknown) => {
    warnings.push(
      `The latest fills and funding may be missing, since the account could not be read: ${messageOf(error)}`,
    );
  });
  const outline = await fleet.eventsOf(asked, pace);
  const { symbol, events } = outline;
  const period = periodOf(outline, asked, prices, marketLoader.holdout);
  const { start } = period;
  const from = Math.max(start - LEAD_IN_MINUTES, minuteOf(events[0]?.timeMs ?? 0) - 60);
  const market = await loadMarket(prices, symbol, from, period.end);
  const { instrument, minutes } = market;
  const end = Math.min(period.end, minutes.first + minutes.close.length);
  if (minutes.first >= start || end <= start) {
    throw new AppError(
      502,
      `The exchange gave no candles of ${symbol} around ${formatMinute(start)}. Try a later start`,
    );
  }

  const prepare = (version: StrategySettings): Promise<void> => pace().then(() => scripts.prepare(version));
  const loadHistory = historyLoader(prices, symbol, instrument, end);
  const versions = await settingsEvents(
    outline,
    minutes.first,
    end,
    loadHistory,
    chosenLoader(prices, outline),
    prepare,
  );
  if (versions.some((event) => event.kind === "settings" && event.settings.exchange.use_upnl)) {
    warnings.push("With use_upnl, other bots' open PnL changed the real sizes, and the replay does not know it");
  }
  const trading = await fleet.tradingOf(asked, from * MINUTE_MS, pace);
  const alerts = await parts.alerts.ofBot(outline.name, outline.account.name, symbol, pace);
  const records = await mapPaced(jsonTexts({ ...outline, ...trading, alerts }), pace, (text) => text);
  return parts.comparisons.workOut({ start, end, market, records, versions, warnings, report: asked.report });
}
