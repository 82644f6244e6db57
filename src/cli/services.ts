import { mkdirSync } from "node:fs";
import { Access } from "../access/access.ts";
import { pruneAudit } from "../access/audit-pruning.ts";
import { Webhooks } from "../access/webhooks.ts";
import { BalanceHistory } from "../admin/balance-history.ts";
import { Retention } from "../admin/retention.ts";
import type { Services } from "../api/services.ts";
import { EVENTS_MARGIN_MS } from "../comparison/comparison.ts";
import { DailyComparison } from "../comparison/daily-comparison.ts";
import { AlertLog } from "../data/alerts.ts";
import { CandleStore } from "../data/candle-store.ts";
import { candleApisOf } from "../exchanges/downloads/candle-api.ts";
import { MarketLoader } from "../exchanges/downloads/market-loader.ts";
import { usualCoin } from "../exchanges/names.ts";
import { Exchanges } from "../exchanges/remote/exchanges.ts";
import { Fleet } from "../live/fleet.ts";
import { FileEdits } from "../memory/file-edits.ts";
import { Notes } from "../memory/notes.ts";
import { Changes } from "../platform/changes.ts";
import { CheckIn } from "../platform/check-in.ts";
import { type Clock, systemClock } from "../platform/clock.ts";
import { closeAll } from "../platform/close-all.ts";
import { dataFolder } from "../platform/data-folder.ts";
import { closeDatabase } from "../platform/database.ts";
import { DatabaseKeeper, openFolderDatabase } from "../platform/database-keeper.ts";
import { EventLog } from "../platform/events.ts";
import { Logs } from "../platform/logs.ts";
import { journalMarkIn } from "../platform/mark.ts";
import { Notifier } from "../platform/notifier.ts";
import type { Environment, Platform } from "../platform/platform.ts";
import { Secrets } from "../platform/secrets.ts";
import { Telegram } from "../platform/telegram.ts";
import type { Launcher } from "../research/protocol.ts";
import { ResearchProcess } from "../research/research-process.ts";
import { ScriptThread } from "../scripts/thread.ts";
import { scriptSection } from "../settings/scripts/section.ts";
import { SettingsStore } from "../settings/store.ts";
import { Sharing } from "../tester/files/sharing.ts";
import { TesterFiles } from "../tester/files/tester-files.ts";
import { Scripts } from "../tester/work/scripts.ts";

export interface BuildOptions {
  dir: string;
  clock?: Clock;
  env?: Environment;
  shutDown?: () => void;
  /** How research is started. A process of its own keeps the system's time, whatever `clock` is. */
  launch?: Launcher;
}

export interface BuiltServices extends Services {
  exchanges: Exchanges;
  /** Begins the background work: watching files, the queue and the bots. A one-off command leaves it out. */
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** Builds the program from its parts, each from those below it. Nothing runs until `start`. */
export function buildServices(options: BuildOptions): BuiltServices {
  const { clock = systemClock, env = process.env, shutDown = () => {} } = options;
  const folder = dataFolder(options.dir);
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
  const basics = { folder, clock, env, secrets: new Secrets(), changes: new Changes() };
  const opened = openFolderDatabase(folder);
  const events = new EventLog({ ...basics, ...opened });
  const platform: Platform = { ...basics, ...opened, events, logs: new Logs(basics) };

  const telegram = new Telegram(platform);
  const settings = new SettingsStore({ ...platform, telegram, usualCoin });
  const alerts = new AlertLog(platform.database);
  const common = { ...platform, settings, telegram, alerts };
  const notifier = new Notifier(common);
  const candles = new CandleStore(common);
  const exchanges = new Exchanges(common);
  const candleApis = candleApisOf({ exchanges, clock });
  const marketLoader = new MarketLoader({ ...common, candles, candleApis });
  const research = new ResearchProcess({ ...common, candleApis, launch: options.launch });
  const { tester, testerSettings, results, downloads, comparisons } = research.calls;
  // Live strategies need their scripts compiled, so that does not depend on research.
  const scripts = new Scripts(basics.secrets);
  const testerFiles = new TesterFiles({ ...common, candles, marketLoader });
  const fleet = new Fleet({
    scriptRunner: new ScriptThread(),
    ...common,
    telegram: notifier,
    exchanges,
    marketLoader,
    journalMark: journalMarkIn(folder.root),
    latestAlert: (name, symbol) => alerts.current(name, symbol),
  });
  const balanceHistory = new BalanceHistory({ ...common, fleet });
  const dailyComparison = new DailyComparison({
    ...common,
    telegram: notifier,
    fleet,
    scripts,
    comparisons,
    marketLoader,
  });
  const webhooks = new Webhooks({ ...common, fleet });
  const checkIn = new CheckIn({ ...common, fleet });
  const access = new Access(common);
  const retention = new Retention({
    ...common,
    byAge: {
      event_days: (beforeMs) => events.prune(beforeMs),
      bot_event_days: (beforeMs) => fleet.pruneEvents(beforeMs - EVENTS_MARGIN_MS),
      audit_days: (beforeMs) => pruneAudit(platform.database, beforeMs),
      balance_days: (beforeMs) => balanceHistory.prune(beforeMs),
    },
    always: [() => fleet.deleteForgotten(), () => balanceHistory.deleteForgotten(), () => alerts.deleteExcess()],
  });
  // It starts last, so that a loss is reported again after a start that failed before the bots knew of it.
  const keeper = new DatabaseKeeper(platform);

  const running = [
    settings,
    telegram,
    notifier,
    exchanges,
    marketLoader,
    fleet,
    balanceHistory,
    research,
    dailyComparison,
    access,
    new FileEdits(common),
    checkIn,
    retention,
    keeper,
  ];
  return {
    ...common,
    candles,
    exchanges,
    marketLoader,
    research,
    ...{ tester, testerSettings, results, downloads, comparisons },
    scripts,
    testerFiles,
    sharing: new Sharing(common, testerFiles),
    fleet,
    balanceHistory,
    retention,
    webhooks,
    access,
    notes: new Notes(common),
    shutDown,
    async start() {
      for (const part of running) await part.start();
      // From now on bots are running, so a script that is edited by hand is compiled on another thread.
      settings.strategies.prepareEditsWith((edited) => scriptSection(edited) && scripts.prepare(edited));
    },
    stop: () =>
      closeAll([
        () => closeDatabase(platform.database),
        ...[platform.logs, scripts, ...running].map((part) => () => part.stop()),
      ]),
  };
}
