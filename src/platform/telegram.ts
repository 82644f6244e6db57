/** Messages to the owner. */
export class Telegram {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}
