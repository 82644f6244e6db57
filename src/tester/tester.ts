/** Runs and the queue. */
export class Tester {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}
