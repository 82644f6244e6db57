import type { TesterContext } from "../context.ts";
import { type RunPlan, runCount } from "../plan/plan.ts";
import type { RedisRunner } from "../remote/coordinator.ts";
import { threadsFor } from "../work/pool.ts";
import type { ChunkRunner } from "../work/tasks.ts";
import type { Progress } from "./progress.ts";

const LOCAL_CHUNK_MS = 250;

/** Lends `work` this machine's threads, and with `redis_url` the workers that have joined. */
export async function withRunners(
  context: TesterContext,
  plan: RunPlan,
  progress: Progress,
  work: (runners: ChunkRunner[]) => Promise<void>,
): Promise<void> {
  const { pool, settings, env, clock, logs } = context;
  const url = settings.program.get().redis_url;
  const onlyCoordinates = url !== "" && env.BURROW_MINE_LOCALLY === "0";
  const threads = onlyCoordinates ? 0 : Math.min(threadsFor(plan.config.max_parallel_runs), runCount(plan));
  const warm = pool.warmUp(threads, false);
  const local: ChunkRunner = {
    capacity: () => threads,
    chunkMs: LOCAL_CHUNK_MS,
    run: (chunk, signal) => warm.then(() => pool.run("mine", chunk, signal)),
  };

  let remote: RedisRunner | undefined;
  if (url !== "") {
    const { RedisRunner } = await import("../remote/coordinator.ts");
    remote = new RedisRunner(url, clock, (problem) => {
      const warning = context.secrets.scrub(problem);
      logs.general.warn(warning);
      progress.notes.add(warning);
    });
    if (onlyCoordinates) progress.say("Waiting for a worker; start one with burrow worker --redis URL");
  }
  progress.parallel = () => threads + (remote?.threads ?? 0);
  try {
    await work(remote ? [local, remote] : [local]);
  } finally {
    const parallel = progress.parallel();
    progress.parallel = () => parallel;
    await remote?.close();
  }
}
