import { type ReactElement, useState } from "react";
import { shortNames } from "../../../../src/reports/drawing/format.ts";
import { type HeatCell, heatGrid } from "../../../../src/reports/drawing/heat-grid.ts";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { Drawing } from "../../../charts/drawing.tsx";
import { t } from "../../../text/language.ts";
import { Segments, Select } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Empty, Loaded } from "../../../ui/states.tsx";
import { valueText } from "../labels.ts";
import { formatOf, METRICS } from "../metrics.ts";
import { hrefIn, type Scope } from "./scope.ts";

type Mapped = Output<"tester_mining_heat_map">;
type Shown = "best" | "mean";

export function HeatMap({ scope, parameters }: { scope: Scope; parameters: string[] }): ReactElement {
  const [[x = "", y], setAxes] = useState<(string | undefined)[]>(parameters);
  const [shown, setShown] = useState<Shown>("best");
  const grid = useQuery("tester_mining_heat_map", { ...scope, x, y }, { keep: true });
  const choices = (arrow: string): [string, string][] =>
    shortNames(parameters).map((short, at) => [parameters[at] ?? short, `${arrow} ${short}`]);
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
            <Cells grid={grid} shown={shown} scope={scope} />
          ) : (
            <Empty text={t("Nothing matches. Change the filter.")} />
          )
        }
      </Loaded>
    </Card>
  );
}

const axisLabel = (text: string): string => (/^-?\d+\.\d+$/.test(text) ? valueText(Number(text)) : text);

function Cells({ grid, shown, scope }: { grid: Mapped; shown: Shown; scope: Scope }): ReactElement {
  const columns = grid.x.values.map(axisLabel);
  const rows = (grid.y?.values.map(axisLabel) ?? [t(METRICS[grid.metric]?.label ?? "Value")]).map((label) => ({
    label,
    cells: columns.map((): HeatCell => ({ value: Number.NaN })),
  }));
  for (const cell of grid.cells) {
    const row = rows[cell.y];
    const title = `${columns[cell.x]} × ${row?.label}`;
    if (row) row.cells[cell.x] = { value: cell[shown] ?? Number.NaN, title, href: hrefIn(scope, cell) };
  }
  const markup = heatGrid({
    label: t("Heat map"),
    columns,
    rows,
    neutral: METRICS[grid.metric]?.neutral,
    lowerIsBetter: grid.lower_is_better,
    twoScales: true,
    format: formatOf(grid.metric),
  });
  return <Drawing markup={markup} />;
}
