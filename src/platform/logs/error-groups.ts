import { readFileSync } from "node:fs";
import { z } from "zod";
import { writeAtomically } from "../files.ts";

const HOUR_MS = 3_600_000;
export const MAX_ERROR_HOURS = 7 * 24;
const MAX_GROUPS = 2000;
const MAX_TEXT_LENGTH = 1500;

const storedGroup = z.object({
  level: z.enum(["Warning", "Error"]),
  source: z.string(),
  /** The account that it concerns; null is the program as a whole. */
  account: z.string().nullable(),
  message: z.string(),
  exception: z.string().nullable(),
  /** One entry for each hour in which it happened, oldest first. */
  hours: z.array(z.object({ firstAt: z.number(), lastAt: z.number(), count: z.number() })),
});
const storedFile = z.object({ v: z.literal(1), groups: z.array(storedGroup) });

type StoredGroup = z.infer<typeof storedGroup>;
export type Problem = Omit<StoredGroup, "hours">;
export type ErrorGroup = Problem & StoredGroup["hours"][number];

/** Repeats differ in their prices, times and ids, but an exchange's error code tells two faults apart. */
function keyOf(problem: Problem): string {
  const shape = problem.message.replace(/(code\W{0,4}\d+)|\b[\w.-]*\d[\w.-]*/gi, (token, code) =>
    code || /^[A-Z0-9]+[A-Z]{3}$/.test(token) ? token : "#",
  );
  return [problem.level, problem.account, problem.source, shape].join("\n");
}

/** The last week's warnings and errors, with repeats counted. Kept in memory, so a full disk can be reported too. */
export class ErrorGroups {
  private readonly path: string;
  /** Least recently seen first. */
  private loaded: Map<string, StoredGroup> | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Says whether this is the first of its kind in this hour. */
  record(problem: Problem, now: number): boolean {
    const message = problem.message.slice(0, MAX_TEXT_LENGTH);
    const latest = { ...problem, message, exception: problem.exception?.slice(0, MAX_TEXT_LENGTH) ?? null };
    const key = keyOf(latest);
    const hours = (this.groups.get(key)?.hours ?? []).slice(-MAX_ERROR_HOURS);
    const current = hours.at(-1);
    const isRepeat = current !== undefined && Math.floor(current.lastAt / HOUR_MS) === Math.floor(now / HOUR_MS);
    if (isRepeat) Object.assign(current, { lastAt: now, count: current.count + 1 });
    else hours.push({ firstAt: now, lastAt: now, count: 1 });
    this.groups.delete(key);
    this.groups.set(key, { ...latest, hours });
    if (this.groups.size > MAX_GROUPS) this.evictOne();
    return !isRepeat;
  }

  /** Groups seen at or after `from`, newest first. Counts are by whole hours. */
  since(from: number): ErrorGroup[] {
    return [...this.groups.values()].reverse().flatMap(({ hours, ...problem }) => {
      const recent = hours.filter((hour) => hour.lastAt >= from);
      const [first] = recent;
      const last = recent.at(-1);
      if (!first || !last) return [];
      const count = recent.reduce((sum, hour) => sum + hour.count, 0);
      return [{ ...problem, firstAt: first.firstAt, lastAt: last.lastAt, count }];
    });
  }

  save(now: number): void {
    for (const [key, { hours }] of this.groups) {
      if (hours.every((hour) => hour.lastAt < now - MAX_ERROR_HOURS * HOUR_MS)) this.groups.delete(key);
    }
    writeAtomically(this.path, JSON.stringify({ v: 1, groups: [...this.groups.values()] }));
  }

  /** A flood of warnings must not push an error out. */
  private evictOne(): void {
    let victim: string | undefined;
    for (const [key, group] of this.groups) {
      victim ??= key;
      if (group.level === "Warning") {
        victim = key;
        break;
      }
    }
    if (victim !== undefined) this.groups.delete(victim);
  }

  private get groups(): Map<string, StoredGroup> {
    this.loaded ??= new Map(this.read().map((group) => [keyOf(group), group]));
    return this.loaded;
  }

  private read(): StoredGroup[] {
    try {
      return storedFile.parse(JSON.parse(readFileSync(this.path, "utf8"))).groups;
    } catch {
      // Missing or damaged. It is only a digest of the log files, so it may start afresh.
      return [];
    }
  }
}
