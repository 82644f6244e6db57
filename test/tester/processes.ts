import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtFile } from "../../src/platform/package.ts";
import { afterEveryFile } from "../support/file-end.ts";
import { OFFLINE_ENV, TestClient } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";
import { until } from "./runs-support.ts";

const children = [];
afterEveryFile(() => {
  for (const child of children.splice(0)) child.kill("SIGKILL");
});

export type Launched = ReturnType<typeof launch>;

export function launch(command: string, args: string[], env = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...OFFLINE_ENV, ...env } });
  children.push(child);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const exited = once(child, "close").then(([code]) => code);
  return {
    output: () => output,
    printed: (pattern: RegExp) => until(() => pattern.exec(output)),
    exited,
    signal: (name: NodeJS.Signals) => child.kill(name),
    end(signal = "SIGKILL") {
      child.kill(signal);
      return exited;
    },
  };
}

export const launchBurrow = (args: string[], env = {}) =>
  launch(process.execPath, [builtFile("cli/main.js"), ...args], env);

export async function launchServer(dir: string, env = {}) {
  const server = launchBurrow(["start", "--dir", dir, "--port", "0"], env);
  const [, url] = await server.printed(/running at (\S+)\n/);
  return { ...server, client: new TestClient(url) };
}

/** A data folder with the given JSON files. */
export function folderWith(files: Record<string, object>, dir = tempFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), JSON.stringify(content));
  }
  return dir;
}
