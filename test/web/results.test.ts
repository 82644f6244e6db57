import { rmSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { data } from "../../web/text/messages/data.ts";
import { requests } from "../../web/text/messages/requests.ts";
import { pt } from "../../web/text/pt/index.ts";
import { ru } from "../../web/text/ru/index.ts";
import { describeInBrowser } from "../support/browser.ts";
import { startServer, type TestServer } from "../support/server.ts";
import {
  CONFIG,
  dips,
  reportPath,
  STUCK,
  saveSettings,
  silentExchange,
  statusWhen,
  stuckRun,
  trend,
  untilIdle,
} from "../tester/runs-support.ts";
import { agree, button, field, go, link, openUi, refusal, seen, TOOL_NAME, VALIDATOR_WORDS } from "./support.ts";

const MULTIPLIER = "settings[*].mrs2.ma_long.multiplier";

describeInBrowser("the tester's results", () => {
  let server: TestServer;
  let page: Page;
  let faults: string[];
  /** Addresses of what the tests have made, each with a text that shows once it has loaded. */
  const visited: [path: string, text: string | RegExp][] = [];

  const here = () => page.url().slice(server.url.length);
  const region = (name: string, within = page) => within.getByRole("region", { name, exact: true });
  const textsOf = async (cells: Locator) => {
    await cells.first().waitFor();
    return cells.allTextContents();
  };

  async function mine(name_comment: string, values: number[], more = {}) {
    const config = { name_comment, parameter_mining: [{ name: MULTIPLIER, values }] };
    const started = await server.tool("tester_run_mining", { config, queue: true, ...more });
    await untilIdle(server);
    return started;
  }

  async function choose(subject: string, label: string) {
    await button(page, `More: ${subject}`).first().click();
    await button(page.locator(":popover-open"), label).click();
  }

  beforeAll(async () => {
    server = await startServer({ env: await silentExchange() });
    await server.tool("save_tester_config", { config: { ...CONFIG, StartDate: "2025-03-24" } });
    await server.tool("save_account", { settings: { name: "paper", exchange: "synthetic", mode: "paper" } });
    await saveSettings(server, "", [dips("dips", "BTCUSDT")]);
    await saveSettings(server, "stuck", [STUCK]);
    await server.tool("create_tester_settings_folder", { folder: "saved" });
    ({ page, faults } = await openUi(server, "/tester/results"));
  });
  afterEach(async () => {
    expect(faults.splice(0)).toEqual([]);
    await page.locator(".toasts button").evaluateAll((all) => all.map((one) => one.click()));
  });

  test("a row of the earlier of two searches in a folder opens its own report, and is saved as it was tested", async () => {
    const { search_id } = await mine("shared", [0.998, 0.997]);
    await mine("shared", [0.995, 0.994]);
    await link(page, "shared").nth(1).click();
    await page.waitForURL(`**id=${search_id}*`);
    expect((await textsOf(region("Rows").locator("tbody td:nth-child(4)"))).sort()).toEqual(["0.997", "0.998"]);
    visited.push([here(), "Median"]);

    const { rows } = await server.tool("tester_mining_top", {
      report_folder: "shared",
      search_id,
      where: "multiplier = 0.997",
    });
    await link(page, "run_002").click();
    await seen(page.frameLocator("iframe"), "ma_long.multiplier = 0.997");
    await seen(page.frameLocator("iframe").locator(".tiles"), `${rows[0].TotalPnLPercent.toFixed(2)}%`);
    visited.push([here(), "Walk it forward"], [here().replace("run_002", "run_001"), "Walk it forward"]);
    await button(page, "Save as a setting").click();
    await field(page, "New name").fill("kept");
    await field(page.locator("dialog"), "Folder").selectOption("saved");
    await agree(page, "ma_long.multiplier = 0.997");
    await page.getByRole("heading", { name: "kept" }).waitFor();
    expect((await server.tool("get_tester_settings", { name: "kept", folder: "saved" })).mrs2.ma_long.multiplier).toBe(
      0.997,
    );
  });

  test("from a row, stress covers both periods by name, and a double click starts it once", async () => {
    await go(page, visited[0][0]);
    await choose("run_001", "Stress it");
    await seen(page, "ma_long.multiplier = 0.998");
    await button(page, "Add a period").click();
    await field(page, "First day").last().fill("2025-03-10");
    await field(page, "End, not included").last().fill("2025-03-20");
    await seen(region("This will run"), /^16$/);
    await button(page, "Start").dblclick();
    for (const period of ["Mar 24, 2025 – Apr 3, 2025", "Mar 10, 2025 – Mar 20, 2025"]) {
      const names = await textsOf(region(period).locator("tbody td:first-child"));
      expect([names.length, names[0], names[1], names[7]]).toEqual([8, "Base", "Fees ×2", "All together"]);
    }
    const stresses = (await server.rest("tester_searches")).body.filter(({ kind }) => kind === "stress");
    expect(stresses).toHaveLength(2);
    await seen(page, (await server.tool("tester_search", { search_id: stresses[0].search_id })).verdict.headline);
    visited.push([here(), "All together"]);
  });

  test("from a row, a walk-forward shows its test windows and how many lost, and no heat map", async () => {
    await go(page, visited[1][0]);
    await button(page, "Walk it forward").click();
    await field(page, "Days of training").fill("2");
    await button(page, "Start").click();
    const results = await textsOf(region("Test windows").locator("tbody td:nth-child(4)"));
    const lost = results.filter((text) => !text.startsWith("+")).length;
    expect([results.length, lost > 0]).toEqual([8, true]);
    await seen(page.locator(".notice.warning"), `Windows with no profit: ${lost} of 8`);
    expect(await page.locator(".heat").count()).toBe(0);
    visited.push([here(), "In training"]);

    const [{ report_folder }] = (await server.rest("tester_searches")).body;
    await go(page, `/tester/results?folder=${report_folder}`);
    await link(page, "All rows").click();
    await seen(page, "These include a walk-forward's training rows");
    await region("Rows").locator("tbody tr").first().waitFor();
    expect(await page.locator(".heat").count()).toBe(0);
  });

  test("a variant's report moves the variant, also when it is reopened by its file", async () => {
    await go(page, visited[1][0]);
    await button(page, "Try variants").click();
    await button(page, "Start").click();
    await seen(page, /Next is [AB], with/);
    visited.push([here(), "2 of 2"]);
    const { runs } = await server.tool("tester_wait_batch", {
      batch_id: new URL(page.url()).searchParams.get("batch"),
    });
    await go(page, `/tester/results/compare?${runs.map((run) => `report=${run.report_json_path}`).join("&")}`);
    await choose("2. B", "Stress it");
    await page.waitForURL(`**search=${runs[1].run_id}*`);
    await go(page, `/tester/results/report?path=${runs[1].report_json_path}`);
    await button(page, "Move to an account").click();
    await agree(page, /BTCUSDT/);
    await page.getByRole("heading", { name: "dips" }).waitFor();
    const { basic, mrs2 } = await server.tool("get_strategy", { strategy: "dips" });
    expect([basic.use_short, mrs2.ma_long.multiplier]).toEqual([false, 0.997]);
  });

  test("a double click adds or removes one row and opens a menu, and a link to the open page costs no Back", async () => {
    const variants = () => field(page, "Variant").evaluateAll((all) => all.map((one) => one.value));
    await go(page, visited[0][0]);
    await button(page, "More: run_001").dblclick();
    await button(page.locator(":popover-open"), "Try variants").click();
    await button(page, "Add a variant").dblclick();
    await button(page, "Remove").first().dblclick();
    expect(await variants()).toEqual(["B", "C"]);
    await link(page, "Results").click();
    await link(page, "Results").click();
    await page.goBack();
    await field(page, "Variant").first().waitFor();
  });

  test("the run page words a run's warnings, and keeps what was typed through a new parameter, a reload and another language", async () => {
    const { page } = await openUi(server, "/tester/run", server.token, { locale: "pt" });
    onTestFinished(() => page.close());
    await mine("too large", [0.998, 0.997], { overrides: [{ set: { "basic.leverage": 1, "basic.risk_long": 30 } }] });
    await seen(page, /run_00\d_of_002: As posições chegaram a \d+,\d+ vezes o saldo de margem/);
    await button(page, pt.Mining).click();
    await button(page, pt["Add a parameter"]).click();
    const typed = { "Starting balance": "2.000", From: "0,97", To: "0,99", Step: "0,005", Parameter: "ma_long" };
    for (const [label, text] of Object.entries(typed)) await field(page, pt[label]).fill(text);
    await seen(page, "iguais: um nome começa com settings[*]");
    await field(page, pt.Parameter).fill(MULTIPLIER);
    await button(page, pt.List).click();
    await field(page, pt["Random sample"]).fill("-1");
    await page.reload();
    await seen(page.getByRole("alert"), `${pt["Random sample"]}: -1`);
    await field(page, pt.Language).selectOption("en");
    expect(await field(page, "Values, with semicolons between").inputValue()).toBe("0.97; 0.975; 0.98; 0.985; 0.99");
    expect(await field(page, "Starting balance").inputValue()).toBe("2000");
    await button(page, "Reset the form").click();
    await field(page, "Parameter").waitFor({ state: "detached" });
  });

  test("a Stop that is confirmed late leaves the next search running", async () => {
    const start = async (name: string) =>
      (await server.tool("tester_run_mining", { ...stuckRun(name), queue: true })).search_id;
    const [first, second] = [await start("one"), await start("two")];
    await go(page, "/tester/run");
    await button(page, "Stop").click();
    await server.tool("tester_stop", { search_id: first });
    await statusWhen(server, ({ run }) => run.queue_id === second);
    await agree(page, "keep their results");
    expect((await server.tool("tester_status")).run).toMatchObject({ queue_id: second, status: "Running" });
    await server.tool("tester_stop", { full: true });
    await untilIdle(server);
  });

  test("a period that did not run is named beside the one that ran", async () => {
    await saveSettings(server, "late", [dips("late", "BTCUSDT")]);
    const stuck = await server.tool("tester_run_mining", stuckRun("three"));
    const periods = [
      ["2025-03-01", "2025-03-03"],
      ["2025-03-03", "2025-03-05"],
    ];
    const started = await server.tool("tester_run_stress", { folder: "late", periods, queue: true });
    await server.tool("tester_stop", { search_id: [started.periods[0].search_id, stuck.search_id] });
    await go(page, `/tester/results/search?id=${started.periods[1].search_id}`);
    await seen(page, "The period 2025-03-01 – 2025-03-03 is not complete");
    await seen(page, "Runs with no result: 8 of 16");
    expect(await textsOf(region("Mar 1, 2025 – Mar 3, 2025").getByText("No result"))).toHaveLength(8);
  });

  test("a setting without candles is refused in words that lead to them", async () => {
    await server.tool("save_tester_settings", {
      settings: dips("bare", "NOPEUSDT", { exchange: "okx" }),
      folder: "saved",
    });
    await go(page, "/tester/run?folder=saved&setting=bare");
    await seen(page, "There are no candles for NOPEUSDT on okx. Check the pair, or download them on the Candles page.");
    // The form asks again whenever a setting changes, so it must not stay open into the next test.
    await link(page, "Results").click();
    await link(page, "Across periods").waitFor();
    for (const fault of faults.splice(0)) expect(fault).toEqual(refusal(400));
  });

  test("correlations from four days warn, and a deleted report is written again or said to be gone", async () => {
    await saveSettings(server, "two", [dips("dips", "BTCUSDT"), trend("trend", "ETHUSDT")]);
    const config = {
      name_comment: "pair",
      StartDate: "2025-03-30",
      report: { enable_html_report: true, json_daily: true },
    };
    const run = await server.tool("tester_run_single", { folder: "two", config, wait_seconds: 60 });
    await go(page, `/tester/results/report?run=${run.run_id}`);
    await button(page, "Portfolio").click();
    await seen(page, "Days behind these correlations: only 4");
    await button(page, "Report").click();

    await server.tool("delete_tester_file", { path: run.report_path });
    await button(page, "Write it again").click();
    await seen(page.frameLocator("iframe"), "Equity and drawdown");
    await go(page, "/tester/results/runs");
    await link(page, "dips, trend").waitFor();
    rmSync(reportPath(server.dir, "pair"), { recursive: true });
    await go(page, `/tester/results/report?path=${run.report_path}`);
    await seen(page, "This result is no longer here");
    await link(page, "See the results").click();
    await link(page, "Single runs and variants").click();
    await link(page, "dips, trend").waitFor({ state: "detached" });
    for (const fault of faults.splice(0)) expect(fault).toEqual(refusal(404));
  });

  test.each([
    {
      locale: "en",
      words: {},
      balance: "12,500.5",
      list: "0.998; 0.9965",
      times: "1.5",
      limit: "0.997",
      unclear: "1.005,5",
    },
    {
      locale: "pt",
      words: pt,
      balance: "12.500,5",
      list: "0,998; 0,9965",
      times: "1,5",
      limit: "0,997",
      unclear: "1.005",
    },
    {
      locale: "ru",
      words: ru,
      balance: "12 500,5",
      list: "0,998; 0,9965",
      times: "1,5",
      limit: "0,997",
      unclear: "1.005",
    },
  ])("the forms read numbers as they are typed in $locale", async ({ locale, words, ...typed }) => {
    const say = (phrase: string, count = 0) => (words[phrase] ?? phrase).replace("{count}", count);
    const { page, faults } = await openUi(server, "/tester/run", server.token, { locale });
    onTestFinished(() => page.close());
    const press = (phrase: string) => button(page, say(phrase)).click();
    const type = (phrase: string, text: string) => field(page, say(phrase)).last().fill(text);

    await press("Mining");
    await type("Results folder", locale);
    await page.getByText(say("Changes for this run only: {count}")).click();
    await press("Add a change");
    await field(page, say("Action")).selectOption("mul");
    await type("Parameter", "basic.leverage");
    await type("Value", typed.times);
    await press("Add a parameter");
    await type("Parameter", "settings[*].mrs2.ma_short.multiplier");
    for (const [label, value] of Object.entries({ From: 1.002, To: 1.0045, Step: 0.0025 }))
      await type(label, value.toLocaleString(locale, { minimumFractionDigits: 4 }));
    await press("Add a parameter");
    await type("Parameter", MULTIPLIER);
    await button(page, say("List")).last().click();
    await type("Values, with semicolons between", typed.list);

    await type("Starting balance", typed.unclear);
    await page.getByRole("alert").waitFor();
    expect(await button(page, say("Start")).isDisabled()).toBe(true);
    for (const [label, text] of [
      ["Starting balance", "0"],
      ["Random sample", typed.times],
    ]) {
      await type("Starting balance", typed.balance);
      await seen(region(say("This will run"), page), /^4$/);
      await type(label, text);
      const said = await page.getByRole("alert").innerText();
      expect(said).not.toMatch(VALIDATOR_WORDS);
      expect(await button(page, say("Start")).isDisabled()).toBe(true);
    }
    await type("Random sample", "");
    await type("Step", "0");
    const range = (1.002).toLocaleString(locale);
    await seen(page.getByRole("alert"), requests.axis_step_zero[locale].split("{end}")[0].replace("{start}", range));
    await type("Step", (0.0025).toLocaleString(locale, { minimumFractionDigits: 4 }));
    await press("Start");

    await seen(page, data.prices_generated[locale]);
    await field(page, say("Column")).selectOption(MULTIPLIER);
    await type("Value", typed.limit);
    await press("Apply");
    await seen(region(say("Rows"), page), say("{range} of {total}").replace("{range}", "2").replace("{total}", "4"));
    await untilIdle(server);
    const { body } = await server.rest("tester_row", { report_folder: locale, run_tag: "run_004_of_004" });
    const [{ basic, mrs2 }] = body.settings;
    const { leverage } = (await server.tool("get_tester_settings", { name: "dips" })).basic;
    expect([body.config.InitialBalance, basic.leverage, mrs2.ma_long.multiplier, mrs2.ma_short.multiplier]).toEqual([
      12_500.5,
      leverage * 1.5,
      0.9965,
      1.0045,
    ]);
    for (const fault of faults) expect(fault).toEqual(refusal(400));
  });

  test.each([
    ["read", []],
    ["research", ["Try variants", "Stress it", "Walk it forward", "Save as a setting"]],
    ["trade", ["Try variants", "Stress it", "Walk it forward", "Save as a setting", "Move to an account"]],
  ])("with scope %s a result offers only the steps that are allowed", async (scope, steps) => {
    const { token } = await server.withToken({ scope });
    const { page, faults } = await openUi(server, "/tester/run", token);
    onTestFinished(() => page.close());
    for (const control of [button(page, "Start"), field(page, "Starting balance")])
      expect(await control.isEnabled()).toBe(scope !== "read");
    // Every page is tried with every scope elsewhere. A reader, who cannot have a report written, has the least to go on.
    for (const [path, text] of scope === "read" ? visited : []) {
      await go(page, path);
      await seen(page.locator("main"), text);
      expect(await page.locator("main").innerText(), path).not.toMatch(TOOL_NAME);
    }
    await go(page, visited[0][0]);
    await button(page, "More: run_001").click();
    await page.locator(":popover-open button").first().waitFor();
    expect(await page.locator(":popover-open button:enabled").allTextContents()).toEqual(steps);
    expect(faults).toEqual([]);
  });
});
