import { shortNames } from "../../../reports/drawing/format.ts";
import type { MiningMapData } from "../../../reports/drawing/mining-map.ts";
import { pack } from "../../../reports/drawing/packed.ts";
import { lowerIsBetter } from "../../plan/metrics.ts";
import type { HistoryTable } from "../table/history-table.ts";
import { RUN_NUMBER } from "../table/history-table.ts";
import { neutralOf } from "../table/metrics.ts";
import type { Rows } from "../table/rows.ts";
import type { RowAxis } from "./grid.ts";
import { coarsen, heatCells } from "./heat-map.ts";

/** One mining's rows. */
export interface MinedRows {
  history: HistoryTable;
  rows: Rows;
  /** Those with more than one value. */
  axes: RowAxis[];
  /** The first ranks the rows. */
  metrics: string[];
  /** The reports that exist, by run number. */
  files: Map<number, string>;
}

const MAX_AXES = 10;
const MAX_VALUES_PER_AXIS = 40;
/** Over all maps and metrics, which bounds the file whatever the number of rows. */
const MAX_CELLS = 30_000;

function pairsOf<Item>(items: readonly Item[]): { first: number; second: number; x: Item; y: Item | undefined }[] {
  return items.flatMap((x, first) =>
    items.slice(first).map((y, step) => ({ first, second: first + step, x, y: step === 0 ? undefined : y })),
  );
}

function fittedAxes({ axes, metrics }: MinedRows): RowAxis[] {
  const mapped = axes.toSorted((a, b) => b.values.length - a.values.length).slice(0, MAX_AXES);
  const cellsAt = (limit: number): number =>
    pairsOf(mapped.map((axis) => Math.min(limit, axis.values.length))).reduce((sum, { x, y }) => sum + x * (y ?? 1), 0);
  let limit = MAX_VALUES_PER_AXIS;
  while (cellsAt(limit) * metrics.length > MAX_CELLS) limit--;
  return mapped.map((axis) => coarsen(axis, limit));
}

export function mapData(mined: MinedRows, height: number): MiningMapData {
  const { history, rows, metrics, files } = mined;
  const axes = fittedAxes(mined);
  const labels = shortNames(axes.map((axis) => axis.name));
  const runs = history.numbers(RUN_NUMBER);
  const linked = new Set<number>();
  const maps = pairsOf(axes).map(({ first, second, x, y }) => {
    const layers = metrics.map((metric) => {
      const { bestRows, means } = heatCells(history, rows, metric, x, y);
      const ofBest = (column: Float64Array): number[] => Array.from(bestRows, (row) => column[row] ?? Number.NaN);
      for (const run of ofBest(runs)) linked.add(run);
      return { best: pack(ofBest(history.numbers(metric)), 2), mean: pack(means, 2), run: pack(ofBest(runs), 0) };
    });
    return { first, second, layers };
  });
  return {
    height,
    axes: axes.map((axis, at) => ({ label: labels[at] ?? "", values: axis.values.map((text) => text.slice(0, 40)) })),
    metrics: metrics.map((name) => ({ name, neutral: neutralOf(name), lowerIsBetter: lowerIsBetter(name) })),
    maps,
    files: Object.fromEntries([...files].filter(([run]) => linked.has(run))),
  };
}
