import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { allOperations } from "../../src/api/catalog.ts";
import { operationAt } from "../../src/api/http/routes.ts";
import { eventually, startDesk } from "../access/trading-desk.ts";
import { describeInBrowser } from "../support/browser.ts";
import type { TestServer } from "../support/server.ts";
import { go, openUi, seen, TOOL_NAME } from "./support.ts";

/** Each address, and a text that shows once its data has come. */
const PAGES = [
  ["/", "ETHUSDT"],
  ["/bot?account=main&strategy=hook", "secret URL is active"],
  ["/trading", "long1"],
  ["/strategies", "hook"],
  ["/strategies/edit?name=bot", "time_frame"],
  ["/accounts", "synthetic"],
  ["/accounts/edit?name=main", "api_secret"],
  ["/access", "Daily loss"],
  ["/audit", "Save a strategy"],
  ["/logs", "asks for approval"],
  ["/system", "Uptime"],
  ["/system/config", "use_mcp"],
];

/** Runs in the page: presses each enabled control that is new to it, and answers and sends each dialog. */
async function pressEverything(): Promise<string> {
  window.pressed ??= new Set();
  const tick = () => new Promise((done) => setTimeout(done, 5));
  const until = async (check) => {
    while (!check()) await tick();
  };
  const type = (input, text) => {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, text);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const shown = [];
  async function press(control, group) {
    const name = `${group} ${control.textContent || control.ariaLabel.split(":")[0]}`;
    if (window.pressed.has(name) || control.matches(":disabled")) return;
    window.pressed.add(name);
    control.click();
    await tick();
    const dialog = document.querySelector("dialog");
    if (!dialog) return;
    for (const input of dialog.querySelectorAll("input[required]")) if (!input.value) type(input, "1");
    await tick();
    await until(() => !dialog.isConnected || (dialog.open && !dialog.querySelector("[aria-busy=true]")));
    shown.push(dialog.textContent);
    dialog.querySelector("[type=submit]").click();
    await tick();
    await until(() => !dialog.isConnected || !dialog.querySelector("[aria-busy=true]"));
    dialog.close();
    await until(() => !dialog.isConnected);
  }

  const main = document.querySelector("main");
  main.querySelector("form input[type=checkbox]:enabled")?.click();
  await tick();
  const save = main.querySelector("form [type=submit]");
  if (save) await press(save, location.pathname);
  for (const control of main.querySelectorAll(".button:is(button):not([popovertarget], [type=submit])"))
    await press(control, "");
  for (const opener of main.querySelectorAll("[popovertarget]")) {
    const menu = opener.popoverTargetElement;
    for (let at = 0; ; at++) {
      menu.showPopover();
      await until(() => menu.children.length > 0);
      const item = menu.children[at];
      if (!item) break;
      await press(item, item.textContent === "Delete" ? location.pathname : "");
    }
    menu.hidePopover();
  }
  const text = main.cloneNode(true);
  // A log's lines are the program's own record, as its file holds them.
  for (const log of text.querySelectorAll(".log")) log.remove();
  return [text.textContent, ...shown].join("\n");
}

describeInBrowser("with each scope", () => {
  let server: TestServer;

  beforeAll(async () => {
    server = await startDesk();
    const draft = (strategy, symbol) => server.tool("draft_strategy", { account: "main", strategy, symbol });
    const resting = await draft("mrs2", "SOLUSDT");
    Object.assign(resting.mrs2.ma_long, { multiplier: 0.7 });
    await server.tool("save_strategy", { settings: { ...resting, name: "resting", is_runing: true } });
    await server.tool("save_strategy", { settings: { ...(await draft("webhook", "ETHUSDT")), name: "hook" } });
    await server.tool("save_strategy", {
      settings: { ...(await draft("mrs2", "ETHUSDT")), name: "waits", is_runing: true },
    });
    await server.rest("create_webhook", { strategy: "hook" });
    const buy = { account: "main", symbol: "ETHUSDT", side: "Buy", size: 0.1 };
    await eventually(() => server.tool("market_order", buy));
    await (await server.withToken({ scope: "trade", approval: true })).tool("market_order", buy);
  });

  /** Answers the actions that the pages' controls led to. None is run: the server only says whether it would refuse. */
  async function actionsReached(token: string): Promise<string[]> {
    const { page }: { page: Page } = await openUi(server, "/", token);
    const [reached, faults] = [new Set<string>(), [] as string[]];
    page.on("response", (response) => response.status() === 403 && faults.push(`${response.url()} was refused`));
    await page.route(/\/api\/(?!events)/, async (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname.startsWith("/api/preview/")) reached.add(pathname.slice("/api/preview/".length));
      const operation = operationAt(route.request().method(), pathname);
      if (!operation || operation.effect === "read") return route.continue();
      reached.add(operation.name);
      const { status } = await server.as(token).post(`/api/preview/${operation.name}`, {});
      await route.fulfill({ status: status === 403 ? 403 : 202, json: {} });
    });
    for (const [path, text] of PAGES) {
      await go(page, path);
      await seen(page.locator("main"), text);
      await page.locator(".loading").first().waitFor({ state: "detached" });
      const named = TOOL_NAME.exec(await page.evaluate(pressEverything));
      if (named) faults.push(`${path} names ${named[0]}`);
      await page.getByRole("button", { name: "Discard" }).evaluateAll((all) => all[0]?.click());
    }
    await page.close();
    expect(faults).toEqual([]);
    return [...reached].sort();
  }

  test.concurrent.for([
    { scope: "read", reaches: [] },
    { scope: "research", reaches: ["compare_live_to_tester", "import_tester_settings"] },
    { scope: "trade", reaches: expect.arrayContaining(["market_order", "save_strategy"]) },
    { scope: "owner", accounts: ["main"], reaches: expect.arrayContaining(["save_account"]) },
  ])("no enabled control is refused to a token of scope $scope", async ({ reaches, ...request }) => {
    const { token } = await server.withToken({ name: `a ${request.scope}`, ...request });
    expect(await actionsReached(token)).toEqual(reaches);
  });

  test.concurrent("the owner reaches every action that is not the tester's", async () => {
    // The first does what "Delete" does, and the second is offered only with an update_command.
    const elsewhere = /^(delete_bot|update_program)$|(?<!_to_)tester/;
    const actions = allOperations.filter(({ effect, name }) => effect !== "read" && !elsewhere.test(name));
    const reached = await actionsReached(server.token);
    expect(actions.map(({ name }) => name).filter((name) => !reached.includes(name))).toEqual([]);
  });
});
