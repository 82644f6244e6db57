import type { Text } from "../platform/messages.ts";
import type { Secrets } from "../platform/secrets.ts";

const SECRET_KEY = /secret|passphrase|password|api_?key|token$|^(redis|watchdog)_url$/i;
const SCOPED_TOKEN = /burrow_[\w-]{43}/g;

/**
 * A call's arguments, fit to store and show. Secrets are found by their keys as well as by their values, since those
 * in a refused call are not known to the program.
 */
export function maskArguments(given: object, secrets: Secrets): Record<string, unknown> {
  const scrub = (text: string): string => secrets.scrub(text).replace(SCOPED_TOKEN, "***");
  const mask = (value: unknown): unknown => {
    if (typeof value === "string") return scrub(value);
    if (Array.isArray(value)) return value.map(mask);
    return typeof value === "object" && value !== null ? maskArguments(value, secrets) : value;
  };
  const entries = Object.entries(given).map(([key, value]) => {
    const isSecret = SECRET_KEY.test(key) && value !== "" && value !== null;
    return [scrub(key), isSecret ? "***" : mask(value)];
  });
  return Object.fromEntries(entries);
}

/** A text as it is stored: JSON, with no known secret in its words or its values. */
export function storedText(text: Text, secrets: Secrets): string {
  return JSON.stringify(text, (_key, part: unknown) => (typeof part === "string" ? secrets.scrub(part) : part));
}
