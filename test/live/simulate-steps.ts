import { parseArgs } from "node:util";
import { stepRuns } from "./support/step-run.ts";

// npm run simulate:steps -- [--seeds 1000000] [--from 1]

const { values } = parseArgs({
  options: { seeds: { type: "string", default: "1000000" }, from: { type: "string", default: "1" } },
});
const [seeds, from] = [values.seeds, values.from].map(Number);
const run = stepRuns();
const totals = { failed: 0, steps: 0, orders: 0 };
for (let seed = from; seed < from + seeds; seed++) {
  const { faults, steps, orders } = run(seed);
  totals.steps += steps;
  totals.orders += orders;
  if (faults.length > 0 && ++totals.failed <= 100) console.log(`Seed ${seed}: ${faults[0]}`);
}
console.log(`${seeds} runs, ${totals.steps} steps, ${totals.orders} orders placed: ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
