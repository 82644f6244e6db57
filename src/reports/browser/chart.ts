import uPlot from "uplot";
import { formatMinute } from "../../core/time.ts";
import { type Chart, convertChart } from "../drawing/chart.ts";
import { fixed, grouped, MONTH_NAMES } from "../drawing/format.ts";
import { html } from "../drawing/html.ts";
import { type Packed, unpack } from "../drawing/packed.ts";
import { find, onChoice, themeColor } from "./dom.ts";
import { drawOverlays } from "./draw.ts";
import type { Timeline } from "./timeline.ts";

type Drawn = Chart<number[]>;

const DAY_SECONDS = 86_400;

function timeLabel(seconds: number, stepSeconds: number): string {
  const date = new Date(seconds * 1000);
  const month = MONTH_NAMES[date.getUTCMonth()];
  if (stepSeconds >= 28 * DAY_SECONDS) return date.getUTCMonth() === 0 ? `${date.getUTCFullYear()}` : `${month}`;
  return seconds % DAY_SECONDS === 0 ? `${date.getUTCDate()} ${month}` : formatMinute(seconds / 60).slice(11);
}

function valueLabels(ticks: number[], step: number): string[] {
  const decimals = Array.from({ length: 12 }, (_, count) => count).find(
    (count) => Number(step.toFixed(count)) === step,
  );
  const large = step >= 100_000;
  return ticks.map((tick) => (large ? `${Number((tick / 1e6).toPrecision(4))}M` : grouped(tick, decimals ?? 12)));
}

function axes(): uPlot.Axis[] {
  const common: uPlot.Axis = {
    stroke: () => themeColor("muted"),
    font: "11px system-ui, sans-serif",
    grid: { stroke: () => themeColor("grid"), width: 1 },
    ticks: { show: false },
  };
  return [
    { ...common, size: 28, space: 60, values: (_, ticks, _axis, _space, step) => ticks.map((t) => timeLabel(t, step)) },
    {
      ...common,
      space: 28,
      // One width for nearly all charts, so that their times line up.
      size: (_, labels) => Math.max(48, ...(labels ?? []).map((label) => label.length * 6.6 + 8)),
      values: (_, ticks, _axis, _space, step) => valueLabels(ticks, step),
    },
  ];
}

function seriesOptions({ color, style }: Drawn["series"][number], base: number): uPlot.Series {
  const common = { stroke: () => themeColor(color), width: 1.25, fillTo: base, points: { show: false } };
  if (style === "line") return common;
  if (style === "area") return { ...common, fill: () => `${themeColor(color)}24` };
  return { ...common, width: 0, fill: () => `${themeColor(color)}70`, paths: uPlot.paths.stepped?.({ align: 1 }) };
}

function showReadout(plot: uPlot, chart: Drawn, readout: HTMLElement): void {
  const { idx: nearest, left = -1 } = plot.cursor;
  readout.hidden = nearest === null || nearest === undefined || left < 0;
  if (readout.hidden) return;
  // A candle reaches from its own time to the next one's.
  const before = chart.candles && (chart.minutes[nearest ?? 0] ?? 0) * 60 > plot.posToVal(left, "x");
  const index = Math.max(0, (nearest ?? 0) - (before ? 1 : 0));
  const lines = [...Object.entries(chart.candles ?? {}), ...chart.series.map((one) => [one.label, one.values] as const)]
    .filter(([, values]) => !Number.isNaN(values[index]))
    .map(([label, values]) => html`<span>${label}</span><b>${fixed(values[index] ?? null, chart.decimals)}</b>`);
  readout.innerHTML = html`<time>${formatMinute(chart.minutes[index] ?? 0)}</time>${lines}`.text;
  readout.classList.toggle("right", left < plot.over.clientWidth / 2);
}

function createPlot(host: HTMLElement, chart: Drawn, timeline: Timeline): uPlot {
  const lines = chart.series.filter(({ style }) => !style.endsWith("level"));
  // Never drawn as lines, but they set the scale.
  const extremes = chart.candles ? [chart.candles.high, chart.candles.low] : [];
  const readout = Object.assign(document.createElement("div"), { className: "readout", hidden: true });
  const options: uPlot.Options = {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 20, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 6 }, bind: { dblclick: () => null } },
    scales: { x: { range: () => [timeline.shown.from * 60, timeline.shown.to * 60] } },
    axes: axes(),
    series: [
      {},
      ...extremes.map((): uPlot.Series => ({ paths: () => null, points: { show: false } })),
      ...lines.map((line) => seriesOptions(line, chart.base ?? 0)),
    ],
    hooks: {
      draw: [(plot) => drawOverlays(plot, chart)],
      setCursor: [(plot) => showReadout(plot, chart, readout)],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 0) timeline.show(plot.posToVal(left, "x") / 60, plot.posToVal(left + width, "x") / 60);
        },
      ],
    },
  };
  const columns = [...extremes, ...lines.map((line) => line.values)];
  const withGaps = columns.map((values) => values.map((value) => (Number.isNaN(value) ? null : value)));
  const plot = new uPlot(options, [chart.minutes.map((minute) => minute * 60), ...withGaps], host);
  plot.over.append(readout);
  return plot;
}

export function mountChart(figure: HTMLElement, packed: Chart<Packed>, timeline: Timeline): void {
  const chart = convertChart(packed, unpack);
  const host = find(figure, ".plot");
  timeline.include(chart.minutes[0] ?? 0, chart.minutes.at(-1) ?? 0);
  onChoice(figure, "move", (how) => timeline.move(how));
  host.addEventListener("dblclick", () => timeline.move("all"));

  // A chart in a hidden panel has no size yet, and is made when it first gets one.
  let plot: uPlot | undefined;
  new ResizeObserver(() => {
    if (host.clientWidth === 0) return;
    if (plot) plot.setSize({ width: host.clientWidth, height: host.clientHeight });
    else plot = createPlot(host, chart, timeline);
  }).observe(host);
  timeline.listen(() => plot?.setScale("x", { min: timeline.shown.from * 60, max: timeline.shown.to * 60 }));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot?.redraw(true, true));
}
