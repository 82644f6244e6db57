import { randomBytes } from "node:crypto";
import type { Cancel } from "../../platform/clock.ts";
import type { Message } from "../../platform/messages.ts";
import type { Platform } from "../../platform/platform.ts";
import { isMaskedOrEmpty, urlPassword } from "../../platform/secrets.ts";
import { type Difference, differences } from "../differences.ts";
import { merge, sameJson } from "../json.ts";
import { maskProgram } from "../masking.ts";
import { formatPath, valueAt, withValue } from "../paths.ts";
import { readProgram } from "../read.ts";
import { fixedDate } from "../reading/dates.ts";
import { fieldsOf } from "../reading/shape.ts";
import { say } from "../rules/messages.ts";
import { programWarnings } from "../rules/warnings.ts";
import type { ProgramSettings } from "../schema/program.ts";
import { SHAPES } from "../schema/shapes.ts";
import { checkVersion, type Versioned } from "../version.ts";
import { Listeners } from "./listeners.ts";
import { type FileParts, SettingsFile } from "./settings-file.ts";

const FILE_ONLY = [...fieldsOf(SHAPES.program)].filter(([, shape]) => shape.info.fileOnly).map(([path]) => path);
const HOLDOUT_START = ["holdout", "start"];

/** `lastProgram` is the last good values, as another process knows them. */
type Parts = FileParts & Pick<Platform, "secrets" | "clock"> & { lastProgram?: ProgramSettings | undefined };

function makeToken(): string {
  return randomBytes(32).toString("hex");
}

/** `settings_program.json`. While the file is broken or gone, its last good values hold. */
export class ProgramFile {
  private readonly parts: Parts;
  private readonly file: SettingsFile<ProgramSettings>;
  private readonly listeners: Listeners<ProgramSettings>;
  private current: ProgramSettings;
  private isGuessed: boolean;

  constructor(parts: Parts) {
    this.parts = parts;
    this.file = new SettingsFile(parts, parts.folder.programFile, { read: readProgram, secret: true });
    this.listeners = new Listeners(parts);
    this.file.refresh();
    // What a broken file says about access is unknown, so nobody gets in and no log expires. The bots go on.
    this.isGuessed = this.file.fault !== undefined && !parts.lastProgram;
    const unread = this.isGuessed ? { local_no_token: false, log_months: 0 } : {};
    this.current = this.complete(this.file.value ?? parts.lastProgram ?? readProgram(unread));
  }

  /** `api_token` is never empty: one is made when the file has none. */
  get(): ProgramSettings {
    if (this.file.refresh() && this.file.value) {
      this.current = this.complete(this.file.value);
      this.isGuessed = false;
      this.listeners.tellSoon(this.current);
    }
    return this.current;
  }

  /** Takes another process's last good values, which may be newer, if the file is broken or gone. */
  fallBackOn(lastProgram: ProgramSettings): void {
    this.get();
    if (this.file.value) return;
    this.current = this.complete(lastProgram);
    this.isGuessed = false;
  }

  /** What the file holds, fit to be shown. */
  masked(): ProgramSettings {
    return maskProgram(this.sound());
  }

  fault(): string | undefined {
    this.get();
    return this.file.fault;
  }

  /** It has been broken since the start, so that there are no last good values. */
  wasNeverRead(): boolean {
    return this.fault() !== undefined && this.isGuessed;
  }

  onChange(listener: (program: ProgramSettings) => void): Cancel {
    return this.listeners.add(() => listener(this.current));
  }

  /** Writes the file when it is missing or has no token yet. */
  keepToken(): void {
    const program = this.get();
    if (this.file.fault === undefined && this.file.value?.api_token !== program.api_token) this.file.write(program);
  }

  /** What `update` would store. */
  prepare(patch: unknown): { program: ProgramSettings; changes: Difference[]; warnings: Message[] } {
    const current = this.sound();
    const shown = maskProgram(current);
    let merged = merge(shown, patch);
    const ignored: string[] = [];
    for (const path of FILE_ONLY) {
      const given = valueAt(merged, path);
      // Its section has the wrong type, which reading reports.
      if (given === undefined) continue;
      const isKept = sameJson(given, valueAt(shown, path)) || (typeof given === "string" && isMaskedOrEmpty(given));
      if (!isKept) ignored.push(formatPath(path));
      merged = withValue(merged, path, valueAt(current, path));
    }
    const start = valueAt(merged, HOLDOUT_START);
    if (typeof start === "string") merged = withValue(merged, HOLDOUT_START, fixedDate(start, this.parts.clock.now()));
    const program = readProgram(merged);
    const warnings = programWarnings(program);
    if (ignored.length > 0) warnings.unshift(say.file_only_ignored({ file: this.file.label, paths: ignored }));
    if (program.host !== current.host || program.port !== current.port) {
      warnings.unshift(say.address_needs_restart());
    }
    return { program, changes: differences(current, program), warnings };
  }

  /** A caller's changes, merged deeply. File-only keys are ignored. */
  update(patch: unknown, options: Versioned = {}): { warnings: Message[] } {
    const { program, warnings } = this.prepare(patch);
    checkVersion(this.file.label, this.masked(), options);
    this.write(program);
    return { warnings };
  }

  /** The program's own changes, which may touch any key. */
  set(patch: unknown): void {
    this.write(readProgram(merge(this.sound(), patch)));
  }

  regenerateToken(): string {
    const api_token = makeToken();
    this.set({ api_token });
    return api_token;
  }

  private sound(): ProgramSettings {
    const program = this.get();
    this.file.requireUnbroken();
    return program;
  }

  private write(program: ProgramSettings): void {
    const complete = this.complete(program);
    this.file.write(complete);
    this.current = complete;
    this.isGuessed = false;
    this.listeners.tellNow(complete);
  }

  private complete(program: ProgramSettings): ProgramSettings {
    // A mask copied back from a reply would be a token that any reader could guess.
    const api_token = isMaskedOrEmpty(program.api_token) ? makeToken() : program.api_token;
    for (const secret of [
      api_token,
      program.telegram.bot_token,
      urlPassword(program.redis_url),
      program.watchdog_url,
      program.slack_webhook_url,
      program.discord_webhook_url,
    ]) {
      this.parts.secrets.add(secret);
    }
    return { ...program, api_token };
  }
}
