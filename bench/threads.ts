// The same grid on one thread and on two, in turns; the best pass of each counts.
import { availableParallelism } from "node:os";
import { fastest, type Mined } from "./support/server.ts";
import {
  describeMined,
  HOURLY_SWEEP,
  lacksCandles,
  USER_GRID,
  userStrategy,
  withSuiServer,
} from "./support/workloads.ts";

const ROUNDS = 3;

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  if (availableParallelism() < 2) return console.log("Skipped: needs two cores");
  await withSuiServer(async (server) => {
    await server.saveSettings([userStrategy("binance-spot", "SUIUSDT")]);
    await server.mine({ ...HOURLY_SWEEP, max_parallel_runs: 2 });
    const passes: [Mined[], Mined[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      passes[1].push(await server.mine({ ...USER_GRID, max_parallel_runs: 2 }));
      passes[0].push(await server.mine(USER_GRID));
    }
    const [one, two] = [fastest(passes[0]), fastest(passes[1])];
    console.log(`One thread: ${describeMined(one)}`);
    console.log(`Two threads: ${describeMined(two)}`);
    console.log(`  ${(one.ms / two.ms).toFixed(2)} times as fast (target: at least 1.8)`);
  });
}
