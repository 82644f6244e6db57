import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../errors.ts";

const FILES_PER_TURN = 64;
const MAX_WAITING_CHARACTERS = 1_000_000;

/**
 * Appends lines to any number of files while keeping none open. Lines wait for the next turn of the event loop,
 * so a burst costs one write per file, and orders go out before their log lines do.
 */
export class LogWriter {
  private readonly folder: string;
  private readonly onFailure: (error: unknown) => void;
  private readonly waiting = new Map<string, string>();
  private waitingCharacters = 0;
  private scheduled = false;

  constructor(folder: string, onFailure: (error: unknown) => void) {
    this.folder = folder;
    this.onFailure = onFailure;
  }

  append(fileName: string, line: string): void {
    this.waiting.set(fileName, `${this.waiting.get(fileName) ?? ""}${line}\n`);
    this.waitingCharacters += line.length + 1;
    if (this.waitingCharacters > MAX_WAITING_CHARACTERS) this.flush();
    else this.schedule();
  }

  flush(maxFiles = Number.POSITIVE_INFINITY): void {
    let written = 0;
    for (const [fileName, text] of this.waiting) {
      if (written++ >= maxFiles) break;
      this.waiting.delete(fileName);
      this.waitingCharacters -= text.length;
      try {
        this.write(join(this.folder, fileName), text);
      } catch (error) {
        this.onFailure(error);
      }
    }
  }

  private schedule(): void {
    if (this.scheduled || this.waiting.size === 0) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      this.flush(FILES_PER_TURN);
      this.schedule();
    });
  }

  private write(path: string, text: string): void {
    try {
      appendFileSync(path, text);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      mkdirSync(this.folder);
      appendFileSync(path, text);
    }
  }
}
