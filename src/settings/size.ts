import { AppError } from "../platform/errors.ts";
import { sizeOf } from "../platform/json-pieces.ts";
import { type StrategySettings, symbolsOf } from "./schema/strategy.ts";

// The bots' settings are read, checked and written in one go on their thread, so a call may save only so much. A file
// that is larger already still opens.

/** By `sizeOf`, with room for the longest script. */
const MAX_SETTINGS_SIZE = 500_000;
/** Of one object. A script can have as many inputs. */
const MAX_KEYS = 1000;
/** Each of a strategy's bots journals the whole of its settings. */
const MAX_SIZE_OVER_PAIRS = 30_000_000;

function mostKeysIn(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const members = Object.values(value);
  return members.reduce(
    (most, member) => Math.max(most, mostKeysIn(member)),
    Array.isArray(value) ? 0 : members.length,
  );
}

export function checkSettingsSize(given: unknown, what: string): void {
  if (sizeOf(given, MAX_SETTINGS_SIZE) > MAX_SETTINGS_SIZE) {
    throw new AppError(
      413,
      `${what} would take more than ${MAX_SETTINGS_SIZE / 1000} kB. Shorten the longest lists or texts`,
    );
  }
  if (mostKeysIn(given) > MAX_KEYS) {
    throw new AppError(413, `${what} would have an object with more than ${MAX_KEYS} keys. Remove the unknown ones`);
  }
}

export function checkPairCount(settings: StrategySettings): void {
  const count = symbolsOf(settings).length;
  if (count * sizeOf(settings, MAX_SIZE_OVER_PAIRS) <= MAX_SIZE_OVER_PAIRS) return;
  throw new AppError(
    413,
    `Its ${count} bots would hold more than ${MAX_SIZE_OVER_PAIRS / 1e6} MB of settings. Share the pairs among several strategies`,
  );
}
