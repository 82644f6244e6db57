/** Candles for the tester, from disk, downloads or the generator. */
export class MarketData {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}
