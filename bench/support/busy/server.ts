import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { allOperations } from "../../../src/api/catalog.ts";
import { routeOf } from "../../../src/api/operation.ts";
import type { BotView } from "../../../src/live/views.ts";
import { dataFolder } from "../../../src/platform/data-folder.ts";
import { builtFile } from "../../../src/platform/package.ts";
import { memoryMbOf, type Started, startProcess, withFolder } from "../server.ts";
import { putYearIn } from "./year.ts";

const OWNER_TOKEN = "a-made-up-token-of-the-benchmark-0123456789";
const AS_OWNER = { authorization: `Bearer ${OWNER_TOKEN}` };

/** From the systemd unit and the Docker image. */
const AS_DEPLOYED = { MALLOC_MMAP_THRESHOLD_: "1048576" };

export interface Request {
  path: string;
  body?: string | undefined;
  headers?: Record<string, string>;
}

/** A call of an operation over REST. */
export function rest(name: string, given: Record<string, unknown> = {}): Request {
  const operation = allOperations.find((one) => one.name === name);
  if (!operation) throw new Error(`There is no operation ${name}`);
  const { method, path: pattern, pathArguments } = routeOf(operation);
  const path = pattern.replace(/\{(\w+)\}/g, (_, key) => encodeURIComponent(String(given[key])));
  const others = Object.entries(given).filter(([key]) => !pathArguments.includes(key) && key !== operation.body);
  if (method === "POST" && !operation.body) return { path, body: JSON.stringify(Object.fromEntries(others)) };
  const query = new URLSearchParams(others.map(([key, value]): [string, string] => [key, String(value)]));
  return { path: `${path}?${query}`, body: operation.body && JSON.stringify(given[operation.body]) };
}

export function preview(name: string, given: object = {}): Request {
  return { path: `/api/preview/${name}`, body: JSON.stringify(given) };
}

export function mcp(message: object): Request {
  return { path: "/mcp", body: JSON.stringify(message), headers: { accept: "application/json, text/event-stream" } };
}

export function tool(name: string, given: object): Request {
  return mcp({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: given } });
}

export interface Watch {
  /** Sorted, as is the next. */
  waitsMs: number[];
  /** The main thread's CPU time during each wait, which other programs on the machine change far less. */
  cpuMs: number[];
  /** For each bot and close, how long it took to have that bar. */
  delaysMs: Map<string, number>;
}

/** A real server on a year's folder, whose main thread is watched. */
export class BusyServer {
  readonly process: Started;
  private readonly url: string;

  constructor(started: Started) {
    this.process = started;
    this.url = /running at (\S+)/.exec(started.output())![1]!;
  }

  /** Throws unless the status is the expected one. It keeps only the reply's start, so that this process stays free. */
  async send({ path, body, headers }: Request, expected: number | "any" = 200): Promise<string> {
    const all = { "content-type": "application/json", ...AS_OWNER, ...headers };
    const response = await fetch(this.url + path, { method: body === undefined ? "GET" : "POST", body, headers: all });
    let start = "";
    for await (const chunk of response.body ?? []) if (start.length < 50_000) start += Buffer.from(chunk).toString();
    if (expected === "any" || (response.status === expected && !start.includes('"isError":true'))) return start;
    throw new Error(`${response.status} ${start.slice(0, 300)}`);
  }

  async bots(): Promise<BotView[]> {
    return (await fetch(`${this.url}/api/current/bots`, { headers: AS_OWNER })).json() as Promise<BotView[]>;
  }

  /** Times `list_bots` until then, and notes when each bot has the bars that end at `closes`. */
  async watch(untilMs: number, closes: number[]): Promise<Watch> {
    const call = { url: `${this.url}/api/current/bots`, headers: AS_OWNER };
    const workerData = { ...call, pid: this.process.child.pid, untilMs, closes };
    const [seen] = await once(
      new Worker(new URL("watcher.js", import.meta.url), { workerData, execArgv: [] }),
      "message",
    );
    return seen;
  }

  /** The main thread's longest stretch of CPU time since the last look, and the memory limit that it runs under. */
  async probe(): Promise<{ stretchMs: number; capBytes: number }> {
    const from = this.process.output().length;
    this.process.child.kill("SIGUSR2");
    for (;;) {
      await sleep(20);
      const line = /^probe (.*)\n/m.exec(this.process.output().slice(from))?.[1];
      if (line) return JSON.parse(line);
      if (this.process.child.exitCode !== null || this.process.child.signalCode)
        throw new Error("The server has ended");
    }
  }

  /** Over all its processes. */
  memoryMb(): number {
    return memoryMbOf(this.process);
  }
}

/** `program` is added to the server's settings, and `prefix` goes before its command. */
export async function withBusyServer(
  { program = {}, prefix = [] }: { program?: object; prefix?: string[] },
  work: (server: BusyServer) => Promise<void>,
): Promise<void> {
  if (process.platform !== "linux") return console.log("Skipped: it reads CPU time and memory from Linux's /proc");
  const telegram = createServer((request, response) => {
    request.resume().on("end", () => response.end('{"ok":true,"result":{"message_id":1}}'));
  });
  await once(telegram.listen(0, "127.0.0.1").unref(), "listening");
  const env = { ...AS_DEPLOYED, BURROW_TELEGRAM_URL: `http://127.0.0.1:${(telegram.address() as AddressInfo).port}` };
  await withFolder(async (dir) => {
    await putYearIn(dir);
    // Pages that this process has cached would not count against the server's cap.
    execFileSync("dd", [
      `of=${dataFolder(dir).database}`,
      "oflag=nocache",
      "conv=notrunc,fdatasync",
      "count=0",
      "status=none",
    ]);
    const chat = { bot_token: "7001002003:a-made-up-token_0123456789abcdefghijk", id_chat: 1, use_commands: false };
    const chart = { count: 5000, width: 4000, height: 4000 };
    const settings = { api_token: OWNER_TOKEN, use_mcp: true, telegram: chat, chart, ...program };
    writeFileSync(dataFolder(dir).programFile, JSON.stringify(settings));
    const node = [process.execPath, "--import", new URL("probe.js", import.meta.url).href];
    const start = [builtFile("cli/main.js"), "start", "--dir", dir, "--port", "0"];
    const flags = process.env.BENCH_NODE_FLAGS?.split(" ") ?? [];
    const [command = "", ...given] = [...prefix, ...node, ...flags, ...start];
    const server = new BusyServer(await startProcess(command, given, /claude mcp add/, env));
    try {
      while ((await server.bots()).some(({ state }) => state !== "running")) await sleep(500);
      await work(server);
    } finally {
      await server.process.stop();
      telegram.closeAllConnections();
    }
  });
}
