import type { CandleApis } from "../exchanges/downloads/candle-api.ts";
import { type DownloadStatus, IDLE_DOWNLOAD, isoSeconds } from "../exchanges/downloads/download-status.ts";
import type { Cancel } from "../platform/clock.ts";
import { AppError } from "../platform/errors.ts";
import { type Remote, remote } from "../platform/link.ts";
import { type Text, textOf } from "../platform/messages.ts";
import { VERSION } from "../platform/package.ts";
import type { Platform } from "../platform/platform.ts";
import type { SettingsStore } from "../settings/store.ts";
import { holdoutViewOf } from "../tester/holdout/status.ts";
import type { HoldoutView } from "../tester/holdout/views.ts";
import type { Tester } from "../tester/tester.ts";
import { hasUnrecordedReports } from "../tester/unrecorded.ts";
import type { StatusView } from "../tester/views.ts";
import { launchProcess } from "./launch.ts";
import { researchText } from "./messages.ts";
import type { Launcher, ServerSide, Setup } from "./protocol.ts";
import { Records } from "./records.ts";
import type { Research } from "./research.ts";
import { Died, Session } from "./session.ts";

/** What the server may call in the research process. Any call starts it. */
export interface ResearchCalls {
  tester: Remote<Omit<Tester, "context" | "scripts" | "start" | "stop" | "status" | "untilIdle">>;
  testerSettings: Remote<Research["testerSettings"]>;
  results: Remote<Research["results"]>;
  downloads: Remote<Research["downloads"]>;
  comparisons: Remote<Research["comparisons"]>;
}

type Parts = Platform & { settings: SettingsStore; candleApis: CandleApis; launch?: Launcher | undefined };

export const IDLE_MS = 60_000;
/** The pauses before it is started again for its jobs, as it dies again and again. */
const RESTART_PAUSES_MS = [0, 1000, 2000, 4000, 8000, 30_000];
/** A process that has lived this long did not die of starting. */
const SETTLED_MS = 300_000;
/** Looks at a job, which are put to the next process, since the job goes on there. */
const REPEATED = [
  "usesPath",
  "tester.status",
  "tester.untilIdle",
  "tester.untilDownloaded",
  "tester.singleRuns.run",
  "tester.singleRuns.batch",
  "tester.searches.wait",
  "tester.portfolios.get",
];
const MAX_REPEATS = 6;
const STARTS_RUN = /^tester\.start/;

/** Starts the research process when it is needed, ends it when it is idle, and starts it again for its jobs if it dies. */
export class ResearchProcess {
  readonly calls = remote<ResearchCalls>((path, given) => this.call(path, given)) as ResearchCalls;
  /** It outlasts the process. */
  download: DownloadStatus = IDLE_DOWNLOAD;
  private readonly parts: Parts;
  private readonly records: Records;
  private session: Session | undefined;
  private isStopped = false;
  private callsUnderWay = 0;
  private cancelIdle: Cancel | undefined;
  private cancelRestart: Cancel | undefined;
  private deaths: { count: number; how?: Text } = { count: 0 };

  constructor(parts: Parts) {
    this.parts = parts;
    this.records = new Records(parts);
  }

  /** Undefined while there is no process. */
  get pid(): number | undefined {
    return this.session?.pid;
  }

  async start(): Promise<void> {
    this.attempt(() => {
      this.records.moveOldTables();
      this.records.copyEvents();
      if (this.records.hasUnfinishedJobs() || hasUnrecordedReports(this.parts.folder)) this.launch();
    });
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.cancelRestart?.();
    await this.session?.close();
    this.records.close();
  }

  /** Neither starts the process nor keeps it. It can first wait until nothing runs. */
  async status(waitSeconds = 0, signal?: AbortSignal): Promise<StatusView> {
    if (waitSeconds > 0 && this.mayHaveJobs()) await this.ask(["tester", "untilIdle"], [waitSeconds, signal]);
    if (this.mayHaveJobs()) return (await this.ask(["tester", "status"], [])) as StatusView;
    return { run: this.records.lastFullRun(), ...NO_JOBS };
  }

  /** Whether a job reads or writes at, above or below this absolute path. */
  async usesPath(path: string): Promise<boolean> {
    return this.mayHaveJobs() && (await this.ask(["usesPath"], [path])) === true;
  }

  holdout(): HoldoutView | null {
    return holdoutViewOf(this.parts.settings.program.get().holdout, (start) => {
      // Every page asks for this. While the looks cannot be counted, none can be taken either.
      let looks = Number.POSITIVE_INFINITY;
      this.attempt(() => {
        looks = this.records.looksFrom(start);
      });
      return looks;
    });
  }

  private mayHaveJobs(): boolean {
    return (this.session !== undefined && !this.session.isClosing) || this.cancelRestart !== undefined;
  }

  private async call(path: string[], given: unknown[]): Promise<unknown> {
    this.callsUnderWay++;
    try {
      return await this.ask(path, given);
    } finally {
      this.callsUnderWay--;
      this.endWhenIdle();
    }
  }

  private async ask(path: string[], given: unknown[]): Promise<unknown> {
    for (let repeats = 0; ; repeats++) {
      while (this.session?.isClosing) await this.session.ended;
      if (this.isStopped) throw new AppError(503, researchText.research_stopping());
      try {
        this.session?.noteProgram(this.lastProgram());
        return await (this.session ?? this.launch(STARTS_RUN.test(path.join(".")))).call(path, given);
      } catch (error) {
        if (!(error instanceof Died) || !REPEATED.includes(path.join(".")) || repeats === MAX_REPEATS) throw error;
      }
    }
  }

  private launch(isForRun = false): Session {
    const { launch = launchProcess, env, folder, secrets, clock } = this.parts;
    this.cancelRestart?.();
    this.cancelRestart = undefined;
    this.records.open();
    const setup = {
      version: VERSION,
      root: folder.root,
      lastProgram: this.lastProgram(),
      lastDeath: this.deaths.how,
      copiedEventId: this.records.copiedEventId(),
    };
    const session = new Session(launch(env, isForRun), this.serverSide(), setup, secrets);
    const startedMs = clock.now();
    this.session = session;
    void session.ended.then((how) => this.onEnded(how, clock.now() - startedMs));
    this.endWhenIdle();
    return session;
  }

  private lastProgram(): Setup["lastProgram"] {
    const { program } = this.parts.settings;
    return program.wasNeverRead() ? undefined : program.get();
  }

  private serverSide(): ServerSide {
    const { logs, candleApis, changes } = this.parts;
    return {
      logs,
      candleApis,
      announce: (topic) => {
        if (topic === "events") this.attempt(() => this.records.copyEvents());
        else changes.announce(topic);
      },
      setDownload: (status) => {
        this.download = status;
      },
    };
  }

  private endWhenIdle(): void {
    const { session } = this;
    this.cancelIdle?.();
    if (!session) return;
    const cancel = this.parts.clock.after(IDLE_MS, async () => {
      const isBusy = await session.call(["isBusy"], []).catch(() => false);
      // A call that has ended meanwhile has set a new timer, and may have queued a job.
      if (this.cancelIdle !== cancel || this.session !== session) return;
      if (isBusy || this.callsUnderWay > 0) this.endWhenIdle();
      else await session.close();
    });
    this.cancelIdle = cancel;
  }

  private onEnded(how: Text | undefined, livedMs: number): void {
    const { clock, logs, changes, events } = this.parts;
    this.session = undefined;
    this.cancelIdle?.();
    this.attempt(() => this.records.copyEvents());
    const count = how && livedMs < SETTLED_MS ? this.deaths.count : 0;
    this.deaths = how ? { count: count + 1, how } : { count: 0 };
    if (!how) return;

    const message = researchText.research_died({ how });
    logs.general.error(textOf(message));
    this.attempt(() => {
      if (!this.download.active) return;
      const ending = { status: "Failed", message: researchText.research_download_lost({ how }) } as const;
      this.download = { ...this.download, ...ending, active: false, finished_utc: isoSeconds(clock.now()) };
      events.add({ kind: "job", job: "download", id: null, ...ending, report_folder: null });
    });
    changes.announce("tester");
    this.attempt(() => {
      if (this.isStopped || !this.records.hasUnfinishedJobs()) return;
      const pauseMs = RESTART_PAUSES_MS[Math.min(count, RESTART_PAUSES_MS.length - 1)] ?? 0;
      this.cancelRestart = clock.after(pauseMs, () => this.attempt(() => this.launch()));
    });
  }

  /** A fault of research, such as a damaged file or a full disk, must not reach the bots. */
  private attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.parts.logs.general.error(`Research, which keeps its jobs in ${this.parts.folder.researchDatabase}`, error);
    }
  }
}

const NO_JOBS = { queue: [], wizard_runs: 0, wizard_run_ids: [], batches: [], portfolio_ids: [] };
