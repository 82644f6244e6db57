import { writeFileSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";

const { PRIORITY_BELOW_NORMAL, PRIORITY_LOW } = constants.priority;
/** Windows has only a few classes of priority. */
const PROCESS_NICENESS = process.platform === "win32" ? PRIORITY_BELOW_NORMAL : 10;
const FIRST_TO_BE_KILLED = "1000";

/** Puts a thread behind the one that started it. Outside Linux, niceness belongs to the whole process. */
export const THREAD_NICENESS = process.platform === "linux" ? 5 : 0;

/** Puts a process behind the server for the processor, and before it when the system must free memory. */
export function demote(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    setPriority(pid, Math.min(PRIORITY_LOW, getPriority() + PROCESS_NICENESS));
    if (process.platform === "linux") writeFileSync(`/proc/${pid}/oom_score_adj`, FIRST_TO_BE_KILLED);
  } catch {
    // A sandbox may forbid either, and the process works all the same.
  }
}
