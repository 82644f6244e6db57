/** What one request may ask of the server. Each is far above real use; `docs/security.md` states them. */
export const LIMITS = {
  bodyBytes: 16 * 1024 * 1024,
  /** A body beyond this waits its turn among the large ones. No order is as large. */
  smallBodyBytes: 256 * 1024,
  /** For the routes that need no credential. */
  loginBodyBytes: 4096,
  nesting: 32,
  bodyValues: 2_000_000,
  objectKeys: 20_000,
  /** Of the arguments that an operation declares, and their declared parts. */
  argumentValues: 100_000,
  listItems: 10_000,
  /** As much as an address can hold. A script and a file's content are not bound by it. */
  textCharacters: 16_384,
  /** The `sizeOf` an MCP request without one tool call's arguments. The protocol's library validates it in one go. */
  mcpEnvelopeSize: 200_000,
  /** Calls under way at once, and event streams, for each caller. */
  concurrentCalls: 500,
  eventStreams: 50,
} as const;
