// The 1h sweep beside vectorbt. VECTORBT_ENV names an environment that has it; otherwise micromamba makes one.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sharedPath } from "../test/support/shared.ts";
import { timeBareLoop } from "./support/bare-loop.ts";
import {
  describeMined,
  HOURLY_SWEEP,
  lacksCandles,
  msPerRun,
  PEER_LENGTHS,
  PEER_STRATEGY,
  withSuiServer,
} from "./support/workloads.ts";

interface PeerFigures {
  vectorbt: string;
  runs: number;
  from_signals_ms_per_year_run: number;
  numba_loop_ms_per_year_run: number;
  total_trades: number;
}

const SCRIPT_MULTIPLIERS = [0.95, 0.96, 0.97, 0.98, 0.99];

function findPython(): string | undefined {
  const environment = process.env.VECTORBT_ENV ?? join(import.meta.dirname, "..", ".bench", "vectorbt");
  const python = join(environment, "bin", "python");
  if (!existsSync(python) && !process.env.VECTORBT_ENV) {
    const create = ["create", "-y", "-q", "-p", environment, "-c", "conda-forge", "vectorbt", "pandas"];
    spawnSync("micromamba", create, { stdio: "inherit" });
  }
  return existsSync(python) ? python : undefined;
}

export async function run(): Promise<void> {
  if (lacksCandles()) return;
  const python = findPython();
  if (!python) {
    console.log("Skipped: needs vectorbt. Install micromamba, or set VECTORBT_ENV to an environment that has it");
    return;
  }
  const script = join(import.meta.dirname, "support", "vectorbt_sweep.py");
  const peer: PeerFigures = JSON.parse(execFileSync(python, [script, sharedPath("market")], { encoding: "utf8" }));
  const port = timeBareLoop(PEER_LENGTHS, SCRIPT_MULTIPLIERS);
  // An average summed in another order can differ in its last bit, and so miss or make an exact touch.
  if (Math.abs(port.totalTrades / peer.total_trades - 1) > 0.001) {
    throw new Error(`The bare loop makes ${port.totalTrades} trades, and vectorbt ${peer.total_trades}`);
  }
  console.log(`vectorbt ${peer.vectorbt}, ${peer.runs} runs: ${peer.from_signals_ms_per_year_run} ms a run`);
  console.log(`The numba loop: ${peer.numba_loop_ms_per_year_run} ms a run, ${peer.total_trades} trades`);
  console.log(`Its JavaScript port: ${port.msPerRun.toFixed(3)} ms a run, ${port.totalTrades} trades`);

  await withSuiServer(async (server) => {
    await server.saveSettings([PEER_STRATEGY]);
    const { first, best } = await server.mineRepeatedly(HOURLY_SWEEP);
    const times = (ms: number): string => (peer.from_signals_ms_per_year_run / ms).toFixed(0);
    console.log(`burrow, best of 3: ${describeMined(best)}`);
    console.log(`  ${times(msPerRun(best))} times as fast as vectorbt (target: at least 100)`);
    console.log(`  ${times(msPerRun(first))} times on the first pass, which also loads the candles and compiles`);
  });
}
