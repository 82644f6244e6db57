import type { AlertLog } from "../data/alerts.ts";
import type { MarketLoader } from "../exchanges/downloads/market-loader.ts";
import type { Platform } from "../platform/platform.ts";
import type { SettingsStore } from "../settings/index.ts";

/** What the tester is built from. */
export type TesterParts = Platform & { settings: SettingsStore; marketLoader: MarketLoader; alerts: AlertLog };
