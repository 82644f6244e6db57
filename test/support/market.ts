import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { importFiles } from "../../src/data/import/import.ts";
import { PairFolder } from "../../src/data/store/pair-folder.ts";
import { sharedPath } from "./shared.ts";

/** Converted pairs are kept between runs, until the code that converts them changes. */
function cacheFolder(): string {
  const code = join(import.meta.dirname, "../../src/data");
  const hash = createHash("sha256").update(userInfo().username);
  for (const name of readdirSync(code, { recursive: true, encoding: "utf8" }).sort()) {
    if (/(?<!\.test)\.ts$/.test(name)) hash.update(readFileSync(join(code, name)));
  }
  return join(tmpdir(), `burrow-market-${hash.digest("hex").slice(0, 12)}`);
}

async function converted(exchange: string, symbol: string): Promise<string> {
  const cache = cacheFolder();
  const target = join(cache, `${exchange}-${symbol}`);
  if (existsSync(target)) return target;
  mkdirSync(cache, { recursive: true });
  // Test files race here. Each converts aside, and the first rename wins.
  const aside = mkdtempSync(join(cache, "aside-"));
  try {
    const funding = sharedPath("market", "funding", `${symbol}.csv`);
    const paths = [sharedPath("market", exchange, symbol), ...(exchange === "binance" ? [funding] : [])];
    await importFiles(new PairFolder(exchange, symbol, aside), paths.filter(existsSync), Number.POSITIVE_INFINITY);
    renameSync(aside, target);
  } catch (error) {
    rmSync(aside, { recursive: true, force: true });
    if (!existsSync(target)) throw error;
  }
  return target;
}

/** Puts a pair of the shared market data into a data folder, with its rules and funding. Returns the pair's folder. */
export async function addMarket(dataDir: string, exchange: string, symbol: string): Promise<string> {
  const folder = join(dataDir, "tester", "data", exchange, symbol);
  cpSync(await converted(exchange, symbol), folder, { recursive: true, preserveTimestamps: true });
  return folder;
}
