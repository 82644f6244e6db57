const MAX_KINDS = 20;

/** Thousands of runs warn of the same thing with other figures; this keeps the first of each. */
export class WarningExamples {
  private readonly byKind = new Map<string, string>();

  add(warning: string, prefix = ""): void {
    if (this.byKind.size >= MAX_KINDS) return;
    const kind = warning.replace(/^run_\w+: |\b\d[\d.,]*/g, "");
    if (!this.byKind.has(kind)) this.byKind.set(kind, prefix + warning);
  }

  list(): string[] {
    return [...this.byKind.values()];
  }
}
