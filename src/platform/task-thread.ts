import type { Piscina } from "piscina";
import { AppError, type ErrorStatus } from "./errors.ts";
import type { Text } from "./messages.ts";
import { builtFile } from "./package.ts";
import { THREAD_NICENESS } from "./priority.ts";

type Answer<Result> = { result: Result } | { refusal: { status: ErrorStatus; text: Text } };

interface Options {
  /** The built file whose default export is made by `answering`. */
  file: string;
  /** What the tasks are, as a sentence goes on: "comparisons". */
  noun: string;
}

const MAX_WAITING = 16;
const IDLE_MS = 10_000;

/** Runs tasks one at a time on a thread that starts when needed and ends when idle. */
export function taskThread<Task, Result>({ file, noun }: Options): (task: Task) => Promise<Result> {
  let started: Promise<Piscina> | undefined;
  const start = async (): Promise<Piscina> => {
    const { Piscina } = await import("piscina");
    const thread = new Piscina({
      filename: builtFile(file),
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS,
      niceIncrement: THREAD_NICENESS,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
      atomics: "disabled",
      // A loader that the main thread was started with has no part in running built files.
      execArgv: [],
    });
    // A thread that dies rejects its own task, and must not end the program.
    return thread.on("error", () => {});
  };
  return async (task) => {
    started ??= start();
    const thread = await started;
    if (thread.queueSize >= MAX_WAITING) {
      throw new AppError(429, `${MAX_WAITING} ${noun} are waiting already. Try again in a moment`);
    }
    const answer: Answer<Result> = await thread.run(task);
    if ("refusal" in answer) throw new AppError(answer.refusal.status, answer.refusal.text);
    return answer.result;
  };
}

/** The thread's side. An error loses its class on the way back, so a refusal travels as data. */
export function answering<Task, Result>(perform: (task: Task) => Result): (task: Task) => Answer<Result> {
  return (task) => {
    try {
      return { result: perform(task) };
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      return { refusal: { status: error.status, text: error.text } };
    }
  };
}
