import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { addMarket } from "../support/market.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { lacksShared, sharedPath } from "../support/shared.ts";
import { rowsOf, saveSettings, untilIdle } from "./runs-support.ts";

const isMissing = lacksShared("market", "cases", "samples");
const read = (...parts: string[]) => JSON.parse(readFileSync(sharedPath(...parts), "utf8").replace(/^\uFEFF/, ""));
const samples = (prefix: string) =>
  isMissing ? [] : readdirSync(sharedPath("samples")).filter((name) => name.startsWith(prefix));

describe.skipIf(isMissing)("on real candles", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
    await addMarket(server.dir, "binance-spot", "SUIUSDT");
  });

  test("a single run and a mined row both give a case's known answer", async () => {
    const { config, settings, expect: known } = read("cases", "02-mrs2-both-sides.json");
    await saveSettings(server, "case", settings);
    const quiet = { ...config, name_comment: "case", report: { enable_html_report: false } };
    const { stats } = await server.tool("tester_run_single", { folder: "case", config: quiet, wait_seconds: 100 });
    for (const [key, value] of Object.entries(known.stats)) expect(stats[key], key).toBeCloseTo(value, 4);

    const parameter_mining = [{ name: "settings[SUI].mrs2.ma_long.len", start: 4, end: 6, step: 1 }];
    await server.tool("tester_run_mining", { folder: "case", config: { ...quiet, parameter_mining } });
    await untilIdle(server);
    const row = rowsOf(server.dir, "case").find(({ RunTag }) => RunTag === "run_002_of_003");
    for (const [key, value] of Object.entries(known.stats)) expect(Number(row[key]), key).toBeCloseTo(value, 2);
  });

  test("a long of ten times the balance is liquidated in the crash of 2025-10-10", async () => {
    const basic = { strategy: "mrs2", symbol: "SUIUSDT", use_short: false, balance_percentage_long: 1000 };
    await saveSettings(server, "crash", [{ name: "reckless", exchange: { name: "binance-spot" }, basic, mrs2: {} }]);
    const config = { StartDate: "2025-10-10", EndDate: "2025-10-12", WarmupDays: 1, UpdateData: false };
    const run = await server.tool("tester_run_single", { folder: "crash", config, wait_seconds: 100 });
    expect(run).toMatchObject({ status: "Completed", stats: { liquidated: true }, summary: { liquidated: true } });
    expect(run.message).toMatch(/^Liquidated/);
    expect(run.warnings[0]).toMatch(/liquidated.*2025-10-10/i);
    expect(run.stats.FinalBalance).toBeGreaterThanOrEqual(0);
    expect(run.stats.TotalPnLPercent).toBeLessThan(-90);

    await server.tool("tester_run_mining", {
      folder: "crash",
      config: { ...config, report: { enable_html_report: false } },
    });
    expect((await untilIdle(server)).message).toBe("1 run finished; 1 run ended in liquidation");
  });

  test.each(samples("config_tester"))("the sample strategies run with %s", async (file) => {
    const sample = read("samples", file);
    cpSync(sharedPath("samples", file), join(server.dir, "config_tester.json"));
    const parameter_mining = sample.parameter_mining.map((item) =>
      item.name.endsWith(".symbol") ? { ...item, values: ["SUIUSDT"] } : item,
    );
    const dates = { StartDate: "2025-03-01", EndDate: "2025-03-02", UpdateData: false };
    const config = { ...dates, parameter_mining, report: { enable_html_report: false } };
    const overrides = [{ set: { "exchange.name": "binance-spot", "basic.symbol": "SUIUSDT" } }];
    const grid = { "config_tester-mining.json": 5472, "config_tester-mining-older.json": 304 }[file] ?? 1;

    for (const strategy of samples("strategy")) {
      const folder = strategy.replace(".json", "");
      await saveSettings(server, folder, [read("samples", strategy)]);
      // The grids vary mrs2's fields, so for mrs3 a few runs say all that there is to say.
      const monte_carlo = strategy.includes("mrs2") ? 0 : 8;
      const request = { folder, overrides, config: { ...config, monte_carlo, name_comment: `${file} ${folder}` } };
      const { runs_total, report_folders } = await server.tool("tester_run_mining", request);
      expect(runs_total).toBe(Math.min(monte_carlo || grid, grid));
      expect(await untilIdle(server)).toMatchObject({ status: "Completed", runs_done: runs_total, runs_failed: 0 });
      const rows = rowsOf(server.dir, report_folders[0]);
      expect(rows).toHaveLength(runs_total);
      expect(rows.some((row) => row.TotalTrades > 0)).toBe(true);
    }
  });
});
