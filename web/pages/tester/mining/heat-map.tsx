import { type KeyboardEvent, type ReactElement, useState } from "react";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { Link } from "../../../app/router.tsx";
import { shortParameter } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Segments, Select } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Empty, Loaded } from "../../../ui/states.tsx";
import { formatOf, METRICS } from "./metrics.ts";
import { rowHref, type Scope } from "./scope.ts";

type Grid = Output<"tester_mining_heat_map">;
type Shown = "best" | "mean";

const MAX_COLUMNS_WITH_FIGURES = 16;
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function HeatMap({ scope, parameters }: { scope: Scope; parameters: string[] }): ReactElement {
  const [[x = "", y], setAxes] = useState<(string | undefined)[]>(parameters);
  const [shown, setShown] = useState<Shown>("best");
  const grid = useQuery("tester_mining_heat_map", { ...scope, x, y }, { keep: true });
  const choices = (arrow: string): [string, string][] =>
    parameters.map((name) => [name, `${arrow} ${shortParameter(name, parameters)}`]);
  return (
    <Card
      title={t("Heat map")}
      about={t("A cell opens its best row's report. Trust a wide plateau over a lone peak.")}
      actions={
        <>
          <Select
            aria-label={t("Across")}
            value={x}
            choices={choices("→")}
            onChange={(name) => setAxes([name, name === y ? x : y])}
          />
          {y && (
            <Select
              aria-label={t("Down")}
              value={y}
              choices={choices("↓")}
              onChange={(name) => setAxes([name === x ? y : x, name])}
            />
          )}
          <Segments
            label={t("Show")}
            value={shown}
            choices={[
              ["best", t("Best")],
              ["mean", t("Mean")],
            ]}
            onChange={setShown}
          />
        </>
      }
    >
      <Loaded query={grid}>
        {(grid) =>
          grid.cells.length > 0 ? (
            <Cells grid={grid} shown={shown} folder={scope.report_folder} />
          ) : (
            <Empty text={t("Nothing matches. Change the filter.")} />
          )
        }
      </Loaded>
    </Card>
  );
}

/** Green on the good side of the metric's neutral value and red on the other; without one, green deepens with merit. */
function shading(grid: Grid, worst: number, best: number): (value: number) => string {
  const neutral = METRICS[grid.metric]?.neutral;
  // When all lie on one side, the shades still span their whole range.
  const palest = Math.min(Math.max(neutral ?? worst, Math.min(worst, best)), Math.max(worst, best));
  const reach = Math.max(Math.abs(best - palest), Math.abs(worst - palest)) || 1;
  return (value) => {
    const hue = neutral !== undefined && value < neutral ? "warm" : "cool";
    const strength = value === neutral ? 0 : 12 + (78 * Math.abs(value - palest)) / reach;
    return `color-mix(in srgb, var(--${hue}) ${Math.round(strength)}%, var(--grid))`;
  };
}

/** The map is one stop for Tab, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  const [x = 0, y = 0] = (event.currentTarget.dataset.at ?? "").split(",").map(Number);
  if (!step) return;
  event.preventDefault();
  event.currentTarget.parentElement?.querySelector<HTMLElement>(`[data-at="${x + step[0]},${y + step[1]}"]`)?.focus();
}

function Cells({ grid, shown, folder }: { grid: Grid; shown: Shown; folder: string }): ReactElement {
  const format = formatOf(grid.metric);
  const ranked = grid.cells
    .filter((cell) => cell[shown] !== null)
    .sort((a, b) => ((a[shown] ?? 0) - (b[shown] ?? 0)) * (grid.lower_is_better ? 1 : -1));
  const top = ranked[0] ?? grid.cells[0];
  const [worst, best] = [ranked.at(-1)?.[shown] ?? 0, top?.[shown] ?? 0];
  const shade = shading(grid, worst, best);
  const isDense = grid.x.values.length > MAX_COLUMNS_WITH_FIGURES;
  const rows = grid.y?.values ?? [""];
  const ramp = [0, 0.25, 0.5, 0.75, 1].map((share) => shade(worst + (best - worst) * share));
  return (
    <>
      <div
        className={`heat ${isDense ? "dense" : ""}`}
        style={{ gridTemplateColumns: `auto repeat(${grid.x.values.length}, minmax(${isDense ? 16 : 58}px, 1fr))` }}
      >
        {grid.x.values.map((value, x) => (
          <span key={value} style={{ gridArea: `1 / ${x + 2}` }}>
            {value}
          </span>
        ))}
        {rows.map((value, y) => (
          <span key={value} className="heat-row" style={{ gridArea: `${y + 2} / 1` }}>
            {value}
          </span>
        ))}
        {grid.cells.map((cell) => {
          const value = cell[shown];
          const label = `${format(value)} · ${[grid.x.values[cell.x], rows[cell.y]].filter(Boolean).join(" × ")}`;
          return (
            <Link
              key={`${cell.x},${cell.y}`}
              to={rowHref(folder, cell.RunTag)}
              data-at={`${cell.x},${cell.y}`}
              className={cell === top ? "best" : undefined}
              tabIndex={cell === top ? 0 : -1}
              title={label}
              aria-label={label}
              style={{
                gridArea: `${cell.y + 2} / ${cell.x + 2}`,
                background: value === null ? "var(--raised)" : shade(value),
              }}
              onKeyDown={moveFocus}
            >
              {!isDense && format(value)}
            </Link>
          );
        })}
      </div>
      <small className="row end">
        {format(worst)}
        <i className="heat-scale" style={{ background: `linear-gradient(to right, ${ramp.join(", ")})` }} />
        {format(best)}
      </small>
    </>
  );
}
