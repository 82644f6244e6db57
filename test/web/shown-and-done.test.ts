import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { addPausedBot, eventually, startDesk } from "../access/trading-desk.ts";
import { describeInBrowser } from "../support/browser.ts";
import { startServer, type TestClient, type TestServer } from "../support/server.ts";
import { agree, button, field, go, link, openUi, seen } from "./support.ts";

const BOT = { account: "main", strategy: "bot" };
const BOT_PAGE = "/bot?account=main&strategy=bot";

describeInBrowser("what is shown is what happens", () => {
  let server: TestServer;
  let agent: TestClient;
  let page: Page;

  const dialog = () => page.locator("dialog[open]");
  const setting = (path: string) => page.locator(`[name="${path}"]`);
  const buy = (size: number, symbol = "BTCUSDT") =>
    server.tool("market_order", { account: "main", symbol, side: "Buy", size });
  const held = async () => (await server.tool("get_bot_state", BOT)).position?.size ?? 0;

  beforeAll(async () => {
    server = await startDesk();
    agent = await server.withToken({ name: "agent", scope: "trade", approval: true });
    ({ page } = await openUi(server, "/"));
  });

  test("a new strategy gets a free name, and neither it nor a new account replaces a namesake", async () => {
    const { name } = await server.tool("draft_strategy", { account: "main", strategy: "mrs2", symbol: "ETHUSDT" });
    await addPausedBot(server, "foreign", name, "ETHUSDT");
    await go(page, "/strategies/edit?account=main&strategy=mrs2&symbol=ETHUSDT");
    expect(await setting("name").inputValue()).toBe(`${name} 2`);
    await setting("name").fill(name);
    await button(page, "Save").click();
    await seen(page, `A strategy named “${name}” already exists`);
    await button(page, "Discard").click();
    expect((await server.tool("get_strategy", { strategy: name })).exchange.account).toBe("foreign");

    await go(page, "/accounts/edit");
    await setting("name").fill("main");
    await button(page, "Save").click();
    await seen(page, "An account named “main” already exists");
    await button(page, "Discard").click();
  });

  test("the dialog warns of a taken pair and of an implausible value before the save", async () => {
    await go(page, "/strategies/edit?account=main&strategy=mrs2&symbol=BTCUSDT");
    await setting("is_runing").check();
    await setting("basic.leverage").fill("-1");
    await button(page, "Save").click();
    await seen(page, "Nothing was saved");
    await setting("basic.leverage").fill("9999");
    await button(page, "Save").click();
    await page.getByText("Nothing was saved").waitFor({ state: "detached" });
    await seen(dialog(), /held by the strategy “bot”. This one waits/);
    await seen(dialog().locator(".notice"), /basic\.leverage/);
    await button(dialog(), "Back").click();
    await button(page, "Discard").click();
  });

  test("an open dialog follows the position, and a yes to the old size does nothing", async () => {
    await buy(0.003);
    await go(page, BOT_PAGE);
    await button(page, "Close position").click();
    await seen(dialog(), "Close 0.003 BTCUSDT");
    // The position grows between the click and its arrival.
    await page.route("**/close", (route) => buy(0.009).then(() => route.continue()), { times: 1 });
    await dialog().locator("[type=submit]").click();
    await seen(dialog(), "it would now do more than was shown");
    await seen(dialog(), "Close 0.012 BTCUSDT");
    expect(await held()).toBe(0.012);
    await page.goBack();
    await dialog().waitFor({ state: "detached" });
  });

  test("Positions opens where the positions are, points to the others, and marks what is unmanaged", async () => {
    await go(page, "/trading");
    await seen(page.getByRole("region", { name: "Open positions" }), "Unmanaged");
    await field(page, "Account").selectOption("foreign");
    await seen(page, "No open positions on foreign");
    await link(page, "main: 1").waitFor();
  });

  test("a pair's page has its own fills only, and a strategy without an account is not live", async () => {
    const settings = await server.tool("draft_strategy", {
      account: "main",
      strategy: "mrs2",
      symbols: ["ADAUSDT", "XRPUSDT"],
    });
    await server.tool("save_strategy", { settings: { ...settings, name: "two" } });
    await eventually(() => buy(100, "XRPUSDT"));
    await go(page, "/bot?account=main&strategy=two&symbol=ADAUSDT");
    await seen(page, "No fills yet");

    await server.tool("delete_account", { account: "foreign" });
    await go(page, "/strategies");
    await seen(page.getByRole("row", { name: /foreign-bot/ }), "No account");
    expect(await page.locator(".mode.live").count()).toBe(0);
  });

  test("Positions does not turn to another account when its own is gone", async () => {
    await go(page, "/trading?account=foreign");
    await seen(page, "The account “foreign” has been renamed or deleted");
    expect(await button(page, "Market order").count()).toBe(0);
  });

  test("a strategy is listed by the pair that needs attention", async () => {
    await go(page, "/strategies");
    await seen(page.getByRole("row", { name: /ADAUSDT, XRPUSDT/ }), "Unmanaged");
  });

  test("an account in USDC has every sum in USDC", async () => {
    const settings = { name: "usdc", exchange: "synthetic", mode: "paper", settlement_coin: "USDC" };
    await server.tool("save_account", { settings: { ...settings, limits: { max_order_notional: 5000 } } });
    await go(page, "/trading?account=usdc");
    await seen(page, "A market order needs a strategy");
    await addPausedBot(server, "usdc", "in coins", "ETHUSDC");
    const price = async () =>
      (await server.tool("get_bot_state", { account: "usdc", strategy: "in coins" })).last_price;
    await eventually(async () => expect(await price()).toBeTruthy());
    const size = Math.ceil(100 / (await price()));
    await server.tool("market_order", { account: "usdc", symbol: "ETHUSDC", side: "Buy", size });
    await go(page, "/access");
    await seen(page.getByRole("row", { name: /usdc/ }), /5,?000 USDC/);
    await go(page, "/bot?account=usdc&strategy=in coins");
    await button(page, "Close position").click();
    await seen(dialog(), /\d USDC/);
    await seen(page.locator("main .figures"), /\d USDC/);
    expect(await page.locator("body").innerText()).not.toContain("USDT");
    await agree(page, "ETHUSDC");
  });

  test("settings files are imported as they were saved, and a new setting or snapshot replaces none", async () => {
    const draft = await server.tool("draft_tester_settings", {
      exchange: "synthetic",
      strategy: "mrs2",
      symbol: "BTCUSDT",
    });
    const text = `\ufeff// Mine\n${JSON.stringify([draft, { ...draft, name: "Отскок" }])}`;
    await go(page, "/tester/settings");
    await button(page, "More").click();
    await button(page, "Import files").click();
    await field(page, "Settings files").setInputFiles({
      name: "a.json",
      mimeType: "",
      buffer: Buffer.from(text, "utf16le"),
    });
    await agree(page, "If a name is taken");
    await link(page, "Отскок").waitFor();
    await button(page, "More").click();
    await button(page, "Import files").click();
    await field(page, "Settings files").setInputFiles({ name: "b.json", mimeType: "", buffer: Buffer.from(text) });
    await dialog().locator("[type=submit]").click();
    await seen(dialog(), /these exist: .*Отскок.*“Replace it”/);
    await go(page, "/tester/settings/edit?exchange=synthetic&strategy=mrs2&symbol=BTCUSDT");
    expect(await setting("name").inputValue()).toBe(`${draft.name} 2`);

    const content = { settings: [draft], tester_config: { name_comment: "kept" } };
    await server.tool("save_tester_file", { path: "kept.json", content });
    await server.tool("save_tester_file", { path: "other.json", content: { ...content, tester_config: {} } });
    await go(page, "/tester/files/snapshot?root=runs&path=other.json");
    await button(page, "Save").click();
    await field(dialog(), "Name").fill("kept.json");
    await dialog().locator("[type=submit]").click();
    await seen(dialog(), "already exists");
    await button(dialog(), "Back").click();
    expect(
      (await server.rest("get_tester_file_content", { root: "runs", path: "kept.json" })).body.tester_config,
    ).toEqual(content.tester_config);
    await field(page, "JSON").fill('{\n"a": 1,5\n}');
    await seen(page, "Line 2 is not valid JSON");
  });

  test("a strategy is copied to the tester twice, and the audit log names what was acted on", async () => {
    for (const name of ["bot", "bot 2"]) {
      await go(page, "/strategies");
      await button(page, "More: bot").click();
      await button(page, "Copy to the tester").click();
      await agree(page, "Name");
      await link(page, name).waitFor();
    }
    await button(page, "New setting").click();
    expect(await field(dialog(), "Exchange").inputValue()).toBe("synthetic");
    await field(dialog(), "Pair").fill("ada/usdt");
    await dialog().locator("[type=submit]").click();
    await seen(dialog(), 'Pair: "ada/usdt"');
    await server.post("/api/login", { token: "wrong" });
    await go(page, "/audit");
    const imported = page.getByRole("row", { name: /Import.*Done/ }).locator("summary");
    expect(await imported.innerText()).toMatch(/^BTCUSDT\S* · Отскок$/);
    await seen(page.getByRole("row", { name: /anonymous.*Sign in/ }), "Refused");
  });

  test("two clicks on Deny, fast or slow, deny one request, and the audit log says which", async () => {
    const ids: string[] = [];
    for (const size of [0.002, 0.003, 0.004]) {
      ids.push(
        (await agent.tool("market_order", { account: "main", symbol: "BTCUSDT", side: "Buy", size })).approval_id,
      );
    }
    await go(page, "/access");
    await seen(page, "Buy 0.004");
    const first = button(page, "Deny").first();
    const { x, y } = await first.boundingBox();
    await first.dblclick();
    await page.locator(".struck").waitFor();
    await page.mouse.click(x + 10, y + 10);
    await go(page, "/audit");
    await field(page, "Token, name or pair").fill(ids[0]);
    await seen(page.getByRole("row", { name: /Market order/ }), "Denied");
    const states = await Promise.all(
      ids.map(async (approval_id) => (await agent.tool("wait_approval", { approval_id })).status),
    );
    expect(states).toEqual(["denied", "pending", "pending"]);
  });

  test("the filters of the audit log and the log find what is older than the page", async () => {
    await agent.tryTool("pause_bot", { account: "main", strategy: "needle" });
    await agent.post("/api/preview/shutdown_program", {});
    const { access, logs } = server.services;
    logs.general.info("A needle");
    for (let count = 0; count < 1100; count++) logs.general.info("Hay");
    server.services.database.exec("BEGIN");
    for (let count = 0; count < 210; count++)
      access.audit.begin({ operation: "login", arguments: {}, via: "rest" })({ status: 200 });
    server.services.database.exec("COMMIT");
    await field(page, "Token, name or pair").fill("");
    await field(page, "Only what was not done").check();
    await seen(page.getByRole("row", { name: /needle/ }), "Refused");
    await seen(page.getByRole("row", { name: /Preview: Stop burrow/ }), "Refused");
    await go(page, "/logs");
    await field(page, "Filter").fill("a needle");
    await seen(page.locator(".log"), "A needle");
  });

  test("a refused alert is on its bot's page", async () => {
    const settings = await server.tool("draft_strategy", { account: "main", strategy: "webhook", symbol: "SOLUSDT" });
    await server.tool("save_strategy", { settings: { ...settings, name: "hook" } });
    await server.post((await server.rest("create_webhook", { strategy: "hook" })).body.path, "lung");
    await go(page, "/bot?account=main&strategy=hook");
    await seen(page.getByRole("region", { name: "Alerts" }), "“lung” is not an action");
  });

  test("a new api_token stays in view, and another burrow on the host signs nobody out", async () => {
    const other = await startServer();
    await page.request.post(`${other.url}/api/login`, { data: { token: other.token } });
    await go(page, "/access");
    await button(page, "More: Tokens").click();
    await button(page, "Replace api_token").click();
    await agree(page, "This page stays signed in");
    server.token = server.services.settings.program.get().api_token;
    await server.disconnect();
    await seen(page, server.token);
    expect((await page.request.get(`${server.url}/api/tokens`)).status()).toBe(200);
    expect((await page.request.get(`${other.url}/api/tokens`)).status()).toBe(200);
    await other.stop();
  });

  test("a page that was first opened while burrow did not answer comes by itself", async () => {
    const isLost = (url: URL) => url.pathname !== "/";
    await page.route(isLost, (route) => route.abort());
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await seen(page, "Disconnected since");
    await link(page, "System").click();
    await button(page, "Try again").waitFor();
    await page.unroute(isLost);
    await seen(page, "Uptime");
  });

  test("a dialog does not pass to the next user, who is told what their token cannot see", async () => {
    const { token } = await server.withToken({ name: "viewer", scope: "read" });
    await go(page, BOT_PAGE);
    await button(page, "Close position").click();
    await seen(dialog(), "Close 0.012");
    const tab = await page.context().newPage();
    await tab.goto(`${server.url}/sign-in?next=/access`);
    await field(tab, "Token").fill(token);
    await button(tab, "Sign in").click();
    await seen(tab, "Your token sees only its own requests");
    await seen(page.locator(".sidebar"), "viewer");
    expect(await dialog().count()).toBe(0);

    await page.close();
    await button(tab, "Sign out").click();
    await field(tab, "Token").waitFor();
    const before = await server.tool("get_audit_log", { limit: 1 });
    await tab.reload();
    await field(tab, "Token").waitFor();
    expect(await server.tool("get_audit_log", { limit: 1 })).toEqual(before);
  });
});
