import { expect, test, vi } from "vitest";
import { startServer } from "../support/server.ts";

test("a single run in a mining's folder stays off its heat map", async () => {
  const server = await startServer();
  const settings = await server.tool("draft_tester_settings", {
    exchange: "synthetic",
    symbol: "ADAUSDT",
    strategy: "mrs2",
  });
  await server.tool("save_tester_settings", { settings });
  const parameter_mining = [{ name: "settings[*].mrs2.ma_long.len", values: ["3", "4"] }];
  const period = { StartDate: "2025-01-01", EndDate: "2025-01-04" };
  const config = { ...period, name_comment: "mixed", parameter_mining, report: { enable_html_report: false } };
  await server.tool("tester_run_single", { config, wait_seconds: 100 });
  await server.tool("tester_run_mining", { config });
  await vi.waitUntil(async () => !(await server.tool("tester_status")).run.active, { timeout: 100_000, interval: 200 });

  const { body } = await server.rest("tester_mining_heat_map", { report_folder: "mixed", x: "len" });
  expect(body.x.values).toEqual(["3", "4"]);
  expect(body.cells.map(({ RunTag }) => RunTag)).toEqual(["run_001_of_002", "run_002_of_002"]);
});
