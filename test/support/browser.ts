import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { describe } from "vitest";
import { afterEveryFile } from "./file-end.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const MISSING = "needs Chromium on PATH: apt-get install chromium";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
  .find((path) => existsSync(path));

let browser: Promise<Browser> | undefined;
afterEveryFile(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/** Tests that need a browser. Without one they are skipped and say why, except under CI, where they fail. */
export function describeInBrowser(name: string, tests: () => void) {
  if (executablePath || process.env.CI) describe(name, tests);
  else describe.skip(`${name} (${MISSING})`, tests);
}

/**
 * A page with cookies of its own, in the test file's one browser. `faults` collects console errors, uncaught errors and
 * requests to any other machine, which never leave this one.
 */
export async function openPage(options: BrowserContextOptions = {}) {
  if (!executablePath) throw new Error(`This test ${MISSING}`);
  const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];
  browser ??= chromium.launch({ executablePath, args });
  const context = await (await browser).newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    const { hostname } = new URL(request.url());
    if (!["", "127.0.0.1", "localhost"].includes(hostname)) faults.push(`A request to ${request.url()}`);
  });
  return { page, faults };
}
