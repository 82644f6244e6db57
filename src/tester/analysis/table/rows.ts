import { readdirSync } from "node:fs";
import { numberOf } from "./cells.ts";
import type { HistoryTable } from "./history-table.ts";

/** Indexes of rows of a history file, ascending. */
export type Rows = Uint32Array;

export function rowsWhere(count: number, keep: (row: number) => boolean): Rows {
  const rows = new Uint32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (keep(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

/** A cell as JSON would have it. */
export function typedCell(text: string): string | number | boolean {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  const number = numberOf(text);
  return Number.isFinite(number) ? number : text;
}

/** The ids of the plans that wrote more than one row, oldest first. */
export function sweepsIn(plans: Uint32Array): number[] {
  const counts = new Map<number, number>();
  for (let from = 0, to = 0; from < plans.length; from = to) {
    const plan = plans[from] ?? 0;
    while (to < plans.length && plans[to] === plan) to++;
    if (plan !== 0) counts.set(plan, (counts.get(plan) ?? 0) + to - from);
  }
  return [...counts].filter(([, count]) => count > 1).map(([plan]) => plan);
}

/** The folder's per-run HTML reports: plan id, then run number, to file name. */
export function reportFiles(history: HistoryTable): Map<number, Map<number, string>> {
  const files = new Map<number, Map<number, string>>();
  for (const name of readdirSync(history.directory)) {
    const [, number, planId] = /^.*_run_(\d+)_of_\d+_.*_([0-9a-f]{8})\.html$/.exec(name) ?? [];
    if (!planId) continue;
    const plan = Number.parseInt(planId, 16);
    files.set(plan, (files.get(plan) ?? new Map()).set(Number(number), name));
  }
  return files;
}
