import { AppError } from "../../platform/errors.ts";
import type { Message } from "../../platform/messages.ts";
import { mapPaced, pacer } from "../../platform/pace.ts";
import { rethrowWithin } from "../../settings/context.ts";
import type { SaveOptions } from "../../settings/files/named-files.ts";
import type { OnConflict, TesterFolder } from "../../settings/files/tester-folder.ts";
import {
  copyStrategy,
  matchesMask,
  readStrategy,
  type StrategySettings,
  strategyWarnings,
  symbolsOf,
  type TesterConfig,
} from "../../settings/index.ts";
import type { Filter } from "../../settings/masks.ts";
import { scriptColumn } from "../../settings/scripts/heading.ts";
import type { SettingsStore } from "../../settings/store.ts";
import type { Versioned } from "../../settings/version.ts";
import type { TesterContext } from "../context.ts";
import { type MemoryBudget, needOfSaving } from "../memory-budget.ts";
import type { Scripts } from "../work/scripts.ts";

/** Undefined is the selected one. */
type Folder = string | undefined;

type ShortForm = Pick<StrategySettings, "name" | "tags" | "owner"> &
  Record<"exchange" | "symbol" | "strategy" | "time_frame", string> &
  ReturnType<typeof scriptColumn> & { symbols: string[] };

interface Placed {
  folder: string;
  settings: StrategySettings;
}

interface Saved {
  folder: string;
  name: string;
  warnings: Message[];
}

interface Checked {
  name: string;
  /** Null for a broken file. */
  strategy: string | null;
  warnings: (Message | string)[];
}

function shortFormOf(one: StrategySettings): ShortForm {
  const { name, exchange, basic, tags, owner } = one;
  const symbols = symbolsOf(one);
  const { strategy, time_frame } = basic;
  const symbol = symbols[0] ?? "";
  return { name, exchange: exchange.name, symbol, symbols, strategy, time_frame, tags, owner, ...scriptColumn(one) };
}

/**
 * What callers do with the tester's settings and its config. It runs in research, since one file can take seconds to
 * read. `owner` is always for the settings that name none.
 */
export class TesterSettings {
  private readonly store: SettingsStore;
  private readonly scripts: Scripts;
  private readonly memory: MemoryBudget;

  constructor({ settings, scripts, memory }: Pick<TesterContext, "settings" | "scripts" | "memory">) {
    this.store = settings;
    this.memory = memory;
    this.scripts = scripts;
  }

  config(): TesterConfig {
    return this.store.testerConfig.written();
  }

  saveConfig(patch: unknown, options: Versioned): Promise<Message[]> {
    return this.saving(patch, async () => this.store.testerConfig.update(patch, options).warnings);
  }

  async list(folder: Folder, filter: Filter, isFull: boolean): Promise<(StrategySettings | ShortForm)[]> {
    const pace = pacer();
    const { matched } = await this.store.testerFolders.open(folder).filter(filter, pace);
    return isFull ? matched : mapPaced(matched, pace, shortFormOf);
  }

  async get(folder: Folder, name: string): Promise<Placed> {
    const files = await this.load(folder);
    return { folder: files.path, settings: files.get(name) };
  }

  save(folder: Folder, given: unknown, owner: string, options: SaveOptions = {}): Promise<Saved> {
    return this.saving(given, async () => {
      const files = await this.load(folder);
      const { settings } = files.save(await this.read(given, owner), { ...options, mustBeNew: true });
      return { folder: files.path, name: settings.name, warnings: strategyWarnings(settings, "tester") };
    });
  }

  async copy(folder: Folder, name: string, to: Parameters<typeof copyStrategy>[1], owner: string): Promise<Saved> {
    const source = await this.get(folder, name);
    return this.save(source.folder, copyStrategy(source.settings, to), owner);
  }

  async delete(folder: Folder, name: string): Promise<void> {
    (await this.load(folder)).delete(name);
  }

  async copyToFolder(
    folders: { from: string; to: string },
    filter: Filter,
    onConflict: OnConflict,
  ): Promise<Record<"copied" | "replaced" | "skipped" | "not_found", string[]>> {
    const pace = pacer();
    const [from, to] = [this.store.testerFolders.open(folders.from), this.store.testerFolders.open(folders.to)];
    if (from.path === to.path)
      throw new AppError(400, "from and to are one folder. To copy within it, use copy_tester_settings");
    const { matched, notFound } = await from.filter(filter, pace);
    const { added, replaced, skipped } = await to.saveAll(matched, onConflict, pace);
    return { copied: added, replaced, skipped, not_found: notFound };
  }

  async deleteMatching(
    folder: Folder,
    filter: Filter,
  ): Promise<{ folder: string; deleted: string[]; not_found: string[] }> {
    const pace = pacer();
    const files = this.store.testerFolders.open(folder);
    const { matched, notFound } = await files.filter(filter, pace);
    const deleted = matched.map(({ name }) => name);
    await files.deleteAll(deleted, pace);
    return { folder: files.path, deleted, not_found: notFound };
  }

  import(
    folder: Folder,
    given: readonly unknown[],
    owner: string,
    onConflict: OnConflict,
  ): Promise<{ folder: string; saved: string[]; skipped: string[]; warnings: Record<string, Message[]> | null }> {
    return this.saving(given, async () => {
      const pace = pacer();
      const files = this.store.testerFolders.open(folder);
      const all = await mapPaced(given.entries(), pace, ([index, one]) =>
        this.read(one, owner).catch((error: unknown) => rethrowWithin(`settings[${index}]`, error)),
      );
      const { skipped } = await files.saveAll(all, onConflict, pace);
      const left = new Set(skipped);
      const saved = all.filter(({ name }) => !left.has(name));
      const checked = await mapPaced(saved, pace, async (one) => [one.name, await this.warningsOf(one)] as const);
      const warned = checked.filter(([, lines]) => lines.length > 0);
      const warnings = warned.length > 0 ? Object.fromEntries(warned) : null;
      return { folder: files.path, saved: saved.map(({ name }) => name), skipped, warnings };
    });
  }

  async check(
    folder: Folder,
    mask: string | undefined,
  ): Promise<{ folder: string; total: number; with_warnings: number; settings: Checked[] }> {
    const pace = pacer();
    const files = this.store.testerFolders.open(folder);
    const { matched } = await files.filter({ mask }, pace);
    const broken = (await files.readAll(pace)).broken.filter(({ name }) => matchesMask(name, mask || "*"));
    const sound = await mapPaced(matched, pace, async (one) => ({
      name: one.name,
      strategy: one.basic.strategy,
      warnings: await this.warningsOf(one),
    }));
    const all = [...broken.map(({ name, error }) => ({ name, strategy: null, warnings: [error] })), ...sound];
    const warned = all.filter(({ warnings }) => warnings.length > 0);
    return { folder: files.path, total: all.length, with_warnings: warned.length, settings: warned };
  }

  private saving<Result>(given: unknown, work: () => Promise<Result>): Promise<Result> {
    return this.memory.holdForCall(needOfSaving(given), work);
  }

  private load(folder: Folder): Promise<TesterFolder> {
    return this.store.testerFolders.load(folder, pacer());
  }

  private async read(given: unknown, owner: string): Promise<StrategySettings> {
    const settings = readStrategy(given, "tester");
    await this.scripts.requireSound(settings);
    return { ...settings, owner: settings.owner || owner };
  }

  private async warningsOf(settings: StrategySettings): Promise<Message[]> {
    // Other scripts may have pushed its check out.
    await this.scripts.checkAll([settings]);
    return strategyWarnings(settings, "tester");
  }
}
