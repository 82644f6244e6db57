import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import type { Candles } from "../../data/candles.ts";
import { byMonth, type Day, type DayRange, daysIn, daysTouched, describeDays, formatDay } from "../../data/days.ts";
import type { Intake } from "../../data/formats/intake.ts";
import { fundingHoles } from "../../data/funding.ts";
import { type Span, WHOLE_DAY } from "../../data/spans.ts";
import type { PairFolder } from "../../data/store/pair-folder.ts";
import { lowDiskFault } from "../../platform/disk.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import type { ArchiveClient } from "./archive-client.ts";
import { ARCHIVES, type Archive, readArchiveFile } from "./archives.ts";
import type { HistoryApi, ListedPair } from "./history-api.ts";
import { inParallel } from "./retry.ts";
import type { Source } from "./sources.ts";

const PARALLEL_DAYS = 4;
/** From this many missing days on, a month's one file is quicker than the days' own. */
const DAYS_WORTH_A_MONTH = 8;
/** Until then a day that is empty or stops early may only be late. */
const SETTLED_AFTER_DAYS = 3;
/** A pair that the exchange does not list is looked for in the archive on one day in so many, before all are tried. */
const PROBE_EVERY_DAYS = 14;

export interface PairRequest {
  pair: PairFolder;
  /** Closed days only. */
  range: DayRange;
  /** The minutes that need funding rates, if any do. */
  funding: Span | undefined;
  /** Fetch the trading rules even when no day is missing. */
  wantRules: boolean;
  signal: AbortSignal;
  /** Told after each missing day that is dealt with. */
  onDay(done: number, total: number): void;
}

export interface PairOutcome {
  downloadedDays: number;
  /** Why some of it could not be had. What did arrive is stored all the same. */
  fault: AppError | undefined;
}

export interface PairDownloadParts extends Pick<Platform, "clock" | "env"> {
  source: Source;
  api: HistoryApi;
  archives: ArchiveClient;
}

/** Days without a whole file, apart from those that the exchange is known not to have. */
export async function missingDays(pair: PairFolder, range: DayRange): Promise<Day[]> {
  const present = new Set((await pair.list(range)).files.map((file) => file.day));
  const [partial, noData] = [pair.partialDays(), pair.noDataDays()];
  return daysIn(range).filter((day) => !noData.has(day) && (!present.has(day) || partial.has(day)));
}

/** Fetches what one pair lacks. Each day is stored as soon as it is whole, so a later download goes on from there. */
export class PairDownload {
  private readonly parts: PairDownloadParts;
  private readonly request: PairRequest;
  private readonly archive: Archive | undefined;
  private readonly faults: string[] = [];
  private readonly missing = new Set<Day>();
  /** Days that the archive has said it lacks, as against those that it could not be asked for. */
  private readonly notArchived = new Set<Day>();
  private readonly downloaded: Day[] = [];
  private total = 0;

  constructor(parts: PairDownloadParts, request: PairRequest) {
    this.parts = parts;
    this.request = request;
    this.archive = parts.source.archive && ARCHIVES[parts.source.archive];
  }

  async isNeeded(): Promise<boolean> {
    const { pair, range, wantRules } = this.request;
    return (
      (wantRules && this.lacksRules()) || this.fundingHoles().length > 0 || (await missingDays(pair, range)).length > 0
    );
  }

  /** Rejects only when it is aborted. */
  async run(): Promise<PairOutcome> {
    try {
      // Another download may have done the work while this one waited.
      if (await this.isNeeded()) await this.fetchAll();
      return { downloadedDays: this.downloaded.length, fault: undefined };
    } catch (error) {
      this.request.signal.throwIfAborted();
      return {
        downloadedDays: this.downloaded.length,
        fault: error instanceof AppError ? error : new AppError(500, messageOf(error)),
      };
    }
  }

  private lacksRules(): boolean {
    return this.request.pair.exists() && !this.request.pair.instrument();
  }

  private async fetchAll(): Promise<void> {
    const { pair, range, signal } = this.request;
    for (const day of await missingDays(pair, range)) this.missing.add(day);
    this.total = this.missing.size;
    this.requireDisk();
    this.request.onDay(0, this.total);

    let listed: ListedPair | undefined;
    const answered = await this.tolerate(async () => {
      listed = await this.parts.api.find(pair.symbol, signal);
    });
    const unlisted = answered && !listed;
    const archived = await this.tolerate(() => this.fromArchive(unlisted && !pair.exists()));
    if (unlisted && archived && !pair.exists()) {
      throw new AppError(
        400,
        `${pair.exchange} has no pair ${pair.symbol}. Check the symbol; tester_exchange_symbols lists them`,
      );
    }
    if (listed) await this.fromApi(listed);
    else if (unlisted && this.archive) this.markEmpty([...this.notArchived]);
    else if (unlisted) this.faults.push(`${pair.exchange} no longer lists the pair`);
    if (listed && this.lacksRules()) pair.saveInstrument(listed.instrument);
    await pair.fillCache(this.downloaded);
    const funded = pair.exists() ? await this.fetchFunding(listed) : true;

    const lacking = [
      ...(this.missing.size > 0 ? [describeDays([...this.missing])] : []),
      ...(funded ? [] : ["the funding rates"]),
    ];
    if (lacking.length === 0 || this.faults.length === 0) return;
    const causes = [...new Set(this.faults)].join("; ");
    throw new AppError(
      502,
      `Could not download ${lacking.join(" and ")} of ${pair.label} (${causes}). Try again later, or import the files`,
    );
  }

  /** Notes a source's failure, since another source may still have the days. A full disk ends everything. */
  private async tolerate(step: () => Promise<void>): Promise<boolean> {
    try {
      await step();
      return true;
    } catch (error) {
      this.request.signal.throwIfAborted();
      this.requireDisk();
      this.faults.push(messageOf(error).slice(0, 300));
      return false;
    }
  }

  private requireDisk(): void {
    const fault = lowDiskFault(this.request.pair.path, this.parts.env);
    if (fault) throw new AppError(409, `The download of ${this.request.pair.label} stopped. ${fault}`);
  }

  private archiveFile(address: Archive["daily"], date: string): Promise<Intake | undefined> {
    const { pair, signal } = this.request;
    const url = address(encodeURIComponent(pair.symbol), date);
    return readArchiveFile(this.parts.archives, {
      url,
      checksums: this.archive?.checksums ?? false,
      nowMs: this.parts.clock.now(),
      signal,
    });
  }

  private isOver(month: string): boolean {
    return month < formatDay(Math.floor(this.parts.clock.now() / DAY_MS)).slice(0, 7);
  }

  private async fromArchive(doubtful: boolean): Promise<void> {
    if (!this.archive) return;
    const { daily, monthly } = this.archive;
    const take = async (intake: Intake | undefined, days: readonly Day[]): Promise<void> => {
      const held = intake?.candles.days() ?? [];
      for (const day of days)
        if (intake && held.includes(day)) await this.store(day, intake.candles.on(day), WHOLE_DAY);
    };
    const byDay = (days: Day[]): Promise<void> =>
      inParallel(days, PARALLEL_DAYS, async (day) => {
        await take(await this.archiveFile(daily, formatDay(day)), [day]);
        if (this.missing.has(day)) this.notArchived.add(day);
      });
    const untried = (): Day[] => [...this.missing].filter((day) => !this.notArchived.has(day));

    if (monthly) {
      const months = [...byMonth(untried(), (day) => day)].filter(
        ([month, days]) => days.length >= DAYS_WORTH_A_MONTH && this.isOver(month),
      );
      await this.tolerate(() =>
        inParallel(months, 2, async ([month, days]) => take(await this.archiveFile(monthly, month), days)),
      );
    }
    if (doubtful && this.downloaded.length === 0) {
      await byDay(untried().filter((_, index) => index % PROBE_EVERY_DAYS === 0));
      if (this.downloaded.length === 0) return;
    }
    await byDay(untried());
  }

  private async fromApi(listed: ListedPair): Promise<void> {
    const mayBeArchived = (day: Day): boolean => this.archive !== undefined && !this.notArchived.has(day);
    const markEmpty = (days: Day[]): void => this.markEmpty(days.filter((day) => !mayBeArchived(day)));
    const beforeListing = (day: Day): boolean => (day + 1) * DAY_MS <= (listed.sinceMs ?? 0);
    markEmpty([...this.missing].filter(beforeListing));
    // Newest first: some exchanges keep only weeks, and refuse anything older.
    const days = [...this.missing].filter((day) => !beforeListing(day)).reverse();
    await this.tolerate(() =>
      inParallel(days, PARALLEL_DAYS, async (day) => {
        const candles = await this.parts.api.day(listed, day, this.request.signal);
        const lastMs = candles.timestamp.at(-1);
        if (lastMs === undefined) return markEmpty([day]);
        const reached = (lastMs - day * DAY_MS) / MINUTE_MS + 1;
        await this.store(day, candles, this.isSettled(day) ? WHOLE_DAY : [0, reached]);
      }),
    );
  }

  private isSettled(day: Day): boolean {
    return (day + SETTLED_AFTER_DAYS) * DAY_MS <= this.parts.clock.now();
  }

  private async store(day: Day, candles: Candles, span: Span): Promise<void> {
    this.request.signal.throwIfAborted();
    this.requireDisk();
    await this.request.pair.write([{ day, candles, spans: [span] }]);
    this.downloaded.push(day);
    this.finish([day]);
  }

  private markEmpty(days: readonly Day[]): void {
    this.request.pair.addNoDataDays(days.filter((day) => this.isSettled(day)));
    this.finish(days);
  }

  private finish(days: readonly Day[]): void {
    for (const day of days) this.missing.delete(day);
    this.request.onDay(this.total - this.missing.size, this.total);
  }

  private fundingHoles(): Span[] {
    const { pair, funding } = this.request;
    if (!funding || !this.parts.source.funding) return [];
    const noData = pair.noDataDays();
    const traded = ([start, end]: Span): boolean => daysIn(daysTouched(start, end - 1)).some((day) => !noData.has(day));
    return fundingHoles(pair.funding(), ...funding).filter(traded);
  }

  /** False when a source failed and holes remain. */
  private async fetchFunding(listed: ListedPair | undefined): Promise<boolean> {
    const { pair, signal } = this.request;
    const address = this.archive?.monthlyFunding;
    if (address) {
      const days = this.fundingHoles().flatMap((hole) => daysIn(daysTouched(...hole)));
      const months = [...byMonth(days, (day) => day).keys()].filter((month) => this.isOver(month));
      await this.tolerate(() =>
        inParallel(months, PARALLEL_DAYS, async (month) =>
          pair.addFunding((await this.archiveFile(address, month))?.funding ?? new Map()),
        ),
      );
    }
    if (!listed) return this.fundingHoles().length === 0;
    return this.tolerate(async () => {
      for (const hole of this.fundingHoles()) pair.addFunding(await this.parts.api.funding(listed, hole, signal));
    });
  }
}
