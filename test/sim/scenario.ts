import { toMinutes } from "../../src/core/minutes.ts";
import { readStrategy, readTesterConfig } from "../../src/settings/index.ts";
import { simulateInDetail } from "../../src/sim/simulate.ts";

/** Monday, 2025-01-06. */
export const START = Date.UTC(2025, 0, 6) / 60_000;
const instrument = { tick_size: 1, qty_step: 1, min_qty: 1, min_notional: 0 };
const FREE = { WarmupDays: 0, MakerFee: 0, TakerFee: 0, SlippagePercent: 0, FundingRate: 0 };

/**
 * Plays 1m bars with a lot of 1 and no costs. A row is `[open, high, low, close, volume?]`, or a close alone, which
 * opens at the close before it. Alerts are `{ minute: action }`. Fills come back as "minute slot quantity@price".
 */
export function play(code, rows, { section = {}, basic = {}, options = {}, config = {}, alerts = {} } = {}) {
  let before = [rows[0]].flat()[0];
  const candles = rows.map((row) => {
    const candle = Array.isArray(row) ? row : [before, Math.max(before, row), Math.min(before, row), row];
    before = candle[3];
    return candle;
  });
  const [open, high, low, close, volume] = [0, 1, 2, 3, 4].map((i) => candles.map((candle) => candle[i] ?? 1e6));
  const timestamp = rows.map((_, i) => (START + i) * 60_000);
  const file = {
    name: "bot",
    exchange: { name: "synthetic" },
    basic: { strategy: code, symbol: "AUSDT", time_frame: "1m", lot_long: 1, lot_short: 1, ...basic },
    options,
    [code]: section,
  };
  const bot = {
    name: "bot",
    symbol: "AUSDT",
    settings: readStrategy(file, "tester"),
    market: { instrument, minutes: toMinutes([{ timestamp, open, high, low, close, volume }], instrument) },
    alerts: Object.entries(alerts).map(([minute, action], i) => ({
      id: i + 1,
      minute: START + Number(minute),
      action,
    })),
  };
  const rules = readTesterConfig({ ...FREE, ...config }, START * 60_000);
  const detail = simulateInDetail({ start: START, end: START + rows.length, rules, bots: [bot] });
  return { ...detail, fills: detail.fills.map((f) => `${f.minute - START} ${f.slot} ${f.quantity}@${f.price}`) };
}
