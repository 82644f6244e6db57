import type { AlertLog } from "../data/alerts.ts";
import type { MarketData } from "../exchanges/history/market-data.ts";
import type { Platform } from "../platform/platform.ts";
import type { SettingsStore } from "../settings/index.ts";

/** What the tester is built from. */
export type TesterParts = Platform & { settings: SettingsStore; marketData: MarketData; alerts: AlertLog };
