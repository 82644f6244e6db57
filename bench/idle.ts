// A server without an account: how soon it answers, and what it holds once it has settled.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { withFolder, withServer } from "./support/server.ts";

const SETTLE_MS = 3000;

export async function run(): Promise<void> {
  await withFolder(async (dir) => {
    for (const label of ["A new folder", "The same folder again"]) {
      const startedMs = performance.now();
      await withServer(dir, async (server) => {
        const { pid } = await server.call<{ pid: number }>("system/status");
        const ms = performance.now() - startedMs;
        await sleep(SETTLE_MS);
        const megabytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
        console.log(
          `${label}: answers after ${ms.toFixed(0)} ms (target: under 1,500), ${megabytes.toFixed(0)} MB (target: under 120)`,
        );
      });
    }
  });
}
