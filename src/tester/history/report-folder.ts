import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AppError } from "../../platform/errors.ts";
import { resolveInside, toFileName, writeAtomically, writeJson } from "../../platform/files.ts";
import type { TesterParts } from "../parts.ts";
import type { CandleHashes } from "../plan/pairs.ts";
import { parseRunTag, type RunPlan, runCount } from "../plan/plan.ts";
import { snapshotOf } from "../plan/snapshots.ts";
import { PLANS_FOLDER } from "./columns.ts";
import { HistoryFile } from "./history-file.ts";
import { readRecordsByAge } from "./row-records.ts";

type Parts = Pick<TesterParts, "folder" | "clock" | "settings">;

/** Kept beside the rows, so that any of them can be run again for as long as the folder exists, wherever it is copied. */
export interface PlanRecord {
  plan: RunPlan;
  snapshotFile: string | null;
  candles: CandleHashes;
}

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
    return this.readRecord(`${plan.id}_of_${runCount(plan)}.json`);
  }

  /** Writes or updates a plan's record and its snapshot. */
  keep(plan: RunPlan, candles: CandleHashes): PlanRecord {
    const earlier = this.recordOf(plan);
    // Test windows follow from their training, whose snapshot repeats both.
    const snapshotFile =
      plan.kind === "walk_forward_test" ? null : (earlier?.snapshotFile ?? this.newSnapshotFile(plan));
    const record = { plan, snapshotFile, candles: { ...earlier?.candles, ...candles } };
    if (earlier && JSON.stringify(earlier.candles) === JSON.stringify(record.candles)) return record;
    if (snapshotFile) {
      writeJson(
        join(this.directory, snapshotFile),
        snapshotOf(plan, record.candles, this.parts.settings.program.get()),
      );
    }
    writeAtomically(join(this.directory, PLANS_FOLDER, `${plan.id}_of_${runCount(plan)}.json`), JSON.stringify(record));
    return record;
  }

  /** The plan behind the newest row that has a tag. */
  async findRow(tag: string): Promise<{ record: PlanRecord; number: number }> {
    const wanted = parseRunTag(tag);
    if (!wanted)
      throw new AppError(400, `run_tag must be a row's RunTag, like run_005_of_120, not ${JSON.stringify(tag)}`);
    if (!existsSync(this.directory)) {
      throw new AppError(404, `There is no report folder ${JSON.stringify(this.name)}. See list_tester_files`);
    }
    const plans = join(this.directory, PLANS_FOLDER);
    const files = (existsSync(plans) ? readdirSync(plans) : []).filter((file) =>
      file.endsWith(`_of_${wanted.count}.json`),
    );
    const byId = new Map(files.map((file) => [Number.parseInt(file, 16), file]));
    let latest: string | undefined;
    for await (const records of readRecordsByAge(this.directory)) {
      for (let index = 0; index < records.count; index++) {
        if (records.number(index) === wanted.number) latest = byId.get(records.plan(index)) ?? latest;
      }
    }
    const record = latest && this.readRecord(latest);
    if (record) return { record, number: wanted.number };
    throw new AppError(
      404,
      `burrow wrote no row ${tag} in ${JSON.stringify(this.name)}. Take a RunTag from tester_mining_top, or mine again`,
    );
  }

  private readRecord(file: string): PlanRecord | undefined {
    const path = join(this.directory, PLANS_FOLDER, file);
    if (!existsSync(path)) return undefined;
    const record: PlanRecord = JSON.parse(readFileSync(path, "utf8"));
    if (record.plan.v !== 1) throw new AppError(409, `${this.name} was written by a newer burrow. Update burrow`);
    // The folder may have been renamed or copied.
    return { ...record, plan: { ...record.plan, reportFolder: this.name } };
  }

  /** Runs that end within one second take the following seconds for their names. */
  private newSnapshotFile({ config }: RunPlan): string {
    const name = toFileName(config.name_comment, MAX_NAME_BYTES);
    for (let ms = this.parts.clock.now(); ; ms += 1000) {
      const time = new Date(ms).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "_");
      const file = `run_snapshot_${name}_${time}.json`;
      if (!existsSync(join(this.directory, file))) return file;
    }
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

  /** A folder that differs from the name only in letter case is the same folder, on every system. */
  spelling(name: string): string {
    const { reports } = this.parts.folder;
    const known = [...(existsSync(reports) ? readdirSync(reports) : []), ...this.written.keys()];
    return known.includes(name) ? name : (known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);
  }
}
