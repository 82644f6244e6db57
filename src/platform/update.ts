import { type ChildProcess, spawn } from "node:child_process";
import { AppError } from "./errors.ts";
import type { Platform } from "./platform.ts";
import { refuse } from "./refusals.ts";

const TIME_LIMIT_MINUTES = 15;
const KEPT_OUTPUT_LENGTH = 2000;
/** A process that the command left running can hold its output open for good. */
const OUTPUT_GRACE_MS = 500;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

let isUpdating = false;

function killWithChildren(child: ChildProcess): void {
  if (HAS_PROCESS_GROUPS && child.pid) process.kill(-child.pid, "SIGKILL");
  else child.kill();
}

function runInShell(command: string, parts: Pick<Platform, "clock" | "folder">): Promise<[string | null, string]> {
  const child = spawn(command, {
    shell: true,
    cwd: parts.folder.root,
    detached: HAS_PROCESS_GROUPS,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-4 * KEPT_OUTPUT_LENGTH);
    });
  }
  let failure: string | null = null;
  const cancelLimit = parts.clock.after(TIME_LIMIT_MINUTES * 60_000, () => {
    failure = `ran for over ${TIME_LIMIT_MINUTES} minutes`;
    killWithChildren(child);
  });
  return new Promise((resolve) => {
    const finish = (): void => {
      cancelLimit();
      child.stdout.destroy();
      child.stderr.destroy();
      resolve([failure, output]);
    };
    child.on("error", (error) => {
      failure = `could not start (${error.message})`;
      finish();
    });
    child.on("exit", (code, signal) => {
      cancelLimit();
      if (code !== 0) failure ??= `ended with ${signal ?? `exit code ${code}`}`;
      setTimeout(finish, OUTPUT_GRACE_MS).unref();
    });
    child.on("close", finish);
  });
}

/** Runs the owner's `update_command` in the data folder, and returns the end of its output. */
export async function runUpdate(
  command: string,
  parts: Pick<Platform, "clock" | "folder" | "logs" | "secrets">,
): Promise<string> {
  if (isUpdating) throw new AppError(409, refuse.update_under_way());
  isUpdating = true;
  try {
    const [failure, rawOutput] = await runInShell(command, parts);
    const output = parts.secrets.scrub(rawOutput).slice(-KEPT_OUTPUT_LENGTH).trim();
    if (failure === null) return output;
    const error = new AppError(500, `update_command ${failure}, and burrow keeps running. Its output ends: ${output}`);
    parts.logs.general.error("The update failed", error);
    throw error;
  } finally {
    isUpdating = false;
  }
}
