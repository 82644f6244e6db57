// `npm run bench` runs every benchmark; `npm run bench -- mining study` runs those two.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const self = fileURLToPath(import.meta.url);
const topics = readdirSync(new URL(".", import.meta.url))
  .filter((name) => name.endsWith(".ts") && name !== "main.ts")
  .map((name) => name.slice(0, -".ts".length));
const asked = process.argv.slice(2);
const unknown = asked.filter((topic) => !topics.includes(topic));

if (unknown.length > 0) {
  console.error(`There is no benchmark "${unknown.join('", "')}". Choose from: ${topics.join(", ")}`);
  process.exitCode = 1;
} else if (asked.length === 1) {
  console.log(`\n== ${asked[0]} (${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node})`);
  const benchmark: { run(): Promise<void> } = await import(`./${asked[0]}.ts`);
  await benchmark.run();
} else {
  // A process each, so that none inherits another's heap or compiled code.
  for (const topic of asked.length > 0 ? asked : topics) {
    try {
      execFileSync(process.execPath, [...process.execArgv, self, topic], { stdio: "inherit" });
    } catch {
      process.exitCode = 1;
    }
  }
}
