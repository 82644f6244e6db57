import { join } from "node:path";
import { type Comparisons, workOut } from "../comparison/work-out.ts";
import { AlertLog } from "../data/alerts.ts";
import { CandleStore } from "../data/candle-store.ts";
import { MarketLoader } from "../exchanges/downloads/market-loader.ts";
import { usualCoin } from "../exchanges/names.ts";
import { Changes, type Topic } from "../platform/changes.ts";
import { type Close, closeAll } from "../platform/close-all.ts";
import { dataFolder } from "../platform/data-folder.ts";
import { closeDatabase, openDatabase, openReadOnly } from "../platform/database.ts";
import { AppError } from "../platform/errors.ts";
import { EventLog } from "../platform/events.ts";
import { lockFolder } from "../platform/folder-lock.ts";
import { pack } from "../platform/json-pieces.ts";
import { Link, type Port, type Remote, remote } from "../platform/link.ts";
import type { Logger, Loggers } from "../platform/logs.ts";
import { VERSION } from "../platform/package.ts";
import type { Platform } from "../platform/platform.ts";
import { Secrets } from "../platform/secrets.ts";
import type { ProgramFile } from "../settings/files/program-file.ts";
import { SettingsStore } from "../settings/store.ts";
import { Downloads } from "../tester/downloads.ts";
import { TesterSettings } from "../tester/files/tester-settings.ts";
import { needOfCandles } from "../tester/memory-budget.ts";
import { Results } from "../tester/results.ts";
import { Tester } from "../tester/tester.ts";
import type { Pool } from "../tester/work/pool.ts";
import { researchText } from "./messages.ts";
import type { ServerSide, Setup } from "./protocol.ts";

/** The process of a server that was killed may take a moment to notice. */
const LOCK_WAIT_MS = 20_000;

/** For a call whose answer nobody needs. It can only fail once the server has gone. */
const tell = (call: Promise<void>): void => void call.catch(() => {});

function loggerOf(log: Remote<Logger>): Logger {
  return {
    debug: (message) => tell(log.debug(message)),
    info: (message) => tell(log.info(message)),
    warn: (message, error) => tell(log.warn(message, error)),
    error: (message, error) => tell(log.error(message, error)),
  };
}

/** All that the research process holds, and what the server calls. `open` comes before any other call. */
export class Research {
  tester!: Tester;
  testerSettings!: TesterSettings;
  results!: Results;
  marketLoader!: MarketLoader;
  downloads!: Downloads;
  comparisons!: Comparisons;
  readonly secrets = new Secrets();
  readonly logs: Loggers;
  program!: ProgramFile;
  private readonly server: Remote<ServerSide>;
  private readonly given: Pick<Platform, "clock" | "env">;
  private readonly pool: Pool | undefined;
  private readonly opened: Close[] = [];

  constructor(port: Port, given: Pick<Platform, "clock" | "env">, pool?: Pool) {
    this.given = given;
    this.pool = pool;
    // A large result would hold the bots' thread while it is received, unless it comes in pieces.
    const link = new Link(port, this, (result) => (result === undefined ? undefined : pack(result)));
    this.server = remote<ServerSide>(link.call);
    const [general, tester] = [loggerOf(this.server.logs.general), loggerOf(this.server.logs.tester)];
    // The server has the log files, and their settings.
    this.logs = { general, tester, account: () => general, configure: () => {} };
  }

  async open({ version, root, lastProgram, lastDeath, copiedEventId }: Setup): Promise<void> {
    if (version !== VERSION) {
      throw new AppError(503, researchText.research_other_version({ server: version, installed: VERSION }));
    }
    const folder = dataFolder(root);
    this.opened.push(lockFolder(join(root, "tester", ".research"), LOCK_WAIT_MS));
    // Research only reads the bots' database, so that no write of theirs can wait for its lock.
    const bots = openReadOnly(folder.database);
    this.opened.push(() => bots.close());
    const database = openDatabase(folder.researchDatabase);
    this.opened.push(() => closeDatabase(database));

    const changes = new Changes();
    const basics = { ...this.given, folder, changes, database, secrets: this.secrets, logs: this.logs };
    const events = new EventLog(basics);
    events.deleteBefore(copiedEventId);
    const settings = new SettingsStore({ ...basics, events, database: bots, usualCoin, lastProgram });
    const common = { ...basics, events, settings, candles: new CandleStore({ settings }) };
    const marketLoader = new MarketLoader({ ...common, candleApis: this.server.candleApis });
    const tester = new Tester({ ...common, marketLoader, alerts: new AlertLog(bots), lastDeath }, this.pool);
    const { memory } = tester.context;
    this.program = settings.program;
    this.marketLoader = marketLoader;
    this.tester = tester;
    this.testerSettings = new TesterSettings(tester.context);
    this.comparisons = {
      workOut: (task) =>
        memory.holdForCall(needOfCandles(1, task.market.minutes.close.length), () =>
          workOut({ ...task, rules: settings.testerConfig.get() }),
        ),
    };
    this.results = new Results({ ...common, marketLoader, memory });
    this.downloads = new Downloads({ ...common, marketLoader });
    this.forward(changes);
    this.opened.push(
      () => marketLoader.stop(),
      () => tester.stop(),
    );
    await tester.start();
  }

  addSecrets(secrets: readonly string[]): void {
    for (const secret of secrets) this.secrets.add(secret);
  }

  /** Whether anything goes on that no call is waiting for. */
  async isBusy(): Promise<boolean> {
    return (await this.tester.isBusy()) || this.marketLoader.downloadStatus().active;
  }

  /** Whether a job reads or writes at, above or below this absolute path. */
  async usesPath(path: string): Promise<boolean> {
    // Reports must be on record before they can be deleted.
    await this.tester.experiments.ready();
    return this.tester.usesPath(path) || this.marketLoader.isDownloadingTo(path);
  }

  close(): Promise<void> {
    return closeAll(this.opened.splice(0));
  }

  private forward(changes: Changes): void {
    const waiting = new Set<Topic>();
    let download = this.marketLoader.downloadStatus();
    const send = (): void => {
      if (download !== this.marketLoader.downloadStatus()) {
        download = this.marketLoader.downloadStatus();
        tell(this.server.setDownload(download));
      }
      for (const topic of waiting) tell(this.server.announce(topic));
      waiting.clear();
    };
    changes.listen((topic) => {
      // A change is announced inside its transaction, and the server must not look before that has ended.
      if (waiting.size === 0) queueMicrotask(send);
      waiting.add(topic);
    });
  }
}
