import { fixed, type Tone, toneOf } from "./format.ts";
import { type Content, type Html, html } from "./html.ts";

export function section(title: string, ...content: Content[]): Html {
  return html`<section><h2>${title}</h2>${content}</section>`;
}

export function note(content: Content): Html {
  return html`<p class="note">${content}</p>`;
}

export function notice(level: "danger" | "caution" | "good", title: string, content: Content): Html {
  return html`<div class="notice ${level}"><strong>${title}</strong><div>${content}</div></div>`;
}

export interface Tile {
  label: string;
  value: string;
  detail: string;
  tone?: Tone;
}

/** The few figures that a reader wants first. */
export function tiles(items: readonly Tile[]): Html {
  const draw = ({ label, value, detail, tone }: Tile): Html =>
    html`<div><dt>${label}</dt><dd class="figure ${tone}">${value}</dd><dd>${detail}</dd></div>`;
  return html`<dl class="tiles">${items.map(draw)}</dl>`;
}

export interface MetricRow {
  label: string;
  value: string;
  tone?: Tone;
}

/** `Metric` and `Value` tables, which flow into as many columns as fit. */
export function metricTables(groups: readonly { title: string; note?: string; rows: readonly MetricRow[] }[]): Html {
  const row = ({ label, value, tone }: MetricRow): Html =>
    html`<tr><td>${label}</td><td class="number ${tone}">${value}</td></tr>`;
  const tables = groups.map(
    (group) => html`<div><table class="metrics">
      <caption>${group.title}</caption>
      <thead><tr><th scope="col">Metric</th><th scope="col" class="number">Value</th></tr></thead>
      <tbody>${group.rows.map(row)}</tbody>
    </table>${group.note && note(group.note)}</div>`,
  );
  return html`<div class="columns">${tables}</div>`;
}

/** Horizontal bars on either side of zero. */
export function bars(items: readonly { label: string; value: number }[], format: (value: number) => string): Html {
  const lowest = Math.min(0, ...items.map((item) => item.value));
  const span = Math.max(0, ...items.map((item) => item.value)) - lowest || 1;
  const share = (size: number): string => fixed((size / span) * 100);
  const draw = ({ label, value }: (typeof items)[number]): Html => {
    const place = `left:${share(Math.min(0, value) - lowest)}%;width:${share(Math.abs(value))}%`;
    return html`<span>${label}</span>
      <span class="track" style="--zero:${share(-lowest)}%"><i class="${toneOf(value)}" style="${place}"></i></span>
      <span class="number ${toneOf(value)}">${format(value)}</span>`;
  };
  return html`<div class="bars">${items.map(draw)}</div>`;
}

/** One panel at a time, chosen from a list. */
export function switcher(label: string, panels: readonly { name: string; content: Content }[]): Content {
  if (panels.length === 1) return panels[0]?.content;
  return html`<div class="switcher">
    <div class="controls scripted"><label>${label}<select>${panels.map(({ name }) => html`<option>${name}</option>`)}</select></label></div>
    ${panels.map(({ content }, index) => html`<div class="panel" ${index > 0 && "hidden"}>${content}</div>`)}
  </div>`;
}
