import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { toMinutes } from "../../src/core/minutes.ts";
import { periodOf, readStrategy, readTesterConfig } from "../../src/settings/index.ts";
import { lacksShared, sharedPath } from "./shared.ts";

const markets = new Map();

/** A whole pair of the shared market data, read straight from its CSV files. */
export function sharedMarket(exchange: string, symbol: string) {
  const folder = sharedPath("market", exchange, symbol);
  if (markets.has(folder)) return markets.get(folder);
  const columns = { timestamp: [], open: [], high: [], low: [], close: [], volume: [] };
  const lists = Object.values(columns);
  for (const name of readdirSync(folder)
    .filter((file) => file.endsWith(".csv.gz"))
    .sort()) {
    const lines = gunzipSync(readFileSync(`${folder}/${name}`))
      .toString()
      .trim()
      .split("\n");
    for (const line of lines.slice(1)) {
      const cells = line.split(",");
      for (let i = 0; i < lists.length; i++) lists[i].push(Number(cells[i]));
    }
  }
  const instrument = JSON.parse(readFileSync(`${folder}/instrument.json`, "utf8"));
  markets.set(folder, { instrument, minutes: toMinutes([columns], instrument) });
  return markets.get(folder);
}

export const caseNames = lacksShared("cases", "market")
  ? []
  : readdirSync(sharedPath("cases")).filter((name) => name.endsWith(".json"));

/** A shared case as its file has it, and as a run. */
export function readCase(name: string) {
  const file = JSON.parse(readFileSync(sharedPath("cases", name), "utf8"));
  const rules = readTesterConfig(file.config, Date.now());
  const bots = file.settings.map((raw) => {
    const settings = readStrategy(raw, "tester");
    const { symbol } = settings.basic;
    return { name: settings.name, symbol, settings, market: sharedMarket(settings.exchange.name, symbol) };
  });
  return { ...file, run: { ...periodOf(rules), rules, bots } };
}
