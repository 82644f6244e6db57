import { AppError } from "../platform/errors.ts";
import { refuse } from "../platform/refusals.ts";

/**
 * Identifies settings as a reader was given them: the 32-bit FNV-1a hash of their compact JSON's UTF-16 code units, in
 * hex. A browser can work it out without Web Crypto, which plain HTTP lacks.
 */
export function versionOf(reply: unknown): string {
  const text = JSON.stringify(reply);
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export interface Versioned {
  /** Refuse the save unless the stored settings still have this `versionOf`. */
  expectedVersion?: string | undefined;
}

/** `current` is undefined when the settings are gone. */
export function checkVersion(label: string, current: unknown, { expectedVersion }: Versioned): void {
  if (expectedVersion === undefined || (current !== undefined && versionOf(current) === expectedVersion)) return;
  const refusal = current === undefined ? refuse.deleted_since_read : refuse.changed_since_read;
  throw new AppError(409, refusal({ label }), { stale: true });
}
