import { warningsOrNull } from "../../../settings/index.ts";
import { idText } from "../../history/plan-records.ts";
import { lowerIsBetter } from "../../plan/metrics.ts";
import type { MiningHeatMap } from "../replies.ts";
import { HistoryTable, RUN_NUMBER } from "../table/history-table.ts";
import { orderBy } from "../table/ranking.ts";
import type { Rows } from "../table/rows.ts";
import { unminedRowWarnings } from "../table/unmined-rows.ts";
import { type Selection, selectRows } from "../table/where.ts";
import { axisOf, type RowAxis } from "./grid.ts";
import { metricColumn } from "./top.ts";

export interface HeatMapQuery extends Selection {
  directory: string;
  x: string;
  y?: string;
  metric: string;
}

/** Cells run along `x`. A cell without rows has the best row -1. */
export interface HeatCells {
  counts: Uint32Array;
  bestRows: Int32Array;
  means: Float64Array;
}

const MAX_VALUES_PER_AXIS = 100;

/** Merges neighbouring values into ranges, such as `2…5`, until at most `limit` are left. */
export function coarsen(axis: RowAxis, limit: number): RowAxis {
  const width = Math.ceil(axis.values.length / limit);
  if (width <= 1) return axis;
  const values = Array.from({ length: Math.ceil(axis.values.length / width) }, (_, place) => {
    const merged = axis.values.slice(place * width, (place + 1) * width);
    return [...new Set([merged[0], merged.at(-1)])].join("…");
  });
  return { ...axis, values, places: axis.places.map((place) => Math.floor(place / width)) };
}

export function heatCells(
  history: HistoryTable,
  rows: Rows,
  metric: string,
  x: RowAxis,
  y: RowAxis | undefined,
): HeatCells {
  const values = history.numbers(metric);
  const order = orderBy(history, values, lowerIsBetter(metric));
  const size = x.values.length * (y?.values.length ?? 1);
  const [counts, defined, sums] = [new Uint32Array(size), new Uint32Array(size), new Float64Array(size)];
  const bestRows = new Int32Array(size).fill(-1);
  const sign = lowerIsBetter(metric) ? -1 : 1;
  const leading = new Float64Array(size).fill(Number.NaN);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] ?? 0;
    const cell = (y?.places[row] ?? 0) * x.values.length + (x.places[row] ?? 0);
    const leader = bestRows[cell] ?? -1;
    const value = values[row] ?? Number.NaN;
    // Nearly every row is plainly worse than its cell's leader, and needs no full comparison.
    if (!(value * sign < (leading[cell] ?? 0)) && (leader < 0 || order(row, leader) < 0)) {
      bestRows[cell] = row;
      leading[cell] = value * sign;
    }
    counts[cell] = (counts[cell] ?? 0) + 1;
    if (Number.isNaN(value)) continue;
    defined[cell] = (defined[cell] ?? 0) + 1;
    sums[cell] = (sums[cell] ?? 0) + value;
  }
  return { counts, bestRows, means: sums.map((sum, cell) => sum / (defined[cell] ?? 0)) };
}

export function findHeatMap(query: HeatMapQuery): Promise<MiningHeatMap> {
  return HistoryTable.use(query.directory, async (history) => {
    const metric = metricColumn(history, query.metric);
    const [across, down] = [history.column(query.x), query.y && history.column(query.y)];
    const mapped = down ? [across, down] : [across];
    const selected = await selectRows(history, query, [RUN_NUMBER, metric], mapped);
    // A single run in the same folder has no mined values, and so no place on the map.
    const texts = mapped.map((name) => history.texts(name));
    const rows = selected.filter((row) => texts.every(({ values, codes }) => values[codes[row] ?? 0] !== ""));
    const x = coarsen(axisOf(history, across, rows), MAX_VALUES_PER_AXIS);
    const y = down ? coarsen(axisOf(history, down, rows), MAX_VALUES_PER_AXIS) : undefined;
    const { counts, bestRows, means } = heatCells(history, rows, metric, x, y);
    const values = history.numbers(metric);
    const plans = await history.plans();
    const shown = (value = Number.NaN): number | null => (Number.isNaN(value) ? null : Number(value.toFixed(6)));
    return {
      metric,
      lower_is_better: lowerIsBetter(metric),
      x: { name: x.name, values: x.values },
      y: y ? { name: y.name, values: y.values } : null,
      cells: Array.from(bestRows).flatMap((row, cell) => {
        if (row < 0) return [];
        const place = { x: cell % x.values.length, y: Math.floor(cell / x.values.length) };
        const figures = { count: counts[cell] ?? 0, best: shown(values[row]), mean: shown(means[cell]) };
        return { ...place, ...figures, RunTag: history.row(row).RunTag ?? "", search_id: idText(plans[row]) };
      }),
      warnings: warningsOrNull(await unminedRowWarnings(history, query.search_id)),
    };
  });
}
