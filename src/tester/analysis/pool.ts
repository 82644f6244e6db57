import type { Piscina } from "piscina";
import { AppError } from "../../platform/errors.ts";
import { builtFile } from "../../platform/package.ts";
import { testerText } from "../messages.ts";
import type { Reply, Tasks } from "./worker.ts";

const MAX_WAITING = 64;
/** When the thread ends, so does its memory of the file that it read last. */
const IDLE_MS = 30_000;

let pool: Promise<Piscina> | undefined;

async function createPool(): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  return new Piscina({
    filename: builtFile("tester/analysis/worker.js"),
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });
}

/** Runs a task on a thread of its own, so that no size of file can hold up the bots or the API. */
export async function analyse<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  pool ??= createPool();
  const threads = await pool;
  // A mining's summary is never turned away: nobody is there to ask again.
  if (threads.queueSize >= MAX_WAITING && name !== "writeMiningPage") {
    throw new AppError(429, testerText.readings_waiting({ limit: MAX_WAITING }));
  }
  const reply: Reply<Awaited<ReturnType<Tasks[Name]>>> = await threads.run({ name, input });
  if ("refusal" in reply) throw new AppError(reply.refusal.status, reply.refusal.text);
  return reply.result;
}
