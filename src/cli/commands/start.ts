import { type Command, InvalidArgumentError } from "commander";
import { isLoopback } from "../../access/loopback.ts";
import { messageOf } from "../../platform/errors.ts";
import { VERSION } from "../../platform/package.ts";
import { urlOf } from "../address.ts";
import { dirOption } from "../dir-option.ts";
import { welcome } from "../welcome.ts";

interface StartOptions {
  dir: string;
  port?: number;
  host?: string;
  demo?: boolean;
}

export function addStartCommand(program: Command): void {
  program
    .command("start")
    .description("run the server: bots, tester, web UI, REST API and MCP")
    .addOption(dirOption("the data folder; made if it is missing"))
    .option("--port <number>", "default: port in settings_program.json; 0 takes a free one", readPort)
    .option("--host <address>", "default: host in settings_program.json")
    .option("--demo", "fill an empty folder with a paper account and bots on generated prices")
    .action(start);
}

function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

async function start(options: StartOptions): Promise<void> {
  const { serve } = await import("../serve.ts");
  const starting = serve(options);
  // Ctrl+C under npm arrives twice, so a repeated signal must not cut the stop short.
  const stop = (): void => void starting.then((server) => server.stop()).catch(() => {});
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // A terminal or pipe that has gone away is no reason to leave the bots.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const server = await starting;
  const { logs, secrets } = server.services;
  process.on("unhandledRejection", (error) => logs.general.error("A background task failed", error));
  process.on("uncaughtException", (error) => {
    logs.general.error("burrow is stopping after an unexpected error", error);
    logs.flush();
    process.exitCode = 1;
    stop();
  });

  logs.general.info(`burrow ${VERSION} started at ${urlOf(server.address)}`);
  console.log(welcome(server, options).join("\n"));
  const fault = server.services.settings.program.fault();
  if (fault) console.error(`Warning: ${fault}. The bots run, but nobody is let in until the file is mended`);
  const { host, tls } = server.address;
  if (!isLoopback(host) && !tls) {
    const warning = `Listening on ${host} without HTTPS: tokens cross the network in the clear. Set tls in settings_program.json, or listen on 127.0.0.1 behind an SSH tunnel`;
    console.error(`Warning: ${warning}`);
    logs.general.warn(warning);
  }

  try {
    await server.stopped;
    console.log("burrow has stopped.");
  } catch (error) {
    console.error(`burrow has stopped, but not cleanly (${secrets.scrub(messageOf(error))}). Check your open orders`);
    process.exitCode = 1;
  }
  // An exchange library's idle sockets and timers would keep the process alive.
  process.exit();
}
