import { type Plan, runCount } from "../plan/plan.ts";
import type { RedisVenue } from "../remote/coordinator.ts";
import { threadsFor } from "../work/pool.ts";
import type { Workshop } from "../workshop.ts";
import type { Venue } from "./dispatcher.ts";
import type { Progress } from "./progress.ts";

const LOCAL_CHUNK_MS = 250;

/** Lends `work` this machine's threads, and with `redis_url` the workers that have joined. */
export async function withVenues(
  workshop: Workshop,
  plan: Plan,
  progress: Progress,
  work: (venues: Venue[]) => Promise<void>,
): Promise<void> {
  const { pool, settings, env, clock, logs } = workshop;
  const url = settings.program.get().redis_url;
  const onlyCoordinates = url !== "" && env.BURROW_MINE_LOCALLY === "0";
  const threads = onlyCoordinates ? 0 : Math.min(threadsFor(plan.config.max_parallel_runs), runCount(plan));
  const warm = pool.warmUp(threads, false);
  const local: Venue = {
    lanes: () => threads,
    chunkMs: LOCAL_CHUNK_MS,
    run: (chunk, signal) => warm.then(() => pool.run("mine", chunk, signal)),
  };

  let remote: RedisVenue | undefined;
  if (url !== "") {
    const { RedisVenue } = await import("../remote/coordinator.ts");
    remote = new RedisVenue(url, clock, (problem) => {
      const warning = workshop.secrets.scrub(problem);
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
