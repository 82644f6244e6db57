import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { colour, theme } from "../app/theme.ts";
import { useStore } from "../store.ts";
import { clockTime, dateMinute, figure, fullDate, monthDay } from "../text/format.ts";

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

const PALETTE = ["accent", "live", "rising", "violet", "amber", "muted"];
const DAY_SECONDS = 86_400;
const FONT = '11px "Inter Variable", system-ui, sans-serif';

const colourName = (index: number): string => PALETTE[index % PALETTE.length] ?? "accent";

function timeLabel(seconds: number, stepSeconds: number): string {
  if (stepSeconds >= 60 * DAY_SECONDS) return fullDate(seconds * 1000);
  return (seconds % DAY_SECONDS === 0 ? monthDay : clockTime)(seconds * 1000);
}

function fade({ ctx, bbox }: uPlot): CanvasGradient {
  const gradient = ctx.createLinearGradient(0, bbox.top, 0, bbox.top + bbox.height);
  gradient.addColorStop(0, `${colour("accent")}33`);
  gradient.addColorStop(1, `${colour("accent")}00`);
  return gradient;
}

function optionsFor(count: number): Omit<uPlot.Options, "width" | "height"> {
  const axis = { stroke: colour("muted"), font: FONT, ticks: { show: false } };
  return {
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    padding: [8, 0, 0, 24],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    scales: {
      y: {
        range(_, min, max) {
          const margin = Math.max((max - min) * 0.1, Math.abs(max) * 1e-4, 0.05);
          return [min - margin, max + margin];
        },
      },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 90,
        grid: { show: false },
        values: (_, ticks, _i, _s, step) => ticks.map((tick) => timeLabel(tick, step)),
      },
      {
        ...axis,
        side: 1,
        size: 62,
        space: 40,
        grid: { stroke: colour("grid"), width: 1 },
        values: (_, ticks) => ticks.map(figure),
      },
    ],
    series: [
      {},
      ...Array.from({ length: count }, (_, index) => ({
        stroke: colour(colourName(index)),
        width: 1.5,
        dash: index >= PALETTE.length ? [5, 4] : undefined,
        fill: count === 1 ? fade : undefined,
        spanGaps: true,
        points: { show: false },
      })),
    ],
  };
}

export function LineChart({ label, lines, format, height = 220 }: LineChartProps): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const shownTheme = useStore(theme);
  const [pointed, setPointed] = useState<number | null>(null);
  const data = useMemo(() => uPlot.join(lines.map(({ times, values }) => [times, values])), [lines]);

  useEffect(() => {
    const element = box.current;
    if (!element || !shownTheme) return;
    const hooks = { setCursor: [(plot: uPlot) => setPointed(plot.cursor.idx ?? null)] };
    const plot = new uPlot(
      { ...optionsFor(data.length - 1), hooks, width: element.clientWidth, height },
      data,
      element,
    );
    const resizes = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height }));
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      plot.destroy();
    };
  }, [data, height, shownTheme]);

  const at = pointed ?? data[0].length - 1;
  const valueFor = (index: number): number | null | undefined =>
    Array.from(data[index + 1] ?? []).findLast((value, place) => place <= at && typeof value === "number");
  return (
    <div className="chart">
      <ul className="legend">
        {lines.map((line, index) => (
          <li key={line.label}>
            <i style={{ background: `var(--${colourName(index)})` }} />
            {line.label} <b>{format(valueFor(index))}</b>
          </li>
        ))}
        <li className="legend-time">{dateMinute((data[0][at] ?? Number.NaN) * 1000)}</li>
      </ul>
      <div ref={box} role="img" aria-label={label} style={{ height }} />
    </div>
  );
}
