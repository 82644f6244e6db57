import { readdirSync, readFileSync } from "node:fs";

const SAMPLE_MS = 250;

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    // A process or a thread may end at any moment.
    return "";
  }
}

function childrenOf(pid: number): number[] {
  try {
    return readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
      read(`/proc/${pid}/task/${thread}/children`).split(" ").filter(Boolean).map(Number),
    );
  } catch {
    // It has ended.
    return [];
  }
}

function ownMb(pid: number, field: "VmHWM" | "VmRSS"): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;
}

/** What a process has held at most, as Linux counts it. */
export function ownPeakMb(pid: number): number {
  return ownMb(pid, "VmHWM");
}

function peakMbOf(pid: number): number {
  return childrenOf(pid).reduce((sum, child) => sum + peakMbOf(child), ownPeakMb(pid));
}

/** What a process and its descendants hold now. */
export function residentMb(pid: number): number {
  return childrenOf(pid).reduce((sum, child) => sum + residentMb(child), ownMb(pid, "VmRSS"));
}

/** Those peaks added up over a process and its descendants, which may end during the work. */
export async function withPeakMb<Result>(pid: number, work: () => Promise<Result>): Promise<[Result, number]> {
  let peakMb = 0;
  const sampling = setInterval(() => {
    peakMb = Math.max(peakMb, peakMbOf(pid));
  }, SAMPLE_MS);
  try {
    return [await work(), Math.max(peakMb, peakMbOf(pid))];
  } finally {
    clearInterval(sampling);
  }
}
