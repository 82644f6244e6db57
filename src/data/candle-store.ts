import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { AppError, codeOf } from "../platform/errors.ts";
import { checkFileName } from "../platform/files.ts";
import type { SettingsStore } from "../settings/store.ts";
import { PairFolder } from "./store/pair-folder.ts";

function foldersIn(path: string): string[] {
  try {
    const isLinkToFolder = (name: string): boolean =>
      statSync(join(path, name), { throwIfNoEntry: false })?.isDirectory() ?? false;
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isLinkToFolder(entry.name)))
      .map((entry) => entry.name)
      .filter((name) => !name.startsWith("."));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw error;
  }
}

/** The folder of that name in any letter case, or where it would be made. */
function folderNamed(parent: string, name: string): string {
  const matches = foldersIn(parent).filter((folder) => folder.toLowerCase() === name.toLowerCase());
  return join(parent, matches.includes(name) ? name : (matches[0] ?? name));
}

function checked(name: string, what: string, example: string): string {
  if (/^\.|[/\\:]/.test(name)) {
    throw new AppError(
      400,
      `${JSON.stringify(name)} is no ${what}. Write it as in ${example}, without dots or slashes`,
    );
  }
  checkFileName(name, what);
  return name;
}

/** The stored spellings. Both refuse a name that could not be a folder. */
export const exchangeId = (name: string): string => checked(name.trim().toLowerCase(), "exchange", "binance");
export const symbolId = (name: string): string => checked(name.trim().toUpperCase(), "symbol", "BTCUSDT");

/** Candles on disk: a folder for each exchange, and in it one for each pair. */
export class CandleStore {
  private readonly settings: Pick<SettingsStore, "candleFolder">;

  constructor(parts: { settings: CandleStore["settings"] }) {
    this.settings = parts.settings;
  }

  root(): string {
    return this.settings.candleFolder();
  }

  exchanges(): string[] {
    return [...new Set(foldersIn(this.root()).map((name) => name.toLowerCase()))].sort();
  }

  symbols(exchange: string): string[] {
    const names = foldersIn(folderNamed(this.root(), exchangeId(exchange)));
    return [...new Set(names.map((name) => name.toUpperCase()))].sort();
  }

  /** The folder need not exist yet. */
  pair(exchange: string, symbol: string): PairFolder {
    const [id, name] = [exchangeId(exchange), symbolId(symbol)];
    return new PairFolder(id, name, folderNamed(folderNamed(this.root(), id), name));
  }
}
