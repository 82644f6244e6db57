export interface Logger {
  debug(message: string): void;
  info(message: string): void;
  warn(message: string, error?: unknown): void;
  error(message: string, error?: unknown): void;
}

export interface BotLogName {
  exchange: string;
  account: string;
  symbol: string;
  timeFrame: string;
  code: string;
  name: string;
}

const toConsole: Logger = { debug: () => {}, info: () => {}, warn: console.warn, error: console.error };

/** The program's log files. */
export class Logs {
  readonly general: Logger = toConsole;
  readonly tester: Logger = toConsole;
  constructor(readonly_: object) {
    void readonly_;
  }
  account(_name: string): Logger {
    return toConsole;
  }
  bot(_name: BotLogName): Logger {
    return toConsole;
  }
  async stop(): Promise<void> {}
}
