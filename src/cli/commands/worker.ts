import { type Command, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../../platform/package.ts";

interface WorkerOptions {
  redis: string;
  threads: number;
}

export function addWorkerCommand(program: Command): void {
  const redis = new Option("--redis <url>", "the server's redis_url, such as redis://:password@host:6379");
  program
    .command("worker")
    .description("lend this machine's cores to a server's mining")
    .addOption(redis.env("BURROW_REDIS_URL").makeOptionMandatory())
    .option("--threads <number>", "at most the cores; 0 is all of them", readThreads, 0)
    .action(work);
}

function readThreads(text: string): number {
  if (!/^\d{1,4}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

async function work({ redis, threads }: WorkerOptions): Promise<void> {
  const { MiningWorker } = await import("../../tester/remote/worker.ts");
  const { threadsFor } = await import("../../tester/work/pool.ts");
  (await import("../../tester/work/shared-garbage.ts")).limitSharedGarbage();
  const log = (line: string): void => console.log(`${new Date().toISOString().slice(0, 19)}Z ${line}`);
  const worker = new MiningWorker(redis, threadsFor(threads), log);
  log(`burrow ${VERSION} worker`);
  await new Promise((asked) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, asked);
  });
  await worker.stop();
  log(`Stopped after ${worker.tally.runs} runs in ${worker.tally.chunks} chunks`);
}
