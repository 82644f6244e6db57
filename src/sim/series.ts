import type { Series } from "../core/averages.ts";
import type { Bars } from "../core/bars.ts";
import type { Indicators } from "../core/indicators.ts";
import { type CandleSeries, NO_SERIES, type SuppliedSeries } from "../core/series.ts";
import { seriesNeeds } from "../core/trader.ts";
import { botBarsOf } from "./bot-bars.ts";
import type { MarketData, Run, RunBot } from "./run.ts";

function volumeOf(indicators: Indicators, { minutes, instrument }: MarketData): Series {
  const { bars } = indicators;
  return indicators.series("volume", 1, () => {
    const steps = new Float64Array(bars.close.length);
    const skipped = bars.first - minutes.first;
    for (let index = skipped; index < minutes.volume.length; index++) {
      steps[Math.floor((index - skipped) / bars.frame.minutes)]! += Math.max(0, minutes.volume[index]!);
    }
    return steps.map((sum) => sum * instrument.qty_step);
  });
}

function fundingOf(bars: Bars, past: MarketData["funding"], flatRate: number): Series {
  const rates = new Float64Array(bars.close.length);
  if (!past) return rates.fill(flatRate);
  let paid = 0;
  return rates.map((_, bar) => {
    const close = bars.first + (bar + 1) * bars.frame.minutes;
    while (paid < past.minute.length && past.minute[paid]! <= close) paid++;
    return past.rate[paid - 1] ?? Number.NaN;
  });
}

/** The series that a bot's strategy declares. Throws a RangeError when the run lacks another pair's candles. */
export function seriesOf(run: Run, bot: RunBot, ownBars: Bars): SuppliedSeries {
  const { settings, name } = bot;
  const needs = seriesNeeds(settings);
  if (!needs) return NO_SERIES;
  const candles = (needs.candles ?? []).map((need): CandleSeries => {
    const { symbol = bot.symbol, timeFrame = settings.basic.time_frame } = need;
    const market = symbol === bot.symbol ? bot.market : bot.otherPairs?.get(symbol);
    if (!market) throw new RangeError(`${name} reads ${symbol}, whose candles the run does not have`);
    const basic = { ...settings.basic, time_frame: timeFrame };
    const { indicators } = botBarsOf(run, { ...bot, market, settings: { ...settings, basic } });
    return { instrument: market.instrument, bars: indicators.bars, volume: volumeOf(indicators, market) };
  });
  return {
    candles,
    funding: needs.funding ? fundingOf(ownBars, bot.market.funding, run.rules.FundingRate) : undefined,
  };
}
