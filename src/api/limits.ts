/** What one request may ask of the server. Each is far above real use; `docs/security.md` states them. */
export const LIMITS = {
  bodyBytes: 16 * 1024 * 1024,
  /** For the routes that need no credential. */
  loginBodyBytes: 4096,
  nesting: 32,
  /** Calls under way at once, and event streams, for each caller. */
  concurrentCalls: 500,
  eventStreams: 50,
} as const;
