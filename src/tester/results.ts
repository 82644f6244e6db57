import { statSync } from "node:fs";
import type { Reader } from "../data/holdout.ts";
import { AppError, causeOf } from "../platform/errors.ts";
import type { StrategySettings } from "../settings/index.ts";
import type { HeatMapQuery } from "./analysis/mining/heat-map.ts";
import type { RobustnessQuery } from "./analysis/mining/robustness.ts";
import type { TopQuery } from "./analysis/mining/top.ts";
import type { OriginVerdict } from "./analysis/overfitting/origin.ts";
import { analyse } from "./analysis/pool.ts";
import { bytesToRead, LISTS, type ReportPath } from "./analysis/reading/load.ts";
import type { PortfolioQuery } from "./analysis/reading/portfolio.ts";
import type { PortfolioAnalysis, ReportSummary } from "./analysis/reading/replies.ts";
import type { SectionQuery, SectionReply } from "./analysis/reading/sections.ts";
import type { MiningHeatMap, MiningRobustness, MiningTop } from "./analysis/replies.ts";
import type { Overfitting } from "./analysis/verdict-replies.ts";
import { recordPlace } from "./experiments.ts";
import { type FileParts, type Root, TesterFiles } from "./files/tester-files.ts";
import { type MemoryBudget, needOfReading, needOfSaving } from "./memory-budget.ts";
import { testerText } from "./messages.ts";

/** A query as a caller puts it, before its paths are checked and made absolute. */
type Asked<Query, Place> = Omit<Query, "directory" | "report" | "folders"> & Place;

type Parts = FileParts & { memory: MemoryBudget };

type VerdictQuery = Partial<Record<"report_folder" | "search_id" | "path", string | undefined>>;

/** Reads what runs have left behind. Anything whose cost grows with a file goes to the analysis thread. */
export class Results {
  private readonly files: TesterFiles;
  private readonly parts: Parts;

  constructor(parts: Parts) {
    this.parts = parts;
    this.files = new TesterFiles(parts);
  }

  snapshot(root: Root, path: string, reader: Reader): Promise<ReturnType<TesterFiles["readJson"]>> {
    const { size } = statSync(this.files.file(root, path, reader));
    return this.parts.memory.holdForCall(needOfReading(size), async () => this.files.readJson(root, path, reader));
  }

  saveSnapshot(...given: Parameters<TesterFiles["saveSnapshot"]>): Promise<{ created: boolean }> {
    return this.parts.memory.holdForCall(needOfSaving(given), async () => this.files.saveSnapshot(...given));
  }

  report(query: Asked<SectionQuery, { path: string }>): Promise<SectionReply> {
    const report = this.reportPath(query.path);
    const { sections = [], trades_limit, pageCharacters } = query;
    const hasRows = sections.length === 0 || LISTS.some((name) => sections.includes(name));
    const rows = trades_limit ?? (pageCharacters === undefined ? Number.POSITIVE_INFINITY : 0);
    return this.reading([report], () => analyse("readSections", { ...query, report }), hasRows ? rows : 0);
  }

  summaries(paths: readonly string[], curvePoints: number): Promise<ReportSummary[]> {
    const reports = paths.map((path) => this.reportPath(path));
    return this.reading(reports, () => analyse("readSummaries", { reports, curvePoints }));
  }

  portfolio(query: Asked<PortfolioQuery, { path: string }>): Promise<PortfolioAnalysis> {
    const report = this.reportPath(query.path);
    return this.reading([report], () => analyse("analysePortfolio", { ...query, report }));
  }

  top(query: Asked<TopQuery, { report_folder: string }>): Promise<MiningTop> {
    return analyse("findTop", { ...query, directory: this.files.historyFolder(query.report_folder) });
  }

  heatMap(query: Asked<HeatMapQuery, { report_folder: string }>): Promise<MiningHeatMap> {
    return analyse("findHeatMap", { ...query, directory: this.files.historyFolder(query.report_folder) });
  }

  robustness(query: Asked<RobustnessQuery, { folders: string[]; search_ids?: string[] }>): Promise<MiningRobustness> {
    const { search_ids } = query;
    if (search_ids && search_ids.length !== query.folders.length) {
      throw new AppError(400, "search_ids needs one id for each of folders, in the same order");
    }
    const folders = query.folders.map((name, at) => ({
      name,
      directory: this.files.historyFolder(name),
      search_id: search_ids?.[at],
    }));
    if (new Set(folders.map(({ directory, search_id }) => `${directory} ${search_id}`)).size < folders.length) {
      throw new AppError(400, "folders names one folder twice. Give a different folder for each period");
    }
    return analyse("findRobust", { ...query, folders });
  }

  /** Judges a folder's best row or one run's report, and stores the verdict. */
  overfitting({ report_folder, search_id, path }: VerdictQuery): Promise<Overfitting> {
    const place = recordPlace(this.parts);
    if (path !== undefined && report_folder === undefined && search_id === undefined) {
      const report = this.reportPath(path);
      return this.reading([report], () => analyse("assessRun", { place, report }));
    }
    if (report_folder === undefined || path !== undefined) throw new AppError(400, testerText.verdict_unaddressed());
    return analyse("assessFolder", { place, directory: this.files.historyFolder(report_folder), search_id });
  }

  /** For settings that are about to be traded. Without `search_id`, the newest search that tried their values is taken. */
  verdictOf(settings: StrategySettings, search_id?: string): Promise<OriginVerdict> {
    const query = { place: recordPlace(this.parts), settings, search_id };
    return analyse("verdictOfOrigin", query).catch((error: unknown) => ({
      verdict: null,
      warnings: [testerText.overfitting_unchecked({ cause: causeOf(error) })],
    }));
  }

  /** Reports are read one after the other. */
  private reading<Result>(reports: readonly ReportPath[], read: () => Promise<Result>, rows = 0): Promise<Result> {
    const largest = Math.max(0, ...reports.map((report) => bytesToRead(report, rows)));
    return this.parts.memory.holdForCall(needOfReading(largest), read);
  }

  private reportPath(path: string): ReportPath {
    const stem = path.replace(/\.(json|html)$/i, "");
    const [json, html] = [this.files.locate("report", `${stem}.json`), this.files.locate("report", `${stem}.html`)];
    if (stem !== path) return { json, html, shown: path };
    throw new AppError(400, `${JSON.stringify(path)} is not a report. Give a run's report_json_path or report_path`);
  }
}
