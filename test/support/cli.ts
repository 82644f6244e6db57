import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { builtFile } from "../../src/platform/package.ts";
import { afterEveryFile } from "./file-end.ts";
import { OFFLINE_ENV } from "./server.ts";

const MAIN = builtFile("cli/main.js");
const env = { ...process.env, ...OFFLINE_ENV };

const children = new Set<ChildProcess>();
afterEveryFile(() => {
  for (const child of children) child.kill("SIGKILL");
  children.clear();
});

/** Runs a command of the built program to its end. */
export function burrow(...words: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...words], { env }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

/** Runs `burrow start` on a free port, and resolves once it has printed its welcome. */
export function burrowStart(...words: string[]) {
  return burrowStartWith([], ...words);
}

export async function burrowStartWith(nodeOptions: string[], ...words: string[]) {
  const child = spawn(process.execPath, [...nodeOptions, MAIN, "start", "--port", "0", ...words], { env });
  children.add(child);
  const exited = once(child, "close").then(([code]) => code);
  let output = "";
  await new Promise<void>((resolve, reject) => {
    const hear = (chunk) => {
      output += chunk;
      if (output.includes("claude mcp add")) resolve();
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    exited.then(() => reject(new Error(`burrow start ended:\n${output}`)));
  });
  return { child, exited, url: /running at (\S+)/.exec(output)![1], output: () => output };
}
