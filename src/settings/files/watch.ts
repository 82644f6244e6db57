import { type FSWatcher, watch } from "node:fs";
import type { Cancel } from "../../platform/clock.ts";

/** Lets an editor finish its several steps, so that a half-written file is seldom seen. */
const QUIET_MS = 100;
/** Network and container mounts send no events. */
const POLL_MS = 5000;

/**
 * Calls `look` soon after a JSON file changes in one of the directories, and every few seconds in any case. The timers
 * are real ones, like the file system that they follow.
 */
export function watchDirectories(directories: readonly string[], look: () => void): Cancel {
  let soon: NodeJS.Timeout | undefined;
  const onEvent = (_event: string, fileName: string | null): void => {
    if (fileName !== null && !/\.json$/i.test(fileName)) return;
    soon ??= setTimeout(() => {
      soon = undefined;
      look();
    }, QUIET_MS).unref();
  };
  const watchers = directories.flatMap((directory): FSWatcher[] => {
    try {
      return [watch(directory, { persistent: false }, onEvent).on("error", () => {})];
    } catch {
      // The system is out of watches; polling covers it.
      return [];
    }
  });
  const poll = setInterval(look, POLL_MS).unref();
  return () => {
    clearTimeout(soon);
    clearInterval(poll);
    for (const watcher of watchers) watcher.close();
  };
}
