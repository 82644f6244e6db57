import type { Alert } from "../core/strategy.ts";
import type { Logs } from "../platform/logs.ts";
import type { Platform } from "../platform/platform.ts";
import type { Random } from "../platform/random.ts";
import type { Telegram } from "../platform/telegram.ts";
import type { Journal } from "./store/journal.ts";
import type { UnjournalledOrders } from "./store/unjournalled.ts";
import type { Venues } from "./venues.ts";

/** What accounts, pairs and bots are built on. */
export interface LiveParts extends Pick<Platform, "clock" | "changes"> {
  logs: Pick<Logs, "general" | "account" | "bot">;
  telegram: Pick<Telegram, "notify">;
  journal: Journal;
  unjournalled: UnjournalledOrders;
  venues: Venues;
  random: Random;
  /** For a strategy that reads alerts. */
  latestAlert(strategy: string, symbol: string): Alert | undefined;
  /** Where the history of a bot that first plays at this minute starts. */
  historyStart(firstPlayMinute: number): number;
}
