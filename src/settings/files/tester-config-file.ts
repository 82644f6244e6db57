import { existsSync, statSync } from "node:fs";
import type { Message } from "../../platform/messages.ts";
import type { Platform } from "../../platform/platform.ts";
import { mergeTesterConfig, periodOf, readTesterConfig, withFixedDates } from "../read.ts";
import { testerConfigWarnings } from "../rules/warnings.ts";
import type { TesterConfig } from "../schema/tester-config.ts";
import { checkVersion, type Versioned } from "../version.ts";
import { type FileParts, SettingsFile, stampOf } from "./settings-file.ts";

type Parts = FileParts & Pick<Platform, "clock">;

/** `config_tester.json`. A missing file reads as the defaults. */
export class TesterConfigFile {
  private readonly parts: Parts;
  private readonly file: SettingsFile<TesterConfig>;
  private announced: string | undefined;

  constructor(parts: Parts) {
    this.parts = parts;
    this.file = new SettingsFile(parts, parts.folder.testerConfigFile, { read: (json) => this.read(json) });
  }

  /** Tells of an edit without reading the file, which may be too large for the bots' thread. */
  announceEdit(): void {
    const stats = statSync(this.file.path, { throwIfNoEntry: false });
    const stamp = stats && stampOf(stats);
    if (stamp !== this.announced) this.parts.changes.announce("settings");
    this.announced = stamp;
  }

  /** With the days that its relative dates mean today. */
  get(): TesterConfig {
    return withFixedDates(this.written(), this.parts.clock.now());
  }

  written(): TesterConfig {
    this.file.refresh();
    this.file.requireUnbroken();
    return this.file.value ?? this.read({});
  }

  fault(): string | undefined {
    this.file.refresh();
    return this.file.fault;
  }

  /** Gives a new data folder a file to edit. */
  createIfMissing(): void {
    if (!existsSync(this.file.path)) this.file.write(this.written());
  }

  /** Keys left out keep their saved values; lists are replaced. */
  update(patch: unknown, options: Versioned = {}): { warnings: Message[] } {
    const current = this.written();
    checkVersion(this.file.label, current, options);
    const config = mergeTesterConfig(current, patch);
    const today = withFixedDates(config, this.parts.clock.now());
    periodOf(today);
    this.file.write(config);
    this.parts.changes.announce("settings");
    return { warnings: testerConfigWarnings(today) };
  }

  private read(json: unknown): TesterConfig {
    return readTesterConfig(json, this.parts.clock.now());
  }
}
