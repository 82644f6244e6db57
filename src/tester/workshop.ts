import type { AlertLog } from "../data/alerts.ts";
import type { MarketData } from "../exchanges/history/market-data.ts";
import type { Logger } from "../platform/logs.ts";
import type { Platform } from "../platform/platform.ts";
import type { SettingsStore } from "../settings/index.ts";
import type { ReportFolders } from "./history/report-folder.ts";
import type { Plan } from "./plan/plan.ts";
import type { Speed } from "./speed.ts";
import type { Pool } from "./work/pool.ts";

export type TesterParts = Platform & { settings: SettingsStore; marketData: MarketData; alerts: AlertLog };

/** What single runs and full runs both work with. */
export interface Workshop extends TesterParts {
  pool: Pool;
  reportFolders: ReportFolders;
  speed: Speed;
}

/** Writes to `TESTER_*.log` when the plan's config asks for it. */
export function logOf({ logs }: Workshop, plan: Plan): Logger["info"] {
  return (message) => {
    if (plan.config.use_logger) logs.tester.info(`${plan.reportFolder} ${plan.id}: ${message}`);
  };
}
