import { Changes } from "../../../src/platform/changes.ts";
import { openDatabase } from "../../../src/platform/database.ts";
import { seededRandom } from "../../../src/platform/random.ts";

/** A settings folder without the disk. */
export class MemoryFiles {
  private readonly values = new Map();
  private readonly faults = new Map<string, string>();
  private readonly listeners = new Set<(changes: object[]) => void>();

  list = () => [...this.values.values()];
  find = (name: string) => this.values.get(name);
  get = this.find;
  has = (name: string) => this.values.has(name);
  fault = (name: string) => this.faults.get(name);
  keyFault = () => undefined;

  onChange(listener) {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  save(settings, source = "save") {
    this.values.set(settings.name, settings);
    this.faults.delete(settings.name);
    this.report({ name: settings.name, state: "ok", source });
  }

  rename(oldName: string, name: string) {
    this.values.set(name, { ...this.values.get(oldName), name });
    this.values.delete(oldName);
    this.report({ name, oldName, state: "ok", source: "save" });
  }

  delete(name: string, source = "save") {
    this.values.delete(name);
    this.report({ name, state: "deleted", source });
  }

  break(name: string, fault: string) {
    this.values.delete(name);
    this.faults.set(name, fault);
    this.report({ name, state: "broken", source: "disk" });
  }

  /** As when the process that listened has died. */
  dropListeners() {
    this.listeners.clear();
  }

  private report(change) {
    for (const listener of this.listeners) listener([change]);
  }
}

/** What a fleet needs besides a clock and exchanges, with the log lines and notices kept for a test to read. */
export function memoryParts(clock: { now(): number }, { seed = 1, keepsInfo = true } = {}) {
  const lines: { timeMs: number; level: string; source: string; text: string; error?: unknown }[] = [];
  const notices: string[] = [];
  const logger = (source: string) => {
    const at = (level: string) => (text: string, error?: unknown) => {
      if (keepsInfo || level !== "info") lines.push({ timeMs: clock.now(), level, source, text, error });
    };
    return { debug() {}, info: at("info"), warn: at("warn"), error: at("error") };
  };
  let isMarked = false;
  const parts = {
    database: openDatabase(":memory:"),
    journalMark: {
      isSet: () => isMarked,
      set(isSet: boolean) {
        isMarked = isSet;
      },
    },
    changes: new Changes(),
    random: seededRandom(seed),
    logs: { general: logger("general"), account: logger, bot: ({ name }) => logger(name) },
    telegram: { notify: (text: string) => notices.push(text) },
    settings: { strategies: new MemoryFiles(), accounts: new MemoryFiles() },
    marketLoader: { symbols: async () => [] },
  };
  return { parts, lines, notices };
}
