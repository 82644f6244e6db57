import { taskThread } from "../platform/task-thread.ts";
import type { ComparisonSummary, ComparisonTask } from "./thread.ts";

/** Research adds the rules, from the tester's saved config. */
export interface Comparisons {
  workOut(task: Omit<ComparisonTask, "rules">): Promise<ComparisonSummary>;
}

export const workOut = taskThread<ComparisonTask, ComparisonSummary>({
  file: "comparison/thread.js",
  noun: "comparisons",
});
