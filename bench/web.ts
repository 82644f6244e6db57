// The overview with 200 bots in Chromium: what its first load weighs, and how long it keeps the main thread busy.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";
import { BUILT_BURROW, type BurrowProcess, startBurrow } from "../scripts/support/burrow-process.ts";
import { withFolder } from "./support/server.ts";

const BOTS = 200;
const WATCH_MS = 20_000;
const SCROLL_EVERY_MS = 100;
const ROWS = 'section[aria-label="Bots"] tbody tr';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** The thread's own CPU time, in microseconds, which other load on the machine does not inflate. */
  tdur?: number;
  args: { name?: string };
}

const botsOf = async (burrow: BurrowProcess): Promise<{ state: string; last_price: number }[]> =>
  JSON.parse(await burrow.get("/api/current/bots"));

async function addBots(burrow: BurrowProcess): Promise<void> {
  for (let bot = (await botsOf(burrow)).length; bot < BOTS; bot++) {
    const sizes = { balance_percentage_long: 0.4, balance_percentage_short: 0.4 };
    const basic = { strategy: "mrs2", symbol: `COIN${bot}USDT`, time_frame: "1m", ...sizes };
    const mrs2 = { ma_long: { multiplier: 0.9995 }, ma_short: { multiplier: 1.0005 }, distance_filter: 0 };
    const exchange = { name: "synthetic", account: "demo" };
    await burrow.post("/api/settings/strategy", { name: `bot ${bot}`, is_runing: true, exchange, basic, mrs2 });
  }
  while ((await botsOf(burrow)).some(({ state }) => state === "starting")) await sleep(500);
}

async function firstLoad(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page
    .locator(ROWS)
    .nth(BOTS - 1)
    .waitFor();
  await page.evaluate("document.fonts.ready");
  const files = await page.evaluate<[string, number][]>(
    "performance.getEntries().map((one) => [one.name, one.transferSize ?? 0])",
  );
  const sizes = [...new Map(files)];
  const kB = (isData: boolean): number =>
    sizes.reduce((sum, [name, size]) => sum + (name.includes("/api/") === isData ? size : 0), 0) / 1000;
  console.log(
    `  first load: ${kB(false).toFixed(0)} kB of scripts, styles and font, and ${kB(true).toFixed(0)} kB of data, as sent (target: under 300)`,
  );
}

/** Prices move once a minute here, so each reply is altered: every row changes at every refresh, the worst case. */
async function watch(page: Page, burrow: BurrowProcess): Promise<void> {
  let refreshes = 0;
  await page.route("**/api/current/bots", async (route) => {
    const bots = await botsOf(burrow);
    const drift = 1 + ++refreshes / 1000;
    await route.fulfill({ json: bots.map((bot) => ({ ...bot, last_price: bot.last_price * drift })) });
  });
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
  for (let step = 0, endMs = Date.now() + WATCH_MS; Date.now() < endMs; step++) {
    // Any change of settings has the page read its bots again.
    if (step % 10 === 0) await burrow.post("/api/tester/config", { seed: step });
    await page.mouse.wheel(0, step % 80 < 40 ? 200 : -200);
    await sleep(SCROLL_EVERY_MS);
  }
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  await page.unrouteAll({ behavior: "wait" });
  const mainThreads = new Set(
    events.filter(({ args }) => args.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`),
  );
  const tasksMs = events
    .filter(({ name, pid, tid }) => name === "ThreadControllerImpl::RunTask" && mainThreads.has(`${pid} ${tid}`))
    .map(({ tdur = 0 }) => tdur / 1000);
  if (tasksMs.length === 0 || refreshes === 0) throw new Error("The trace holds no tasks, or the page never refreshed");
  const busy = tasksMs.reduce((sum, ms) => sum + ms, 0) / WATCH_MS;
  console.log(
    `  scrolling for ${WATCH_MS / 1000} s through ${refreshes} refreshes of every row: main thread ${(busy * 100).toFixed(1)}% busy, ` +
      `longest task ${Math.max(...tasksMs).toFixed(0)} ms, ${tasksMs.filter((ms) => ms > 50).length} over 50 ms`,
  );
}

export async function run(): Promise<void> {
  const places = (process.env.PATH ?? "").split(delimiter);
  const executablePath = places.map((folder) => join(folder, "chromium")).find((path) => existsSync(path));
  if (!executablePath) return console.log("Skipped: needs Chromium on PATH (apt-get install chromium)");
  await withFolder(async (dir) => {
    const burrow = await startBurrow(BUILT_BURROW, { dir, demo: true });
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    try {
      await addBots(burrow);
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, locale: "en" });
      console.log(`The overview with ${BOTS} paper bots`);
      await firstLoad(page, burrow.url);
      await watch(page, burrow);
    } finally {
      await browser.close();
      await burrow.stop();
    }
  });
}
