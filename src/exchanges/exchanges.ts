/** Connections to exchanges. */
export class Exchanges {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}
