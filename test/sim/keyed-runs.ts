import { registerStrategy } from "../../src/core/strategies/index.ts";
import { parseTimeFrame } from "../../src/core/time.ts";
import { readStrategy } from "../../src/settings/index.ts";
import { stateful } from "../support/stateful-strategy.ts";
import { dice, randomRun } from "./random-runs.ts";
import { scrambled } from "./scrambled-strategy.ts";

export const KEYED = [stateful, scrambled];
for (const strategy of KEYED) registerStrategy(strategy);

/** One bot with a wallet that outlasts it, which first decides at the start. Undefined when the candles do not allow that. */
export function keyedRun(seed, { code }, { withOptions = false } = {}) {
  const { pick, between, sometimes, chance } = dice(seed + 1e6);
  const run = randomRun(seed, code);
  const [bot] = run.bots;
  const { minutes } = bot.market;
  const time_frame = pick("1m", "3m", "5m", "15m");
  const barMinutes = parseTimeFrame(time_frame).minutes;
  const start = Math.ceil(run.start / barMinutes) * barMinutes;
  if (minutes.first > start - 720) return undefined;
  const sizes = { lot_long: pick(2, 15), lot_short: pick(2, 15), leverage: pick(20, 50), cross_margin: chance(0.8) };
  const stops = { stop_loss_long: sometimes(0.4, between(0.1, 2)), stop_loss_short: sometimes(0.4, between(0.1, 2)) };
  const basic = { ...bot.settings.basic, time_frame, ...sizes };
  const settings = readStrategy(
    { ...bot.settings, basic, options: withOptions ? bot.settings.options : stops },
    "tester",
  );
  const account = {
    open_positions_limiter: 0,
    close_by_margin: { enabled: false, profit_balance: 0, loss_balance: 0 },
  };
  const rules = { ...run.rules, account, InitialBalance: 1e9, maintenance_margin_rate: 0.005 };
  const end = Math.min(run.end, minutes.first + minutes.close.length);
  return { start, end, rules, barMinutes, bots: [{ ...bot, settings }] };
}
