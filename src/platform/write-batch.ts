import type { Cancel, Clock } from "./clock.ts";
import { type Database, transaction } from "./database.ts";
import { messageOf } from "./errors.ts";

const MAX_WAITING_ROWS = 100_000;
const GATHER_MS = 250;

/**
 * Gathers the writes of a moment into one transaction, so that a thousand bots cost one fsync and what they wrote is
 * never torn apart. Whoever needs a write on disk now awaits `commit`. Writes that fail, as on a full disk, wait in
 * memory for the next commit.
 */
export class WriteBatch {
  /** Why the latest commit failed. */
  failure: string | undefined;
  private readonly database: Database;
  private readonly clock: Clock;
  private readonly states = new Map<unknown, () => void>();
  private rows: (() => void)[] = [];
  private cancelTimer: Cancel | undefined;
  private upcoming: Promise<boolean> | undefined;

  constructor(database: Database, clock: Clock) {
    this.database = database;
    this.clock = clock;
  }

  get isEmpty(): boolean {
    return this.rows.length === 0 && this.states.size === 0;
  }

  /** Of the writes under one key, only the last runs. It runs at the commit, so it stores the state of that moment. */
  put(key: unknown, write: () => void): void {
    this.states.set(key, write);
    this.commitSoon();
  }

  append(write: () => void): void {
    if (this.rows.length >= MAX_WAITING_ROWS) this.rows.splice(0, MAX_WAITING_ROWS / 10);
    this.rows.push(write);
    this.commitSoon();
  }

  /** Whether everything so far is on disk. */
  commit(): Promise<boolean> {
    this.upcoming ??= Promise.resolve().then(() => {
      this.upcoming = undefined;
      return this.commitNow();
    });
    return this.upcoming;
  }

  commitNow(): boolean {
    this.cancelTimer?.();
    this.cancelTimer = undefined;
    const fault = this.database.file?.fault();
    if (fault) {
      this.failure = fault;
      return false;
    }
    if (this.isEmpty) return true;
    try {
      transaction(this.database, () => {
        for (const write of this.rows) write();
        for (const write of this.states.values()) write();
      });
    } catch (error) {
      this.failure = messageOf(error);
      return false;
    }
    this.rows = [];
    this.states.clear();
    this.failure = undefined;
    return true;
  }

  private commitSoon(): void {
    this.cancelTimer ??= this.clock.after(GATHER_MS, () => this.commitNow());
  }
}
