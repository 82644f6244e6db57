// One thread's mining, through the API, beside a loop written for one strategy alone.
import { timeBareLoop } from "./support/bare-loop.ts";
import {
  describeMined,
  HOURLY_SWEEP,
  lacksCandles,
  msPerRun,
  PEER_LENGTHS,
  PEER_MULTIPLIERS,
  PEER_STRATEGY,
  USER_GRID,
  userStrategy,
  withSuiServer,
} from "./support/workloads.ts";

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  const loop = timeBareLoop(PEER_LENGTHS, PEER_MULTIPLIERS);
  console.log(`Bare loop: ${loop.msPerRun.toFixed(3)} ms a run, ${loop.cpuMsPerRun.toFixed(3)} ms of CPU`);

  await withSuiServer(async (server) => {
    await server.saveSettings([PEER_STRATEGY]);
    const { first, best } = await server.mineRepeatedly(HOURLY_SWEEP);
    console.log(`1h sweep, first pass with loading: ${describeMined(first)}`);
    console.log(`1h sweep, best of 3: ${describeMined(best)}`);
    console.log(`  ${(msPerRun(best) / loop.msPerRun).toFixed(2)} times the bare loop's time (target: at most 1)`);

    await server.saveSettings([userStrategy("binance-spot", "SUIUSDT")]);
    const grid = await server.mine(USER_GRID);
    console.log(`5m to 4h grid, one pass: ${describeMined(grid)}`);
    console.log(`  ${(msPerRun(grid) / loop.msPerRun).toFixed(2)} times the bare loop's time (target: at most 2.5)`);
  });
}
