import { expect, test } from "vitest";
import { buildBars } from "../../core/bars.ts";
import { toMinutes } from "../../core/minutes.ts";
import { MINUTE_MS, parseTimeFrame } from "../../core/time.ts";
import { readStrategy, readTesterConfig } from "../../settings/index.ts";
import { replayInStages } from "./replay.ts";

const FIRST = Date.UTC(2025, 0, 6) / MINUTE_MS;
const instrument = { tick_size: 1, qty_step: 1, min_qty: 1, min_notional: 0 };

/** A long that its stop loss ends in minute 3, a save just after, and a second alert. Answers the slots that fill. */
function slotsFilled(pausesAfterLoss: boolean) {
  const close = [100, 100, 100, 80, 80, 80, 80, 80];
  const open = [100, ...close.slice(0, -1)];
  const timestamp = close.map((_, index) => (FIRST + index) * MINUTE_MS);
  const minutes = toMinutes([{ timestamp, open, high: open, low: close, close, volume: close }], instrument);
  const file = {
    name: "bot",
    exchange: { name: "synthetic" },
    basic: { strategy: "webhook", symbol: "AUSDT", time_frame: "1m", lot_long: 1 },
    options: { stop_loss_long: 10, pause_trading_after_loss: pausesAfterLoss, loss_size: 5 },
  };
  const bars = buildBars(minutes, parseTimeFrame("1m"), FIRST);
  const save = { kind: "settings", settings: readStrategy(file, "tester"), bars, late: false };
  const [{ fills }] = replayInStages({
    start: FIRST + 1,
    end: FIRST + close.length,
    market: { instrument, minutes },
    rules: readTesterConfig({ WarmupDays: 0, FundingRate: 0 }, FIRST * MINUTE_MS),
    events: [
      { ...save, minute: FIRST },
      { kind: "permission", cause: "pause", permission: "all", withdraws: false, minute: FIRST, late: false },
      { ...save, minute: FIRST + 4 },
    ],
    alerts: [1, 6].map((at) => ({ id: FIRST + at, minute: FIRST + at, action: "long" })),
    wallets: new Float64Array(close.length).fill(10_000),
  });
  return fills.map((fill) => fill.slot);
}

test("a loss pauses a replay even when its settings change right after the closing fill", () => {
  expect(slotsFilled(false)).toEqual(["long1", "stop_loss", "long1"]);
  expect(slotsFilled(true)).toEqual(["long1", "stop_loss"]);
});
