import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startTelegram, type TelegramStandIn } from "../stand-ins/telegram.ts";
import { describeInBrowser } from "../support/browser.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { button, field, go, link, MARKUP, ODD_NAME, openUi, refusal, seen, seriousFindings } from "./support.ts";

const PHONE = { width: 390, height: 600 };

describeInBrowser("every page", () => {
  let server: TestServer;
  let telegram: TelegramStandIn;
  /** Each address, and a text that shows once its data has come. */
  let pages: [path: string, text: string][];

  beforeAll(async () => {
    telegram = await startTelegram();
    server = await startServer({ demo: true, env: telegram.env });
    const agent = await server.withToken({ name: "agent", scope: "trade", approval: true });
    const parameter_mining = [{ name: "settings[*].mrs2.ma_long.len", values: [3, 4, 5] }];
    const draft = await agent.tool("draft_tester_settings", {
      exchange: "synthetic",
      strategy: "mrs2",
      symbol: "ADAUSDT",
    });
    await agent.tool("save_tester_settings", { settings: { ...draft, name: ODD_NAME, tags: [MARKUP] } });
    await agent.tryTool("pause_bot", { account: "demo", strategy: MARKUP });
    await agent.tool("tester_run_mining", { config: { parameter_mining } });
    await vi.waitFor(async () => expect((await agent.tool("tester_status")).run.status).toBe("Completed"), {
      timeout: 100_000,
      interval: 100,
    });
    const run = await agent.tool("tester_run_single", { config: { name_comment: "one" }, wait_seconds: 100 });
    await agent.tryTool("close_all_positions", { account: "demo" });
    pages = [
      ["/", "agent asks for approval"],
      ["/bot?account=demo&strategy=BTC dips", "TradingView"],
      ["/trading", "Fills"],
      ["/strategies", "SOL trend"],
      ["/strategies/edit?name=BTC dips", "time_frame"],
      ["/accounts", "synthetic"],
      ["/accounts/edit?name=demo", "api_secret"],
      ["/tester/settings", ODD_NAME],
      [`/tester/settings/edit?name=${encodeURIComponent(ODD_NAME)}`, "time_frame"],
      ["/tester/run", "See the results"],
      ["/tester/run/config", "MakerFee"],
      ["/tester/results?folder=demo", "Median"],
      ["/tester/results/periods", "hold up in every period"],
      ["/tester/results/runs", ODD_NAME],
      [`/tester/results/report?run=${run.run_id}`, "Portfolio"],
      [`/tester/results/compare?report=${run.report_path}`, "ADAUSDT"],
      ["/tester/data", "No candles"],
      ["/tester/files?path=demo", "reports_history.csv"],
      [`/tester/files/snapshot?path=${run.snapshot_path}`, "Run again"],
      ["/access", "Revoke"],
      ["/audit", MARKUP],
      ["/logs", "asks for approval"],
      ["/system", "Uptime"],
      ["/system/config", "use_mcp"],
      ["/sign-in", "Go on without signing in"],
    ];
  });

  afterAll(() => telegram.stop());

  test("is in this test's list", () => {
    const declared = readFileSync(join(import.meta.dirname, "../../web/app/pages.ts"), "utf8").match(
      /(?<=^ {2}")\/[^"]*(?=":)/gm,
    );
    expect(pages.map(([path]) => path.split("?")[0]).sort()).toEqual([...declared!, "/sign-in"].sort());
  });

  test("gets a long reply compressed, unless the client cannot unpack it", async () => {
    const packed = await server.get("/api/settings/fields/settings");
    const plain = await server.get("/api/settings/fields/settings", { "accept-encoding": "identity" });
    expect([packed, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
    expect(packed.body).toEqual(plain.body);
  });

  test("fits a phone, and is accessible on a desk in the light and on a phone in the dark", async () => {
    const { page, faults } = await openUi(server, "/");
    for (const [index, [path, text]] of pages.entries()) {
      await go(page, path);
      await seen(page.locator("main"), text);
      await page.locator(".loading").first().waitFor({ state: "detached" });
      // The pages share their parts, so they take turns at the two looks.
      const isOnPhone = index % 2 === 1;
      await page.emulateMedia({ colorScheme: isOnPhone ? "dark" : "light" });
      await page.locator(`html[data-theme=${isOnPhone ? "dark" : "light"}]`).waitFor();
      if (!isOnPhone) await page.setViewportSize({ width: 1120, height: 600 });
      const findings = await seriousFindings(page, index < 2 ? [] : [".sidebar"]);
      await page.setViewportSize(PHONE);
      const width = await page.evaluate(async () => {
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        return document.documentElement.scrollWidth;
      });
      const injected = await page.locator("img[src=x]").count();
      expect
        .soft({ path, width, injected, faults: [...findings, ...faults.splice(0)] })
        .toEqual({ path, width: PHONE.width, injected: 0, faults: [] });
    }
    await page.close();
  }, 300_000);

  test("asks for a credential, offers a read token no action, and takes a Telegram code once that is revoked", async () => {
    const { token } = await server.withToken({ name: "viewer", scope: "read" });
    const { page, faults } = await openUi(server, "/strategies", null, { viewport: PHONE });
    await field(page, "Token").fill("wrong");
    await button(page, "Sign in").click();
    await page.getByRole("alert").waitFor();
    await field(page, "Token").fill(token);
    await button(page, "Sign in").click();
    await seen(page, "SOL trend");
    await button(page, "Menu").click();
    await link(page, "Overview").click();
    expect(await button(page, "Pause all").isDisabled()).toBe(true);
    expect(faults).toEqual([refusal(401), refusal(401)]);

    server.services.settings.program.set({ auth_telegram: true, telegram: telegram.config });
    await server.post("/api/tokens/viewer/revoke");
    await button(page, "Send a code to Telegram").click();
    await field(page, "Code from Telegram").waitFor();
    const [code] = telegram.messages.flatMap(({ text }) => /\b\d{8}\b/.exec(text ?? "") ?? []).slice(-1);
    await field(page, "Code from Telegram").fill(code);
    await button(page, "Sign in with the code").click();
    await button(page, "Pause all").and(page.locator(":enabled")).waitFor();
    await page.close();
  });
});
