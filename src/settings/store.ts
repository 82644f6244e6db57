import { chmodSync, existsSync, mkdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Cancel } from "../platform/clock.ts";
import { messageOf } from "../platform/errors.ts";
import type { SidePlatform } from "../platform/platform.ts";
import type { Telegram } from "../platform/telegram.ts";
import { Accounts } from "./files/accounts.ts";
import { KEY_FILE } from "./files/key-cipher.ts";
import { settingsFileNames } from "./files/name-index.ts";
import { NamedFiles } from "./files/named-files.ts";
import { ProgramFile } from "./files/program-file.ts";
import { pinLiveScripts } from "./files/script-pins.ts";
import { TesterConfigFile } from "./files/tester-config-file.ts";
import { TesterFolders } from "./files/tester-folders.ts";
import { logWarnings } from "./files/warning-log.ts";
import { watchDirectories } from "./files/watch.ts";
import { researchBudgetBytes } from "./memory.ts";
import { readStrategy, type UsualCoin } from "./read.ts";
import type { ProgramSettings } from "./schema/program.ts";
import type { StrategySettings } from "./schema/strategy.ts";

type Parts = SidePlatform & {
  telegram?: Pick<Telegram, "configure">;
  usualCoin?: UsualCoin;
  lastProgram?: ProgramSettings | undefined;
};

/** The settings files of a data folder. Reads always reflect the disk; `start` adds telling listeners of hand edits. */
export class SettingsStore {
  readonly program: ProgramFile;
  readonly testerConfig: TesterConfigFile;
  readonly accounts: Accounts;
  readonly strategies: NamedFiles<StrategySettings>;
  readonly testerFolders: TesterFolders;
  private readonly parts: Parts;
  private watchers: Cancel[] | undefined;
  private lastFailure = "";

  constructor(parts: Parts) {
    this.parts = parts;
    this.program = new ProgramFile(parts);
    this.testerConfig = new TesterConfigFile(parts);
    this.accounts = new Accounts(parts);
    this.strategies = new NamedFiles(parts, parts.folder.strategies, {
      noun: "Strategy",
      listedBy: "list_strategies",
      read: (json) => readStrategy(json, "live"),
    });
    this.testerFolders = new TesterFolders(parts);
    this.configure(this.program.get());
    this.program.onChange((program) => this.configure(program));
  }

  candleFolder(): string {
    const { folder } = this.parts;
    const { tester_data_dir } = this.program.get();
    return tester_data_dir === "" ? folder.candles : resolve(folder.root, tester_data_dir);
  }

  researchBytes(): number {
    return researchBudgetBytes(this.program.get());
  }

  /** What is wrong with each of the program's, accounts' and strategies' files that cannot be read. */
  faults(): string[] {
    const broken = [...this.accounts.broken(), ...this.strategies.broken()].map(({ error }) => error);
    return [this.program.fault() ?? [], broken].flat();
  }

  async start(): Promise<void> {
    const { folder } = this.parts;
    for (const path of [folder.accounts, folder.strategies, folder.testerSettings])
      mkdirSync(path, { recursive: true });
    this.attempt([() => this.testerConfig.createIfMissing()]);
    this.lookForEdits();
    this.watchers ??= [
      pinLiveScripts(this.strategies),
      ...logWarnings(this, this.parts.logs),
      watchDirectories([folder.root, folder.accounts, folder.strategies], () => this.lookForEdits()),
    ];
  }

  async stop(): Promise<void> {
    for (const cancel of this.watchers ?? []) cancel();
    this.watchers = undefined;
  }

  private configure({ log_months, debug_mode, telegram }: ProgramSettings): void {
    this.parts.logs.configure({ months: log_months, debug: debug_mode });
    this.parts.telegram?.configure({
      botToken: telegram.bot_token,
      chatId: telegram.id_chat,
      useCommands: telegram.use_commands,
    });
  }

  private lookForEdits(): void {
    this.attempt([
      () => this.program.keepToken(),
      () => this.accounts.refresh(),
      () => this.strategies.refresh(),
      () => this.testerConfig.announceEdit(),
      () => this.protectSecrets(),
    ]);
  }

  /** A file that another program or an editor made is often readable by everyone. */
  private protectSecrets(): void {
    const { folder } = this.parts;
    const accounts = settingsFileNames(folder.accounts).map((name) => join(folder.accounts, name));
    for (const path of [folder.programFile, join(folder.root, KEY_FILE), ...accounts]) {
      if (process.platform !== "win32" && existsSync(path) && statSync(path).mode & 0o077) chmodSync(path, 0o600);
    }
  }

  /** One step's failure, such as a full disk, stops no other, and is logged once while it lasts. */
  private attempt(steps: readonly (() => void)[]): void {
    const failures = steps.flatMap((step) => {
      try {
        step();
        return [];
      } catch (error) {
        return messageOf(error);
      }
    });
    const failure = failures.join("; ");
    if (failure !== "" && failure !== this.lastFailure) this.parts.logs.general.error(`Settings: ${failure}`);
    this.lastFailure = failure;
  }
}
