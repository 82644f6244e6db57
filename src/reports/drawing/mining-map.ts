import { fixed } from "./format.ts";
import { type HeatCell, heatGrid } from "./heat-grid.ts";
import { fileHref, type Html } from "./html.ts";
import { type Packed, unpack } from "./packed.ts";

export interface MiningMapData {
  height: number;
  axes: { label: string; values: string[] }[];
  metrics: { name: string; neutral?: number; lowerIsBetter: boolean }[];
  /** For each two axes, `first <= second`, and each metric. Cells run along `first`; `run` is the best row's number. */
  maps: { first: number; second: number; layers: { best: Packed; mean: Packed; run: Packed }[] }[];
  /** The reports that exist, by run number. */
  files: Record<number, string>;
}

export interface MapChoice {
  across: number;
  down: number;
  metric: number;
  statistic: "best" | "mean";
}

/** The same axis across and down gives a single row. */
export function miningMap(data: MiningMapData, { across, down, metric, statistic }: MapChoice): Html | undefined {
  const [first, second] = [Math.min(across, down), Math.max(across, down)];
  const layer = data.maps.find((map) => map.first === first && map.second === second)?.layers[metric];
  const [x, y, measure] = [data.axes[across], data.axes[down], data.metrics[metric]];
  if (!layer || !x || !y || !measure) return undefined;

  const [values, runs] = [unpack(layer[statistic]), unpack(layer.run)];
  const cell = (column: number, row: number): HeatCell => {
    const index = across <= down ? row * x.values.length + column : column * y.values.length + row;
    const run = runs[index] ?? 0;
    return { value: values[index] ?? Number.NaN, title: `Best here: run ${run}`, href: fileHref(data.files[run]) };
  };
  const decimals = values.some((value) => Math.abs(value) >= 100) ? 1 : 2;
  const rowLabels = across === down ? [""] : y.values;
  return heatGrid({
    label: `${measure.name} by ${x.label} and ${y.label}`,
    columns: x.values,
    rows: rowLabels.map((label, row) => ({ label, cells: x.values.map((_, column) => cell(column, row)) })),
    neutral: measure.neutral,
    lowerIsBetter: measure.lowerIsBetter,
    twoScales: true,
    format: (value) => fixed(value, decimals),
    height: Math.min(data.height, 64 * (rowLabels.length + 1)),
  });
}
