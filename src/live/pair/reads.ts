/** A read that has failed for this long is done without, so that the position still gets its exits. */
const DO_WITHOUT_AFTER_MS = 45_000;

/** Remembers since when each of a pair's reads has been failing. */
export class Reads {
  /** The latest that was done without. */
  failure: unknown;
  private readonly now: () => number;
  private readonly failingSinceMs = new Map<string, number>();

  constructor(now: () => number) {
    this.now = now;
  }

  /** Throws when the read fails, until it has long been failing. From then on it answers undefined, if it may. */
  async attempt<Reply>(name: string, read: Promise<Reply>, mayDoWithout: boolean): Promise<Reply | undefined> {
    try {
      const reply = await read;
      this.failingSinceMs.delete(name);
      return reply;
    } catch (failure) {
      const sinceMs = this.failingSinceMs.get(name) ?? this.now();
      this.failingSinceMs.set(name, sinceMs);
      if (!mayDoWithout || this.now() - sinceMs < DO_WITHOUT_AFTER_MS) throw failure;
      this.failure = failure;
      return undefined;
    }
  }
}
