import { existsSync, readdirSync } from "node:fs";
import type { Services } from "../api/services.ts";
import { DAY_MS } from "../core/time.ts";
import { draftStrategy, type StrategySettings } from "../settings/index.ts";

/** What a new volume or a file manager leaves in a folder that nobody has used. */
const NOT_CONTENT = ["burrow.lock", "lost+found", ".DS_Store"];
const TESTED_DAYS = 30;

export function isEmptyFolder(path: string): boolean {
  return !existsSync(path) || readdirSync(path).every((name) => NOT_CONTENT.includes(name));
}

function draft(name: string, symbol: string, strategy: string, time_frame: string): StrategySettings {
  const settings = draftStrategy({ name, exchange: "synthetic", account: "demo", symbol, strategy, time_frame });
  return { ...settings, description: "A demo on generated prices" };
}

/** Levels close to the price, so that a bot on a short time frame trades within minutes. */
function nearLevels(distance: number): object {
  return {
    ma_long: { len: 3, multiplier: 1 - distance },
    ma_short: { len: 3, multiplier: 1 + distance },
    ma_close_long: { len: 3, multiplier: 1.0005 },
    ma_close_short: { len: 3, multiplier: 0.9995 },
    distance_filter: 0.05,
  };
}

/** A paper account on generated prices, a few running bots, and something to mine. It needs no network and no keys. */
export function seedDemo({ settings, clock }: Pick<Services, "settings" | "clock">): void {
  settings.program.set({ use_mcp: true });
  settings.accounts.save({ name: "demo", exchange: "synthetic", mode: "paper" });

  const bots = [
    { ...draft("BTC dips", "BTCUSDT", "mrs2", "1m"), mrs2: nearLevels(0.001) },
    { ...draft("ETH dips", "ETHUSDT", "mrs2", "5m"), mrs2: nearLevels(0.002) },
    draft("SOL trend", "SOLUSDT", "zigzag", "1m"),
  ];
  for (const bot of bots) settings.strategies.save({ ...bot, is_runing: true });

  settings.testerFolders.open("").save(draft("XRP dips", "XRPUSDT", "mrs2", "1h"));
  const day = (daysAgo: number): string => new Date(clock.now() - daysAgo * DAY_MS).toISOString().slice(0, 10);
  settings.testerConfig.update({
    name_comment: "demo",
    comment: "A demo on generated prices",
    StartDate: day(TESTED_DAYS),
    EndDate: day(0),
    WarmupDays: 2,
    parameter_mining: [
      { name: "settings[*].mrs2.ma_long.len", start: 3, end: 8, step: 1 },
      { name: "settings[*].mrs2.ma_long.multiplier", start: 0.975, end: 0.995, step: 0.005 },
    ],
  });
}
