import { createHash } from "node:crypto";
import { readFileSync, type Stats, statSync } from "node:fs";
import { relative } from "node:path";
import { AppError, messageOf } from "../../platform/errors.ts";
import { writeAtomically } from "../../platform/files.ts";
import type { SidePlatform } from "../../platform/platform.ts";
import { refuse } from "../../platform/refusals.ts";
import { decodeText } from "../../platform/text.ts";
import { describeFault, InvalidSettings } from "../reading/decode.ts";
import { lineOf, parseJson } from "../reading/parse.ts";

const MAX_BYTES = 8 * 1024 * 1024;
/** File times are coarse: an edit this soon after the last may leave them as they were. */
const SETTLE_MS = 50;

export type FileParts = Pick<SidePlatform, "folder" | "logs" | "changes">;

export interface Format<Value> {
  read(json: unknown): Value;
  /** Only its owner may read the file. */
  secret?: boolean;
}

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

/** One JSON file, read again only when it has changed. With neither `value` nor `fault`, it does not exist. */
export class SettingsFile<Value> {
  readonly path: string;
  /** Its path from the data folder, for messages. */
  readonly label: string;
  value: Value | undefined;
  fault: string | undefined;
  private readonly parts: FileParts;
  private readonly format: Format<Value>;
  private stamp: string | undefined;
  private digest: string | undefined;

  constructor(parts: FileParts, path: string, format: Format<Value>) {
    this.parts = parts;
    this.path = path;
    this.label = relative(parts.folder.root, path).replaceAll("\\", "/");
    this.format = format;
  }

  /** Catches up with the disk, and says whether anything changed. */
  refresh(): boolean {
    const { value, fault } = this;
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      if (stats) this.load(stats);
      else this.forget(undefined);
    } catch (error) {
      this.forget(`${this.label} cannot be read: ${messageOf(error)}`);
    }
    if (this.fault !== undefined && this.fault !== fault) this.parts.logs.general.error(this.fault);
    return this.value !== value || this.fault !== fault;
  }

  /** A broken file may hold work that its author wants back, so it is never replaced. */
  requireUnbroken(): void {
    if (this.fault !== undefined) throw brokenFileError(this.fault);
  }

  write(value: Value): void {
    const text = `${JSON.stringify(value, null, 2)}\n`;
    if (Buffer.byteLength(text) > MAX_BYTES) {
      throw new AppError(413, `${this.label} would be over ${MAX_BYTES} bytes. Shorten its longest lists or texts`);
    }
    // Nothing is written that would not be read back.
    parseJson(text, this.label);
    try {
      writeAtomically(this.path, text, { secret: this.format.secret ?? false });
    } catch (error) {
      throw new AppError(500, `${this.label} could not be written, and is as it was: ${messageOf(error)}`);
    }
    this.stamp = undefined;
    this.refresh();
  }

  private forget(fault: string | undefined): void {
    this.value = this.stamp = this.digest = undefined;
    this.fault = fault;
  }

  private load(stats: Stats): void {
    const stamp = stampOf(stats);
    if (stamp === this.stamp) return;
    if (!stats.isFile() || stats.size > MAX_BYTES)
      throw new Error(`it must be a plain file of at most ${MAX_BYTES} bytes`);
    // File times come from the system's clock, whichever clock the program was given.
    const hasSettled = Math.abs(Date.now() - stats.ctimeMs) > SETTLE_MS;
    const bytes = readFileSync(this.path);
    this.stamp = hasSettled ? stamp : undefined;
    const digest = createHash("sha1").update(bytes).digest("base64");
    if (digest === this.digest) return;
    this.digest = digest;
    try {
      this.value = this.format.read(parseJson(bytes, this.label));
      this.fault = undefined;
    } catch (error) {
      this.value = undefined;
      this.fault = error instanceof InvalidSettings ? this.locate(error, decodeText(bytes)) : messageOf(error);
    }
  }

  private locate(error: InvalidSettings, text: string): string {
    const located = new InvalidSettings(
      error.faults,
      (fault) => `line ${lineOf(text, fault.path)}: ${describeFault(fault).text}`,
    );
    return `${this.label}, ${located.message}`;
  }
}

export function brokenFileError(fault: string): AppError {
  return new AppError(409, refuse.file_is_broken({ fault }));
}
