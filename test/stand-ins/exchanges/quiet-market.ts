import { MINUTE_MS } from "../../../src/core/time.ts";
import type { Candle } from "../../../src/exchanges/port.ts";
import { MatchingEngine } from "../matching-engine.ts";

const HOUR_MS = 60 * MINUTE_MS;
const RULES = { tick_size: 0.01, qty_step: 0.1, min_qty: 0.1, min_notional: 0 };

const flat = (openMs: number, price: number): Candle => {
  return { openMs, open: price, high: price, low: price, close: price, volume: 1000 };
};

/**
 * Pairs that have stood at 100 for hours. Its clock runs in real time, set so that the next hour begins after
 * `untilHourMs`, and each minute closes at the price of that moment.
 */
export function quietMarket(symbols: string[], untilHourMs: number) {
  const hourMs = Math.ceil(Date.now() / HOUR_MS) * HOUR_MS;
  const skewMs = hourMs - untilHourMs - Date.now();
  const engine = new MatchingEngine({ clock: { now: () => Date.now() + skewMs } });
  let formingMs = Math.floor(engine.clock.now() / MINUTE_MS) * MINUTE_MS;
  const past = Array.from({ length: 360 }, (_, i) => flat(formingMs - (360 - i) * MINUTE_MS, 100));
  for (const symbol of symbols) engine.list(symbol, RULES, 100, [...past]);
  const timer = setInterval(() => {
    for (; formingMs + MINUTE_MS <= engine.clock.now(); formingMs += MINUTE_MS) {
      for (const { symbol, price } of engine.pairs.values()) {
        engine.closeMinute(symbol, flat(formingMs, price));
        engine.trade(symbol, price);
      }
    }
  }, 20);
  return { engine, hourMs, stop: () => clearInterval(timer) };
}

/** An hourly `mrs2` with entries 10% either side of the price, and exits at it. */
export function wideStrategy(exchange: string, symbol: string) {
  const average = (multiplier: number) => ({ type: "SMA", source: "close", len: 3, multiplier });
  return {
    name: symbol,
    is_runing: true,
    exchange: { name: exchange, account: exchange },
    basic: { strategy: "mrs2", symbol, time_frame: "1h", leverage: 20, lot_long: 2, lot_short: 2 },
    options: { stop_loss_long: 5 },
    mrs2: { ma_long: average(0.9), ma_short: average(1.1), ma_close_long: average(1), ma_close_short: average(1) },
  };
}
