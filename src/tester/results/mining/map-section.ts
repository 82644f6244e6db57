import { lowerIsBetter } from "../../history/metrics.ts";
import { RUN_NUMBER } from "../history/history.ts";
import { neutralOf } from "../history/metrics.ts";
import { type Content, dataBlock, type Html, html } from "../page/html.ts";
import { type MiningMapData, miningMap } from "../page/mining-map.ts";
import { pack } from "../page/packed.ts";
import { note, section } from "../page/parts.ts";
import { type Axis, shortNames } from "./grid.ts";
import { coarsen, heatCells } from "./heat-map.ts";
import type { MinedRows } from "./page.ts";

const MAX_AXES = 10;
const MAX_VALUES_PER_AXIS = 40;
/** Over all maps and metrics, which bounds the file whatever the number of rows. */
const MAX_CELLS = 30_000;

function pairsOf<Item>(items: readonly Item[]): { first: number; second: number; x: Item; y: Item | undefined }[] {
  return items.flatMap((x, first) =>
    items.slice(first).map((y, step) => ({ first, second: first + step, x, y: step === 0 ? undefined : y })),
  );
}

function fittedAxes({ axes, metrics }: MinedRows): Axis[] {
  const mapped = axes.toSorted((a, b) => b.values.length - a.values.length).slice(0, MAX_AXES);
  const cellsAt = (limit: number): number =>
    pairsOf(mapped.map((axis) => Math.min(limit, axis.values.length))).reduce((sum, { x, y }) => sum + x * (y ?? 1), 0);
  let limit = MAX_VALUES_PER_AXIS;
  while (cellsAt(limit) * metrics.length > MAX_CELLS) limit--;
  return mapped.map((axis) => coarsen(axis, limit));
}

function mapData(mined: MinedRows, height: number): MiningMapData {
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

function choice(label: string, name: string, options: readonly string[], chosen = 0): Html {
  const items = options.map((option, index) => html`<option ${index === chosen && "selected"}>${option}</option>`);
  return html`<label>${label}<select name="${name}" autocomplete="off">${items}</select></label>`;
}

export function mapSection(mined: MinedRows, height: number): Content {
  if (mined.axes.length === 0) return null;
  const data = mapData(mined, height);
  const labels = data.axes.map((axis) => axis.label);
  const down = Math.min(1, labels.length - 1);
  return section(
    "Heat map",
    html`<div>
      <div class="controls scripted">
        ${choice("Across", "across", labels)}${choice("Down", "down", labels, down)}
        ${choice("Metric", "metric", mined.metrics)}${choice("Each cell shows", "statistic", ["its best run", "the mean of its runs"])}
      </div>
      <div class="map">${miningMap(data, { across: 0, down, metric: 0, statistic: "best" })}</div>
      ${dataBlock("mining-map", data)}
    </div>`,
    note("Look for a broad green area rather than one bright cell. An underlined cell opens its best run's report."),
  );
}
