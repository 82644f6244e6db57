import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { allOperations } from "../../src/api/catalog.ts";
import { openPage } from "../support/browser.ts";
import type { TestServer } from "../support/server.ts";

export const MARKUP = "<img src=x onerror=alert(1)> & co";

/** A file's name cannot hold angle brackets, but it can hold entities, and what an address must escape. */
export const ODD_NAME = "&lt;b&gt; 100% #1 + 'co'.x";

/** The UI at a path, signed in with the token, or with null not at all. */
export async function openUi(
  server: TestServer,
  path: string,
  token: string | null = server.token!,
  options: BrowserContextOptions = {},
) {
  const { page, faults } = await openPage({ locale: "en", ...options });
  if (token) await page.request.post(`${server.url}/api/login`, { data: { token } });
  await page.goto(server.url + path);
  return { page, faults };
}

/** As the browser's own back and forward do, without loading the scripts again. */
export async function go(page: Page, path: string) {
  await page.evaluate((to) => {
    history.pushState(null, "", to);
    dispatchEvent(new PopStateEvent("popstate"));
  }, path);
}

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const link = (within: Page | Locator, name: string) => within.getByRole("link", { name, exact: true });
export const field = (within: Page | Locator, label: string) => within.getByLabel(label, { exact: true });
export const seen = (within: Page | Locator, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

/** Waits until the open dialog says this, then agrees to it. */
export async function agree(page: Page, says: string | RegExp) {
  const dialog = page.locator("dialog[open]");
  await seen(dialog, says);
  await dialog.locator("[type=submit]").click();
  await dialog.waitFor({ state: "detached" });
}

/** What Chromium itself logs when a request is refused. */
export const refusal = (status: number) => expect.stringMatching(`^Failed to load resource: .* status of ${status} `);

/** Rows repeat one pattern, so the first few stand for the rest. */
export const REPEATED = [
  "tbody tr:nth-child(n+3)",
  ".setting:nth-child(n+3)",
  "form > .card:nth-of-type(n+3)",
  ".log > :nth-child(n+3)",
];

export const TOOL_NAME = new RegExp(`\\b(${allOperations.map(({ name }) => name).join("|")})\\b`);
export const VALIDATOR_WORDS = /Too (small|big)|Invalid (input|option)|expected (number|int|string)|Unexpected token/;
/** Words that hardly any English sentence lacks, and that are neither Portuguese nor a field's name. */
export const ENGLISH = /(?<![\p{L}_-])(the|and|with|at|is|are|of|has|not|it|to|on|in)(?![\p{L}_-])/iu;
