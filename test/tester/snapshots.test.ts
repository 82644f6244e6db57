import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { importFiles } from "../../src/data/import/import.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";
import {
  CONFIG,
  dips,
  expectStats,
  figuresOf,
  filesUnder,
  reportPath,
  rowsOf,
  saveSettings,
  untilIdle,
} from "./runs-support.ts";

const DIPS = dips("dips", "BTCUSDT");
const LENGTHS = [{ name: "settings[*].mrs2.ma_long.len", start: 2, end: 9, step: 1 }];

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
  await server.tool("save_tester_config", { config: CONFIG });
  await saveSettings(server, "", [DIPS]);
});

async function full(tool: string, request) {
  const started = await server.tool(tool, request);
  const run = await untilIdle(server);
  expect(run.status, run.message).toBe("Completed");
  return { started, path: run.result_files.find((file) => file.includes("run_snapshot_")) };
}

const single = (request) => server.tool("tester_run_single", { wait_seconds: 100, ...request });
const readSnapshot = (path: string) => JSON.parse(readFileSync(reportPath(server.dir, path), "utf8"));

test("a snapshot repeats its run exactly, whatever the files say by now", async () => {
  await saveSettings(server, "gone", [DIPS]);
  const request = (name_comment) => ({
    folder: "gone",
    config: { name_comment, parameter_mining: LENGTHS, monte_carlo: 3 },
  });
  const paths = {
    single: (await single({ ...request("single"), sides: "split" })).snapshot_path,
    sample: (await full("tester_run_mining", request("sample"))).path,
    hard_STRESS: (await full("tester_run_stress", request("hard"))).path,
  };
  await server.tool("delete_tester_settings_folder", { folder: "gone" });
  await server.tool("save_tester_config", { config: { MakerFee: 0.005 } });
  for (const [folder, path] of Object.entries(paths)) {
    const before = figuresOf(rowsOf(server.dir, folder));
    // Paths match in any letter case.
    const { started } = await full("tester_run_snapshot", { path: path.toUpperCase() });
    expect(started).toMatchObject({ report_folders: [folder], runs_total: before.length });
    expect(figuresOf(rowsOf(server.dir, folder))).toEqual([...before, ...before]);
  }
  await server.tool("save_tester_config", { config: { MakerFee: 0.0002 } });
});

test("an edited copy holds for one run, and cannot reach the program's settings or leave the reports", async () => {
  const path = (await single({ config: { name_comment: "edited" } })).snapshot_path;
  const original = readSnapshot(path);
  const program = readFileSync(join(server.dir, "settings_program.json"), "utf8");
  const parameter_mining = [{ name: "settings_program.update_command", values: ["false"] }];
  const snapshot = {
    tester_config: { InitialBalance: 900, name_comment: "../../out", parameter_mining },
    program_config: { api_token: "mine", tester_data_dir: "/", redis_url: "redis://127.0.0.1:1" },
  };
  const { started } = await full("tester_run_snapshot", { path, snapshot });
  expect(started.report_folders).toEqual([".._.._out"]);
  expectStats(rowsOf(server.dir, ".._.._out")[0], [DIPS], { InitialBalance: 900 });
  expect(readSnapshot(path)).toEqual(original);
  expect(readFileSync(join(server.dir, "settings_program.json"), "utf8")).toBe(program);
});

test("no secret reaches a report folder, even one pasted into a setting", async () => {
  await saveSettings(server, "leaky", [{ ...DIPS, description: `my token is ${server.token}` }]);
  const config = { name_comment: "secret", comment: server.token, report: { enable_html_report: true } };
  const run = await single({ folder: "leaky", config, overrides: [{ set: { owner: server.token } }] });
  expect(readSnapshot(run.snapshot_path).settings[0].description).toBe("my token is ***");
  const folder = reportPath(server.dir, "secret");
  const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(server.token))).toEqual([]);
});

test("changed candles bring a warning, and missing ones a failure that writes nothing", async () => {
  async function importDay(price: number) {
    const file = join(tempFolder(), "candles.csv");
    const rows = Array.from({ length: 1440 }, (_, minute) => [
      Date.UTC(2025, 2, 30, 0, minute),
      price,
      price + 1,
      price - 1,
      price,
      5,
    ]);
    writeFileSync(file, ["timestamp,open,high,low,close,volume", ...rows].join("\n"));
    await importFiles(server.services.candles.pair("bybit", "ABCUSDT"), [file], Date.now());
  }
  await importDay(100);
  await saveSettings(server, "stored", [dips("stored", "ABCUSDT", { exchange: "bybit" })]);
  const config = { name_comment: "stored", EndDate: "2025-03-31", WarmupDays: 0 };
  const path = (await single({ folder: "stored", config })).snapshot_path;
  const warnings = async () => String((await full("tester_run_snapshot", { path })).started.warnings);
  expect(await warnings()).not.toContain("changed");
  await importDay(101);
  const rowReport = await server.tool("tester_row_report", { report_folder: "stored", run_tag: "run_001_of_001" });
  expect(rowReport.warnings.join()).toContain("bybit/ABCUSDT have changed");
  expect(await warnings()).toContain("bybit/ABCUSDT have changed");

  const before = filesUnder(reportPath(server.dir));
  const request = {
    folder: "stored",
    config: { name_comment: "none", StartDate: "2024-01-01", EndDate: "2024-02-01" },
  };
  const failed = { status: "Failed", message: expect.stringMatching(/no candles .* run from 2025-03-30 .*StartDate/) };
  expect(await single(request)).toMatchObject(failed);
  await server.tool("tester_run_mining", request);
  expect(await untilIdle(server)).toMatchObject(failed);
  expect(filesUnder(reportPath(server.dir))).toEqual(before);
});

test("what is not a snapshot inside its root is refused", async () => {
  const runs = join(server.dir, "tester", "runs");
  mkdirSync(runs, { recursive: true });
  writeFileSync(join(runs, "broken.json"), '{\n"settings": [');
  writeFileSync(join(runs, "other.json"), '{"settings": []}');
  writeFileSync(
    join(runs, "typed.json"),
    JSON.stringify({ settings: [dips("x", "BTCUSDT", { long: { len: "x" } })], tester_config: {} }),
  );
  symlinkSync(join(server.dir, "settings_program.json"), join(runs, "link.json"));
  const refusals = {
    "broken.json": /400.*broken\.json.*line 2/,
    "other.json": /400.*needs .*settings.* and .*tester_config/,
    "typed.json": /400.*settings\[0\].*len/,
    "link.json": /400.*leaves its folder/,
    "../../settings_program.json": /400.*leaves its folder/,
    "absent.json": /404.*list_tester_files/,
    "": /400.*not a snapshot/,
  };
  for (const [path, refusal] of Object.entries(refusals)) {
    await expect(server.tool("tester_run_snapshot", { root: "runs", path })).rejects.toThrow(refusal);
  }
  const inBody = await server.post("/api/tester/snapshot-run", { path: "other.json" });
  expect([inBody.status, inBody.body.error]).toEqual([400, expect.stringMatching(/path is required.*in the query/)]);
  rmSync(runs, { recursive: true });
});
