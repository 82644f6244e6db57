import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startServer } from "../support/server.ts";
import { CONFIG, dips, expectStats, reportPath, saveSettings } from "./runs-support.ts";

const server = await startServer();
const [usdt, usdc] = [dips("tether", "BTCUSDT"), dips("circle", "ETHUSDC")];
await server.tool("save_tester_config", { config: { ...CONFIG, report: { enable_html_report: true } } });
await saveSettings(server, "coins", [usdt, usdc]);
const single = (settings: string[]) =>
  server.tool("tester_run_single", { folder: "coins", settings, wait_seconds: 100 });

test("a run on USDC pairs names that coin in its reply and its report", async () => {
  const run = await single(["circle"]);
  expect(run.summary.settlement_coin).toBe("USDC");
  expectStats(run.stats, [usdc]);
  const page = readFileSync(reportPath(server.dir, run.report_path), "utf8");
  expect(page).toContain("Max Drawdown, USDC");
  expect(page).not.toMatch(/\bUSDT\b/);
});

test("pairs of two coins cannot share a wallet", async () => {
  await expect(single(["tether", "circle"])).rejects.toThrow(/400.*BTCUSDT settles in USDT and ETHUSDC in USDC/);
});
