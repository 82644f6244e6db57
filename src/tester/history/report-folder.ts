import { join } from "node:path";
import { freeTimedName, resolveInside, toFileName, writeAtomically, writeJson } from "../../platform/files.ts";
import type { TesterParts } from "../parts.ts";
import type { CandleHashes } from "../plan/pairs.ts";
import { type RunPlan, runCount } from "../plan/plan.ts";
import { snapshotOf } from "../plan/snapshots.ts";
import { HistoryFile } from "./history-file.ts";
import {
  folderNames,
  idNumber,
  idText,
  namesIn,
  type PlanRecord,
  readRecord,
  recordKeys,
  recordPath,
  rowOfReport,
} from "./plan-records.ts";
import { readRecordsByAge } from "./row-records.ts";

type Parts = Pick<TesterParts, "folder" | "clock" | "settings">;

const MAX_NAME_BYTES = 120;

/** One folder under `tester/report`. Nothing is made on disk until there is a result to keep. */
export class ReportFolder {
  readonly name: string;
  readonly directory: string;
  readonly history: HistoryFile;
  private readonly parts: Parts;

  constructor(name: string, directory: string, parts: Parts) {
    this.name = name;
    this.directory = directory;
    this.history = new HistoryFile(directory);
    this.parts = parts;
  }

  /** As replies give it: relative to the reports' root. */
  pathOf(file: string | null): string | null {
    return file && `${this.name}/${file}`;
  }

  recordOf(plan: RunPlan): PlanRecord | undefined {
    return readRecord(this.directory, { id: plan.id, count: runCount(plan) }, this.name);
  }

  /** Writes or updates a plan's record and its snapshot. */
  keep(plan: RunPlan, candles: CandleHashes): PlanRecord {
    const earlier = this.recordOf(plan);
    // Test windows follow from their training, whose snapshot repeats both.
    const snapshotFile =
      plan.kind === "walk_forward_test" ? null : (earlier?.snapshotFile ?? this.newSnapshotFile(plan));
    // Whoever runs a stored plan again does so with their own rights.
    const asked = plan.asked && { ...plan.asked, mayReadHoldout: undefined };
    const record = { plan: { ...plan, asked }, snapshotFile, candles: { ...earlier?.candles, ...candles } };
    if (earlier && JSON.stringify(earlier.candles) === JSON.stringify(record.candles)) return record;
    if (snapshotFile) {
      writeJson(
        join(this.directory, snapshotFile),
        snapshotOf(plan, record.candles, this.parts.settings.program.get()),
      );
    }
    writeAtomically(recordPath(this.directory, { id: plan.id, count: runCount(plan) }), JSON.stringify(record));
    return record;
  }

  /** The plans that wrote a row with this number out of this count, the newest last. */
  async plansWithRow(number: number, count: number): Promise<string[]> {
    const ids = new Set(recordKeys(this.directory).flatMap((key) => (key.count === count ? idNumber(key.id) : [])));
    const found: string[] = [];
    for await (const records of readRecordsByAge(this.directory)) {
      for (let index = 0; index < records.count; index++) {
        if (records.number(index) === number && ids.has(records.plan(index)))
          found.push(idText(records.plan(index)) ?? "");
      }
    }
    return found;
  }

  /** The names of a row's reports that exist. */
  reportsOf(id: string, number: number): { html: string | null; json: string | null } {
    const own = namesIn(this.directory).filter((file) => file.includes(id) && rowOfReport(file)?.number === number);
    const ending = (text: string): string | null => own.find((file) => file.endsWith(`_${id}.${text}`)) ?? null;
    return { html: ending("html"), json: ending("json") };
  }

  /** Runs that end within one second take the following seconds for their names. */
  private newSnapshotFile({ config }: RunPlan): string {
    const name = toFileName(config.name_comment, MAX_NAME_BYTES);
    return freeTimedName(this.directory, `run_snapshot_${name}`, "json", this.parts.clock.now());
  }
}

/** Hands all writers of a folder the same object, so that their rows take turns. */
export class ReportFolders {
  private readonly parts: Parts;
  private readonly written = new Map<string, ReportFolder>();

  constructor(parts: Parts) {
    this.parts = parts;
  }

  open(name: string): ReportFolder {
    const folder = this.written.get(name) ?? this.look(name);
    this.written.set(name, folder);
    return folder;
  }

  /** For reading only. */
  look(name: string): ReportFolder {
    return new ReportFolder(name, resolveInside(this.parts.folder.reports, name), this.parts);
  }

  names(): string[] {
    return folderNames(this.parts.folder.reports);
  }

  /** A folder that differs from the name only in letter case is the same folder, on every system. */
  spelling(name: string): string {
    const known = [...this.names(), ...this.written.keys()];
    return known.includes(name) ? name : (known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);
  }
}
