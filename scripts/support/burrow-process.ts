import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { StatusView } from "../../src/tester/views.ts";
import { root } from "../root.js";

export interface BurrowProcess {
  url: string;
  pid: number;
  /** Calls a tool and parses its reply; a tool error throws. */
  tool<Reply = unknown>(name: string, given?: Record<string, unknown>): Promise<Reply>;
  /** A reply's body, with the owner's token; any status but 200 throws. */
  get(path: string): Promise<string>;
  post(path: string, body: object): Promise<string>;
  /** Sends SIGTERM, and throws unless burrow then stops cleanly. */
  stop(): Promise<void>;
}

export const BUILT_BURROW = [process.execPath, join(root, "dist/cli/main.js")];
const CLOSED_PORT = "http://127.0.0.1:1";
/** The scripts use generated prices only, and nothing that they start may reach an exchange. */
const OFFLINE = { BURROW_ARCHIVE_URL: CLOSED_PORT, BURROW_EXCHANGE_URL: CLOSED_PORT, BURROW_TELEGRAM_URL: CLOSED_PORT };
const START_LIMIT_MS = 300_000;

/** Runs `<command> start` on a free port. The folder needs `use_mcp`, which `--demo` turns on in an empty one. */
export async function startBurrow(
  command: readonly string[],
  options: { dir: string; demo?: boolean; cwd?: string; env?: NodeJS.ProcessEnv },
): Promise<BurrowProcess> {
  const [program = "", ...rest] = command;
  const flags = ["start", "--dir", options.dir, "--port", "0", ...(options.demo ? ["--demo"] : [])];
  const child = spawn(program, [...rest, ...flags], {
    cwd: options.cwd,
    env: { ...(options.env ?? process.env), ...OFFLINE },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      const [, address] = /running at (\S+)\s/.exec(output) ?? [];
      if (address) resolve(address);
    });
    const fail = (): void => reject(new Error(`${command.join(" ")} did not start. It printed: ${output}`));
    closed.then(fail, reject);
    setTimeout(fail, START_LIMIT_MS).unref();
  }).catch((error) => {
    child.kill();
    throw error;
  });

  const { api_token } = JSON.parse(readFileSync(join(options.dir, "settings_program.json"), "utf8"));
  const headers = { authorization: `Bearer ${api_token}` };
  const request = async (path: string, body?: object): Promise<string> => {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    const reply = await fetch(url + path, { headers: { ...headers, "content-type": "application/json" }, ...post });
    if (reply.status !== 200) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
    return reply.text();
  };
  // Under npx the child is npm, not burrow.
  const { pid } = JSON.parse(await request("/api/system/status"));
  const killAtExit = (): void => void process.kill(pid);
  process.once("exit", killAtExit);
  void closed.then(() => process.off("exit", killAtExit));
  const client = new Client({ name: "burrow-script", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }));

  return {
    url,
    pid,
    get: request,
    post: request,
    async tool(name, given = {}) {
      const { content, isError } = await client.callTool({ name, arguments: given }, { timeout: 300_000 });
      const text = content[0]?.type === "text" ? content[0].text : "";
      if (isError) throw new Error(`${name}: ${text}`);
      return /^[[{]/.test(text) ? JSON.parse(text) : text;
    },
    async stop() {
      await client.close();
      process.kill(pid, "SIGTERM");
      const [code] = await closed;
      if (code !== 0 || !output.includes("has stopped")) throw new Error(`burrow ended with ${code}: ${output}`);
    },
  };
}

/** Mines every tester setting, and answers how many runs that took. Anything but a complete end throws. */
export async function mineToEnd(burrow: BurrowProcess, config: object): Promise<number> {
  await burrow.tool("tester_run_mining", { settings: ["*"], config });
  for (;;) {
    await sleep(500);
    const { run } = await burrow.tool<StatusView>("tester_status");
    if (run.active) continue;
    if (run.status !== "Completed") throw new Error(`Mining ended as ${run.status}: ${run.message}`);
    return run.runs_done;
  }
}
