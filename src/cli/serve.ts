import { resolve } from "node:path";
import { Dispatcher, type ReplyCheck } from "../api/calls/dispatcher.ts";
import { allOperations } from "../api/catalog.ts";
import { createApp } from "../api/http/app.ts";
import { type Address, listen } from "../api/http/listener.ts";
import { TelegramCommands } from "../api/telegram/commands.ts";
import type { McpEndpoint } from "../mcp/endpoint.ts";
import { type Close, closeAll } from "../platform/close-all.ts";
import { lockFolder } from "../platform/folder-lock.ts";
import { addressOf } from "./address.ts";
import { isEmptyFolder, seedDemo } from "./demo.ts";
import { type BuildOptions, type BuiltServices, buildServices } from "./services.ts";

export interface ServeOptions extends Omit<BuildOptions, "shutDown"> {
  /** These two replace the ones in `settings_program.json`, for this run only. */
  host?: string;
  port?: number;
  /** Seeds the folder if it is empty. */
  demo?: boolean;
  checkReply?: ReplyCheck;
}

export interface RunningServer {
  address: Address;
  services: BuiltServices;
  /** Whether this start filled an empty folder with the demo. */
  seeded: boolean;
  /** May be called more than once. */
  stop(): Promise<void>;
  /** Settles once the server has stopped, whoever asked. */
  stopped: Promise<void>;
}

/** How long a stop waits for calls under way before it goes on to withdraw the bots' entries. */
const DRAIN_MS = 5000;

/** Locks the folder, opens the port and then starts the program, so that a busy port fails before any bot has traded. */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  const seeded = Boolean(options.demo) && isEmptyFolder(options.dir);
  const stopping = new AbortController();
  const asked = new Promise((done) => stopping.signal.addEventListener("abort", done));
  /** What has been opened so far, to be closed in reverse. */
  const opened: Close[] = [lockFolder(resolve(options.dir))];
  try {
    const services = buildServices({ ...options, shutDown: () => stopping.abort() });
    opened.push(() => services.stop());
    if (seeded) seedDemo(services);

    const dispatcher = new Dispatcher(services, allOperations, options.checkReply);
    let endpoint: Promise<McpEndpoint> | undefined;
    let ready = false;
    const app = createApp({
      services,
      dispatcher,
      isReady: () => ready,
      stopping: stopping.signal,
      async mcp(request, given) {
        endpoint ??= import("../mcp/endpoint.ts").then((mcp) => new mcp.McpEndpoint(dispatcher, services.logs.general));
        return (await endpoint).fetch(request, given);
      },
    });
    const address = addressOf(services, options);
    const listener = await listen(app, address);
    dispatcher.port = listener.port;
    opened.push(async () => {
      await atMost(DRAIN_MS, dispatcher.drain());
      await listener.close();
      await (await endpoint)?.close();
    });
    await services.start();
    ready = true;
    const commands = new TelegramCommands(services, dispatcher);
    commands.start();
    opened.push(() => commands.stop());

    const stopped = asked.then(() => closeAll(opened));
    const stop = (): Promise<void> => {
      stopping.abort();
      return stopped;
    };
    return { address: { ...address, port: listener.port }, services, seeded, stop, stopped };
  } catch (error) {
    await closeAll(opened).catch(() => {});
    throw error;
  }
}

async function atMost(limitMs: number, work: Promise<void>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((done) => (timer = setTimeout(done, limitMs)))]);
  clearTimeout(timer);
}
