// A year's single run as the first call to a fresh server: threads start, candles load, reports are written.
import type { SingleRunView } from "../src/tester/views.ts";
import { addMarket } from "../test/support/market.ts";
import { type BenchServer, withFolder, withServer } from "./support/server.ts";
import { lacksCandles, PEER_STRATEGY, YEAR } from "./support/workloads.ts";

async function timeRun(server: BenchServer, html: boolean): Promise<string> {
  const startedMs = performance.now();
  const config = { ...YEAR, report: { enable_html_report: html } };
  const { status, message } = await server.call<SingleRunView>("tester/wizard-run", { config, wait_seconds: 120 });
  if (status !== "Completed") throw new Error(`${status}: ${message}`);
  return `${(performance.now() - startedMs).toFixed(0)} ms`;
}

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  await withFolder(async (dir) => {
    await addMarket(dir, "binance-spot", "SUIUSDT");
    await withServer(dir, (server) => server.saveSettings([PEER_STRATEGY]));
    const cases = [
      { label: "Candles never read before", html: false },
      { label: "A fresh server", html: false },
      { label: "A fresh server, with the HTML report", html: true },
    ];
    for (const { label, html } of cases) {
      await withServer(dir, async (server) => {
        const cold = await timeRun(server, html);
        console.log(`${label}: ${cold} (target: under 1,000); the next run: ${await timeRun(server, html)}`);
      });
    }
  });
}
