// The same grid on one thread and on two.
import { availableParallelism } from "node:os";
import {
  describeMined,
  HOURLY_SWEEP,
  lacksCandles,
  USER_GRID,
  userStrategy,
  withSuiServer,
} from "./support/workloads.ts";

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  if (availableParallelism() < 2) return console.log("Skipped: needs two cores");
  await withSuiServer(async (server) => {
    await server.saveSettings([userStrategy("binance-spot", "SUIUSDT")]);
    await server.mine({ ...HOURLY_SWEEP, max_parallel_runs: 2 });
    const two = await server.mine({ ...USER_GRID, max_parallel_runs: 2 });
    const one = await server.mine(USER_GRID);
    console.log(`One thread: ${describeMined(one)}`);
    console.log(`Two threads: ${describeMined(two)}`);
    console.log(`  ${(one.ms / two.ms).toFixed(2)} times as fast (target: at least 1.8)`);
  });
}
