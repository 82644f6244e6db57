import { rmSync, statSync } from "node:fs";

/** SQLite goes on writing to a file that was deleted or replaced under it, and reports success. This notices. */
export class DatabaseFile {
  private readonly path: string;
  private readonly inode: bigint;
  /** The file only grows, since burrow never vacuums it. */
  private bytes: bigint;
  private found: string | undefined;

  constructor(path: string) {
    const { ino, size } = statSync(path, { bigint: true });
    this.path = path;
    this.inode = ino;
    this.bytes = size;
  }

  /** Why writes no longer reach the file. Only a restart ends it. */
  fault(): string | undefined {
    if (this.found) return this.found;
    try {
      const stat = statSync(this.path, { bigint: true, throwIfNoEntry: false });
      if (!stat) this.report("deleted");
      else if (stat.ino !== this.inode) this.report("replaced");
      else if (stat.size >= this.bytes) this.bytes = stat.size;
      else if (stat.size > 0n) this.report("overwritten or cut short");
      else {
        this.report("emptied");
        // SQLite would write its latest pages into the empty file, and the next start would find it damaged.
        rmSync(this.path);
      }
    } catch {
      // A file that cannot be examined may be whole. If it is not, the write fails by itself.
    }
    return this.found;
  }

  report(what: string): void {
    this.found ??= `${this.path} was ${what} while burrow was running`;
  }
}
