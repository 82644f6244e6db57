import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually, filesIn, pricesArrived } from "./access/trading-desk.ts";
import { burrow } from "./support/cli.ts";
import { ManualClock } from "./support/clock.ts";
import { addMarket } from "./support/market.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { lacksShared, sharedPath } from "./support/shared.ts";

const start = () => startServer({ clock: new ManualClock("2026-01-05T00:00:30Z") });

test.skipIf(lacksShared("market"))(
  "an agent researches SUIUSDT over MCP, trades the best row on paper, and closes",
  async () => {
    const server = await start();
    const pair = { exchange: "binance-spot", symbol: "SUIUSDT" };
    const where = ["--dir", server.dir, "--exchange", pair.exchange, "--symbol", pair.symbol];
    // Reading candles is most of this test's work, so the command adds one quarter to those that other tests share.
    const stored = await addMarket(server.dir, pair.exchange, pair.symbol);
    const lastQuarter = () => readdirSync(stored).filter((name) => /2025-1[012]-/.test(name));
    for (const name of lastQuarter()) rmSync(join(stored, name));
    const quarter = sharedPath("market", pair.exchange, pair.symbol, "2025-Q4.csv.gz");
    const imported = await burrow("data", "import", ...where, quarter);
    expect(imported.code, imported.stderr).toBe(0);
    expect(lastQuarter()).toHaveLength(92);
    await server.tool("save_account", { settings: { name: "paper", exchange: "synthetic", mode: "paper" } });
    const agent = await server.withToken({ scope: "trade" });

    const folder = "research/sui";
    await agent.tool("create_tester_settings_folder", { folder });
    const draft = await agent.tool("draft_tester_settings", { ...pair, strategy: "mrs2", time_frame: "1h" });
    await agent.tool("save_tester_settings", { folder, settings: { ...draft, name: "sui" } });

    const [length, multiplier] = ["mrs2.ma_long.len", "mrs2.ma_long.multiplier"];
    const parameter_mining = [
      { name: `settings[*].${length}`, start: 3, end: 5, step: 1 },
      { name: `settings[*].${multiplier}`, values: ["0.95", "0.97"] },
    ];
    const year = { name_comment: "sui", StartDate: "2025-01-01", EndDate: "2026-01-01", UpdateData: false };
    const report = { enable_html_report: false };
    await agent.tool("save_tester_config", { config: { ...year, report, parameter_mining } });
    const started = await agent.tool("tester_run_mining", { folder, settings: ["sui"] });
    expect(started).toMatchObject({ runs_total: 6, report_folders: ["sui"] });
    await eventually(async () => expect((await agent.tool("tester_status")).run.status).toBe("Completed"));

    const rows = parse(await agent.tool("read_tester_file", { path: "sui/reports_history.csv" }), { columns: true });
    expect(new Set(rows.map((row) => row.TotalPnL)).size).toBe(6);
    const [best] = rows.toSorted((a, b) => b.TotalPnL - a.TotalPnL);
    const set = Object.fromEntries([length, multiplier].map((path) => [path, Number(best[`settings[*].${path}`])]));
    const rerun = await agent.tool("tester_run_single", {
      folder,
      settings: ["sui"],
      overrides: [{ set }],
      wait_seconds: 240,
    });
    expect(rerun.stats.TotalTrades).toBeGreaterThan(20);
    const { liquidated: _, ...figures } = rerun.stats;
    for (const [column, value] of Object.entries(figures)) {
      expect(Math.abs(value - best[column]), column).toBeLessThanOrEqual(0.005 + 1e-9);
    }

    const origin = { folder, name: "sui", report_folder: "sui", run_tag: best.RunTag };
    const moved = await agent.tool("create_strategy_from_tester", { ...origin, account: "paper" });
    expect(moved).toMatchObject({
      is_runing: false,
      warnings: expect.arrayContaining([expect.stringContaining("binance-spot")]),
    });
    const bot = { account: "paper", strategy: moved.name };
    expect((await agent.tool("get_strategy", { strategy: moved.name })).mrs2.ma_long).toMatchObject({
      len: set[length],
      multiplier: set[multiplier],
    });

    expect(await agent.tool("play_bot", bot)).toMatchObject({ is_runing: true });
    await pricesArrived(server);
    await eventually(async () => expect(await agent.tool("list_orders")).not.toEqual([]));
    const [{ last_price }] = await agent.tool("list_bots");
    const size = Math.ceil(100 / last_price);
    await agent.tool("market_order", { account: "paper", symbol: pair.symbol, side: "Buy", size });
    await eventually(async () =>
      expect((await agent.tool("list_positions"))[0].position).toMatchObject({ Side: "Buy" }),
    );
    await agent.tool("close_position", bot);
    expect((await agent.tool("list_positions")).filter((row) => row.position)).toEqual([]);
  },
);

describe("bad input gets its cause and its fix, and changes no file", () => {
  let server: TestServer;
  let good: object;
  beforeAll(async () => {
    server = await start();
    const draft = await server.tool("draft_tester_settings", {
      exchange: "bybit",
      symbol: "BTCUSDT",
      strategy: "mrs2",
    });
    good = { ...draft, name: "no candles" };
    await server.tool("save_tester_settings", { folder: "", settings: good });
    await server.tool("save_tester_config", { config: { UpdateData: false } });
    await server.tool("save_account", { settings: { name: "paper", exchange: "synthetic", mode: "paper" } });
  });
  const run = { folder: "", settings: ["no candles"], wait_seconds: 240 };

  test.each([
    [
      "broken JSON",
      () => server.post("/api/tester/settings", '{"name": "a",\n"basic" {}}'),
      /line 2, column 9. Fix it/,
    ],
    [
      "a wrong type",
      () => server.rest("save_tester_config", { config: { InitialBalance: "much" } }),
      /InitialBalance.*number/,
    ],
    [
      "a wrong type in a setting",
      () => server.rest("save_tester_settings", { settings: { ...good, name: "b", mrs2: { ma_long: { len: [] } } } }),
      /mrs2\.ma_long\.len.*number/,
    ],
    [
      "an unknown pair",
      () => server.rest("market_order", { account: "paper", symbol: "NOPE", side: "Buy", size: 1 }),
      /no bot on NOPE\. See list_/,
    ],
    ["no candles", () => server.rest("tester_run_single", run), /candles.*BTCUSDT.*(download|import)/is],
    [
      "a path with ..",
      () => server.rest("read_tester_file", { path: "../../settings_program.json" }),
      /leaves its folder. Give a relative/,
    ],
    [
      "a folder with ..",
      () => server.rest("create_tester_settings_folder", { folder: "../out" }),
      /\.\..*(Give|Choose)/,
    ],
  ])("%s", async (_fault, call, message) => {
    const before = filesIn(server.dir);
    const { status, body } = await call();
    // A run that was accepted reports its failure as its status.
    if (body.status !== "Failed") expect([400, 404]).toContain(status);
    expect(body.error ?? body.message).toMatch(message);
    expect(filesIn(server.dir)).toEqual(before);
  });
});
