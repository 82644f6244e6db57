/** Who may do what. */
export class Access {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}
