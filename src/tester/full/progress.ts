import { warningsOrNull } from "../../settings/index.ts";
import type { TesterContext } from "../context.ts";
import { type RunPlan, reportFoldersOf, runCount } from "../plan/plan.ts";
import { shortened } from "../plan/planner.ts";
import { type FullRunView, utcOf } from "../views.ts";
import type { ChunkResult } from "../work/tasks.ts";
import { WarningExamples } from "../work/warning-examples.ts";

const ANNOUNCE_EVERY_MS = 250;

export const IDLE: FullRunView = {
  active: false,
  status: "Idle",
  queue_id: null,
  started_utc: null,
  finished_utc: null,
  message: "",
  runs_done: 0,
  runs_total: 0,
  runs_failed: 0,
  current_bar: 0,
  total_bars: 0,
  parallel: 0,
  seconds_left: null,
  report_folders: [],
  result_files: [],
  warnings: null,
};

/** Walk-forward adds a test run to each training window. */
export function totalRunsOf(plan: RunPlan): number {
  return runCount(plan) + (plan.kind === "walk_forward" ? plan.groups.length : 0);
}

function runsText(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "run" : "runs"}`;
}

export function titleOf(plan: RunPlan): string {
  const kind = plan.kind === "stress" ? "Stress test" : plan.kind === "walk_forward" ? "Walk-forward" : "Mining";
  return `${kind} ${plan.reportFolder}: ${runsText(totalRunsOf(plan))}`;
}

/** How far the active full run is. */
export class Progress {
  readonly files: string[] = [];
  readonly notes = new Set<string>();
  readonly tally = { done: 0, failed: 0, liquidated: 0, bars: 0, computeMs: 0 };
  failure: string | null = null;
  parallel: () => number = () => 0;
  private readonly plan: RunPlan;
  private readonly parts: Pick<TesterContext, "clock" | "changes">;
  private readonly startedUtc: string;
  private readonly runWarnings = new WarningExamples();
  private message: string;
  private announcedMs = Number.NEGATIVE_INFINITY;
  /** Where the rate is measured from: the first result, so that loading does not count. */
  private paced: { ms: number; done: number } | undefined;

  constructor(plan: RunPlan, startedUtc: string | null, parts: Pick<TesterContext, "clock" | "changes">) {
    this.plan = plan;
    this.parts = parts;
    this.startedUtc = startedUtc ?? utcOf(parts.clock.now());
    this.message = titleOf(plan);
  }

  say(message = titleOf(this.plan)): void {
    this.message = message;
    const now = this.parts.clock.now();
    if (now - this.announcedMs < ANNOUNCE_EVERY_MS) return;
    this.announcedMs = now;
    this.parts.changes.announce("tester");
  }

  add(result: ChunkResult): void {
    const { tally } = this;
    tally.done += result.finished;
    tally.failed += result.failed;
    tally.liquidated += result.liquidated;
    tally.bars += result.bars;
    tally.computeMs += result.computeMs;
    this.failure ??= result.failure;
    for (const warning of result.warnings) this.runWarnings.add(warning);
    this.paced ??= { ms: this.parts.clock.now(), done: tally.done };
    this.say();
  }

  warnings(): string[] {
    return shortened([...this.notes, ...this.runWarnings.list(), ...this.plan.warnings]);
  }

  outcome(): string {
    const { done, failed, liquidated } = this.tally;
    const parts = [`${runsText(done - failed)} finished`];
    if (liquidated > 0) parts.push(`${runsText(liquidated)} ended in liquidation`);
    if (failed > 0) parts.push(`${runsText(failed)} failed: ${this.failure}`);
    return parts.join("; ");
  }

  view(): FullRunView {
    const { plan, tally, paced } = this;
    const total = totalRunsOf(plan);
    const minutes = plan.span.end - plan.span.start;
    const isPaced = paced && tally.done > paced.done && tally.done < total;
    const msPerRun = isPaced ? (this.parts.clock.now() - paced.ms) / (tally.done - paced.done) : undefined;
    return {
      active: true,
      status: "Running",
      queue_id: plan.id,
      started_utc: this.startedUtc,
      finished_utc: null,
      message: this.message,
      runs_done: tally.done,
      runs_total: total,
      runs_failed: tally.failed,
      current_bar: Math.floor((minutes * tally.done) / total),
      total_bars: minutes,
      parallel: this.parallel(),
      seconds_left: msPerRun === undefined ? null : Math.ceil((msPerRun * (total - tally.done)) / 1000),
      report_folders: reportFoldersOf(plan),
      result_files: [...this.files],
      warnings: warningsOrNull(this.warnings()),
    };
  }

  ended(status: FullRunView["status"], message: string): FullRunView {
    const finished_utc = utcOf(this.parts.clock.now());
    return { ...this.view(), active: false, status, message, finished_utc, seconds_left: null };
  }
}
