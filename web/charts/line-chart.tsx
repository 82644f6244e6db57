import { type ReactElement, useEffect, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { mountPlot } from "../../src/reports/browser/plot.ts";
import { Timeline } from "../../src/reports/browser/timeline.ts";
import type { Chart, Color } from "../../src/reports/drawing/chart.ts";
import { useStore } from "../store.ts";
import { clockTime, dateMinute, figure, fullDate, monthDay } from "../text/format.ts";
import { theme } from "../theme.ts";

export interface Line {
  label: string;
  /** Unix seconds. */
  times: number[];
  values: number[];
}

interface LineChartProps {
  label: string;
  /** Keep its identity between renders, or the chart is drawn again. */
  lines: Line[];
  format(value: number | null | undefined): string;
  height?: number;
}

const PALETTE: Color[] = ["accent", "amber", "gain", "violet", "loss", "text"];
const DAY_SECONDS = 86_400;

const colourOf = (index: number): Color => PALETTE[index % PALETTE.length] ?? "accent";

function timeLabel(seconds: number, stepSeconds: number): string {
  if (stepSeconds >= 60 * DAY_SECONDS) return fullDate(seconds * 1000);
  return (seconds % DAY_SECONDS === 0 ? monthDay : clockTime)(seconds * 1000);
}

function chartOf(label: string, lines: Line[], height: number): Chart<number[]> {
  const [times, ...columns] = uPlot.join(lines.map(({ times, values }) => [times, values]));
  const series = lines.map((line, index): Chart<number[]>["series"][number] => ({
    label: line.label,
    color: colourOf(index),
    style: lines.length === 1 ? "area" : index < PALETTE.length ? "line" : "dashed line",
    values: Array.from(columns[index] ?? [], (value) => value ?? Number.NaN),
  }));
  const minutes = Array.from(times ?? [], (seconds) => seconds / 60);
  return { label, height, decimals: 2, minutes, series, base: lines[0]?.values[0] };
}

/** Drawn by the code that draws the saved reports' charts. */
export function LineChart({ label, lines, format, height = 220 }: LineChartProps): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const shownTheme = useStore(theme);

  useEffect(() => {
    if (!box.current || !shownTheme || lines.length === 0) return;
    const words = {
      timeLabel,
      valueLabels: (ticks: number[]) => ticks.map(figure),
      moment: (minute: number) => dateMinute(minute * 60_000),
      reading: format,
    };
    return mountPlot(box.current, chartOf(label, lines, height), new Timeline(), words).remove;
  }, [label, lines, format, height, shownTheme]);

  return (
    <div className="chart">
      <ul className="legend">
        {lines.map((line, index) => (
          <li key={line.label}>
            <i style={{ background: `var(--${colourOf(index)})` }} />
            {line.label} <b>{format(line.values.at(-1))}</b>
          </li>
        ))}
      </ul>
      <div ref={box} role="img" aria-label={label} style={{ height }} />
    </div>
  );
}
