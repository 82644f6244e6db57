// The entry point of the research process.

import { systemClock } from "../platform/clock.ts";
import type { Port } from "../platform/link.ts";
import { Pool } from "../tester/work/pool.ts";
import { limitSharedGarbage } from "../tester/work/shared-garbage.ts";
import { FOR_RUN } from "./protocol.ts";

// Every job survives a crash, so nothing needs closing. A plain exit would wait for the threads.
const end = (): void => void process.kill(process.pid, "SIGKILL");
process.on("disconnect", end);
if (!process.connected) end();
// A terminal sends these to the server too, which stops research in good order.
for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});

// A thread takes about as long to load its code as the rest of research does, so the two do it at once.
const pool = new Pool();
if (process.argv.includes(FOR_RUN)) await pool.startAhead();
const { Research } = await import("./research.ts");

const port: Port = {
  send: (envelope) => void process.send?.(envelope, () => {}),
  listen: (receive) => void process.on("message", receive),
};
const { logs } = new Research(port, { clock: systemClock, env: process.env }, pool);
limitSharedGarbage();
process.on("unhandledRejection", (error) => logs.general.error("A background task of research failed", error));
process.on("uncaughtException", (error) => {
  logs.general.error("Research is ending after an unexpected error", error);
  setImmediate(() => process.exit(1));
});
