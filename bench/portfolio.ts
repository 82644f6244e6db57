// Many pairs on one wallet for a year, each size on a fresh server. The prices are generated, which is in the time.
import { type Mined, withFolder, withServer } from "./support/server.ts";
import { longOnly, YEAR } from "./support/workloads.ts";

const SIZES = [20, 60, 200];

function measure(pairs: number): Promise<Mined & { peakMb: number }> {
  const both = { use_short: true, balance_percentage_long: 100 / pairs, balance_percentage_short: 100 / pairs };
  const settings = Array.from({ length: pairs }, (_, pair) => longOnly("synthetic", `COIN${pair}USDT`, both, {}));
  return withFolder((dir) =>
    withServer(dir, async (server) => {
      await server.saveSettings(settings);
      let peakMb = 0;
      const mined = await server.mine({ ...YEAR, InitialBalance: 1_000_000 }, async () => {
        peakMb = Math.max(peakMb, await server.memoryMb());
      });
      return { ...mined, peakMb };
    }),
  );
}

export async function run(): Promise<void> {
  const msPerPair: number[] = [];
  for (const pairs of SIZES) {
    const { ms, cpuMs, peakMb } = await measure(pairs);
    msPerPair.push(ms / pairs);
    console.log(
      `${pairs} pairs: ${(ms / 1000).toFixed(1)} s, ${(ms / pairs).toFixed(0)} ms a pair (${(cpuMs / pairs).toFixed(0)} of CPU), ${peakMb.toFixed(0)} MB`,
    );
  }
  const growth = (msPerPair.at(-1)! / msPerPair[0]!).toFixed(2);
  console.log(`  at 200 pairs a pair costs ${growth} times what it does at 20 (target: about 1, and under 4,096 MB)`);
}
