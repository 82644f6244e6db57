import { messageOf } from "../../platform/errors.ts";
import type { Message } from "../../platform/messages.ts";
import { looksMistyped } from "../../settings/index.ts";

/** Prints findings as they come, and counts them. */
export class Report {
  failures = 0;
  warnings = 0;
  private readonly print: (line: string) => void;
  private hasSection = false;

  constructor(print: (line: string) => void) {
    this.print = print;
  }

  section(title: string): void {
    if (this.hasSection) this.print("");
    this.hasSection = true;
    this.print(oneLine(title));
  }

  ok(text: string): void {
    this.line("ok", text);
  }

  note(text: string): void {
    this.line("note", text);
  }

  warn(text: string): void {
    this.warnings++;
    this.line("warn", text);
  }

  /** A file's warnings. Those that only name an idle field are notes. */
  review(warnings: readonly Message[], prefix = ""): void {
    for (const warning of warnings) this[looksMistyped(warning) ? "warn" : "note"](prefix + warning.text);
  }

  fail(text: string): void {
    this.failures++;
    this.line("FAIL", text);
  }

  /** Reports what the check answers, or why it threw. True when it passed. */
  async check(subject: string, check: () => Promise<string>): Promise<boolean> {
    try {
      this.ok(`${subject}: ${await check()}`);
      return true;
    } catch (error) {
      this.fail(`${subject}: ${messageOf(error)}`);
      return false;
    }
  }

  private line(mark: string, text: string): void {
    this.print(`  ${mark.padEnd(4)}  ${oneLine(text)}`);
  }
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** Names come from files, and must not steer the terminal. */
function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}
