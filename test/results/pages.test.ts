import type { Page } from "playwright-core";
import { afterEach, beforeAll, expect, test } from "vitest";
import { describeInBrowser, openPage } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { seriousFindings } from "../web/accessibility.ts";
import { breakout, historyRows, meanReversion, mined, putPrices, reportText, runFull, runSingle } from "./support.ts";

const MARKUP = `</script><img src=x onerror="document.title='ran'"> &amp; $&`;
const server = await startServer();
putPrices(server, "AAAUSDT", { seed: 1, pull: 0.0005 });
putPrices(server, "BBBUSDT", { seed: 2 });
await server.tool("import_tester_settings", {
  settings: [{ ...meanReversion("C_a", "AAAUSDT"), description: MARKUP }, breakout("T_b", "BBBUSDT")],
});

const run = await runSingle(server, ["C_a", "T_b"], { name_comment: MARKUP, comment: MARKUP });
const parameter_mining = [mined("mrs2.ma_long.len", [2, 5, 12]), mined("basic.time_frame", ["1h", "15m"])];
async function summaryOf(tool: string, prefix: string, config) {
  const files = await runFull(server, tool, { settings: ["C_a"], config: { comment: MARKUP, ...config } });
  return files.find((file) => file.includes(`/${prefix}_`))!;
}
const mining = await summaryOf("tester_run_mining", "report_optimizer", { name_comment: "grid", parameter_mining });
const stress = await summaryOf("tester_run_stress", "stress_test", { name_comment: "harsh" });
const walk_forward = { enabled: true, train_days: 12, test_days: 10 };
const walk = await summaryOf("tester_run_mining", "walk_forward", {
  name_comment: "walk",
  parameter_mining,
  walk_forward,
});

const headings = (path) => [...reportText(server, path).matchAll(/<h2>([^<]*)/g)].map(([, title]) => title);

test("a report's address matches in any letter case", async () => {
  const { status, text } = await server.get(`/tester-report/${stress.toUpperCase()}`);
  expect([status, text === reportText(server, stress)]).toEqual([200, true]);
});

test.each([
  ["chart_ohlc", ["Price and trades"]],
  ["chart_balance", ["Equity and drawdown"]],
  ["chart_position", ["Exposure"]],
  ["settings", ["Settings"]],
  ["trades_table", ["Trades", "Fills"]],
  ["summary_table", ["Metrics", "By pair"]],
  ["analytics", ["Metrics"]],
  ["position_stats", ["Metrics"]],
  ["monthly_returns_heatmap", ["Monthly returns, %"]],
])("include_%s alone gives %j", async (name, expected) => {
  const { report } = await server.tool("get_tester_config");
  const switches = Object.keys(report).filter((key) => key.startsWith("include_"));
  const only = Object.fromEntries(switches.map((key) => [key, key === `include_${name}`]));
  const { report_path } = await runSingle(server, ["C_a"], { EndDate: "2025-01-04", report: only });
  expect(headings(report_path)).toEqual(expected);
});

test("a year of 5m bars with tens of thousands of trades stays under 1 MB, and says what it left out", async () => {
  const busy = meanReversion("busy", "DOGEUSDT", { time_frame: "5m", use_fix: true, my_fix_balance: 1e5 }, "synthetic");
  const ladder = (side) => [1, 2, 3].map((step) => ({ len: 3, multiplier: 1 + side * step * 0.0006 }));
  const exit = { len: 2, multiplier: 1 };
  const mrs3 = {
    ma_long: ladder(-1),
    ma_short: ladder(1),
    ma_close_long: exit,
    ma_close_short: exit,
    distance_filter: 0,
  };
  await server.tool("save_tester_settings", {
    settings: { ...busy, basic: { ...busy.basic, strategy: "mrs3" }, mrs3 },
  });
  const { stats, report_path } = await runSingle(server, ["busy"], { EndDate: "2026-01-02", InitialBalance: 1e7 });
  const page = reportText(server, report_path);
  expect(stats.TotalTrades).toBeGreaterThan(20_000);
  expect(Buffer.byteLength(page)).toBeLessThan(1_000_000);
  expect(page).toContain("to keep this file small");
});

describeInBrowser("in a browser, each starting on a phone", () => {
  let page: Page;
  let faults: string[];
  beforeAll(async () => {
    ({ page, faults } = await openPage({ extraHTTPHeaders: server.headers }));
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));

  /** Every report must fit a phone, be accessible, and show users' text as text. */
  async function openOnPhone(path: string, colorScheme: "light" | "dark") {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.goto(`${server.url}/tester-report/${path.split("/").map(encodeURIComponent).join("/")}`);
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".plot")].every((plot) => !plot.clientWidth || plot.firstChild),
    );
    expect(await page.locator(".comment").textContent()).toBe(MARKUP);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect(await seriousFindings(page, [".rows tr:nth-child(n+3)"])).toEqual([]);
  }
  const cellsOf = (label: string, column: number) =>
    page.getByRole("group", { name: label, exact: true }).locator(`tbody td:nth-child(${column})`).allTextContents();

  test("a run's trades sort, filter and page, and lead to their place on the chart", async () => {
    const { trades } = await server.tool("read_tester_report", {
      path: run.report_path,
      sections: ["trades"],
      trades_limit: 5000,
    });
    await openOnPhone(run.report_path, "dark");
    await page.setViewportSize({ width: 1000, height: 700 });
    const metric = (label) => page.getByRole("row", { name: label }).first().locator(".number").textContent();
    expect([await page.locator("h1").textContent(), await metric("Final balance")]).toEqual([
      MARKUP,
      run.stats.FinalBalance.toFixed(2),
    ]);

    const section = page.locator("section", { has: page.getByRole("heading", { name: "Trades", exact: true }) });
    await section.getByRole("button", { name: "Net PnL" }).click();
    await section.getByRole("button", { name: "Next page" }).click();
    const best = trades.rows.map((row) => row[6]).sort((a, b) => b - a);
    expect((await cellsOf("Trades", 2)).map(Number)).toEqual(best.slice(20, 40).map((pnl) => expect.closeTo(pnl, 1.9)));

    const pairs = page.getByLabel("Pair", { exact: false }).and(page.locator("select"));
    const other = (await pairs.inputValue()).startsWith("AAA") ? "BBBUSDT" : "AAAUSDT";
    await section.getByRole("searchbox").fill(other.toLowerCase());
    expect(new Set(await cellsOf("Trades", 3))).toEqual(new Set([other]));
    const opened = section.locator("[data-row]").first();
    await opened.click();
    expect(await pairs.inputValue()).toMatch(other);
    const plot = page.locator(".candles .plot:visible");
    await plot.locator(".u-over").hover();
    const [trade, pointed] = [await opened.textContent(), await plot.locator(".readout time").textContent()];
    expect(Math.abs(Date.parse(pointed) - Date.parse(trade))).toBeLessThan(2 * 86_400_000);
    expect((await plot.boundingBox()).height).toBe(550);
  });

  test("a mining's heat map turns to any two parameters, and a cell opens its report", async () => {
    const rows = historyRows(server, "grid");
    const cells = (frame, metric) =>
      rows
        .filter((row) => row["settings[*].basic.time_frame"] === frame)
        .sort((a, b) => a["Run id"] - b["Run id"])
        .map((row) => row[metric]);
    await openOnPhone(mining, "light");
    const shown = page.locator(".heat tbody td");
    expect(await shown.allTextContents()).toEqual([
      ...cells("15m", "TotalPnLPercent"),
      ...cells("1h", "TotalPnLPercent"),
    ]);

    await page.locator("[name=across]").selectOption("time_frame");
    await page.locator("[name=down]").selectOption("ma_long.len");
    await page.locator("[name=metric]").selectOption("MaxDrawdownPercent");
    const [short, long] = [cells("15m", "MaxDrawdownPercent"), cells("1h", "MaxDrawdownPercent")];
    expect(await shown.allTextContents()).toEqual(short.flatMap((cell, at) => [cell, long[at]]));

    await shown.nth(1).getByRole("link").click();
    await page.getByText("time_frame = 1h").waitFor();
    expect(await page.getByText("ma_long.len = 2").count()).toBe(1);
  });

  test("the stress and walk-forward reports show their runs' own results", async () => {
    const pnls = (folder) =>
      historyRows(server, folder)
        .sort((a, b) => a["Run id"] - b["Run id"])
        .map((row) => row.TotalPnLPercent);
    await openOnPhone(stress, "dark");
    expect(await cellsOf("Scenarios", 3)).toEqual(pnls("harsh_STRESS"));
    await openOnPhone(walk, "light");
    const windows = pnls("walk_WF_OOS");
    expect([windows.length, await cellsOf("Windows", 5)]).toEqual([2, windows]);
    const total = Number.parseFloat(await page.locator(".figure").first().textContent());
    expect(total).toBeCloseTo(((1 + windows[0] / 100) * (1 + windows[1] / 100) - 1) * 100, 1);
  });
});
