/** The settings files. */
export class SettingsStore {
  constructor(parts: object) {
    void parts;
  }
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}
