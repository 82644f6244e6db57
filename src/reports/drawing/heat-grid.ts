import { fixed, toneOf } from "./format.ts";
import { type Html, html } from "./html.ts";

export interface HeatCell {
  value: number;
  title?: string;
  href?: string;
  /** It sums up its row, so it stays off the colour scale. */
  isTotal?: boolean;
}

export interface HeatGrid {
  label: string;
  columns: readonly string[];
  /** A cell whose value is NaN stays empty. */
  rows: readonly { label: string; cells: readonly HeatCell[] }[];
  /** The value that is neither good nor bad; the median when left out. */
  neutral?: number;
  lowerIsBetter?: boolean;
  /** Gives each side its own scale, so that a few disasters do not wash out the differences among the good. */
  twoScales?: boolean;
  format(value: number): string;
  height?: number;
}

function quantile(ascending: readonly number[], share: number): number {
  return ascending[Math.round((ascending.length - 1) * share)] ?? 0;
}

export function heatGrid(grid: HeatGrid): Html {
  const ascending = (numbers: number[]): number[] => numbers.sort((a, b) => a - b);
  const scaled = grid.rows.flatMap((row) => row.cells).filter((cell) => !cell.isTotal);
  const values = ascending(scaled.map((cell) => cell.value).filter(Number.isFinite));
  const neutral = grid.neutral ?? quantile(values, 0.5);
  // The scale stops short of the outliers.
  const reach = (sign: number): number =>
    quantile(ascending(values.map((value) => (value - neutral) * sign).filter((gap) => gap > 0)), 0.95);
  const [above = 0, below = 0] = [1, -1].map((sign) => (grid.twoScales ? reach(sign) : Math.max(reach(1), reach(-1))));

  // The map is one stop for Tab, at its best link. The arrow keys move within it.
  const merit = ({ value }: HeatCell): number => (grid.lowerIsBetter ? -value : value);
  const [best] = scaled.filter((cell) => cell.href && Number.isFinite(cell.value)).sort((a, b) => merit(b) - merit(a));

  const draw = (cell: HeatCell): Html => {
    const { value, title, href, isTotal } = cell;
    if (!Number.isFinite(value)) return html`<td class="blank"></td>`;
    if (isTotal) return html`<td class="total ${toneOf(value)}">${grid.format(value)}</td>`;
    const gap = value - neutral;
    const heat = gap === 0 ? 0 : Math.min(1, Math.abs(gap) / (gap > 0 ? above : below));
    const side = gap > 0 !== (grid.lowerIsBetter ?? false) ? "good" : "bad";
    const text = href
      ? html`<a href="${href}" tabindex="${cell === best ? 0 : -1}">${grid.format(value)}</a>`
      : grid.format(value);
    return html`<td class="${side}" style="--heat:${fixed(heat)}" title="${title}">${text}</td>`;
  };
  return html`<div class="scroll" tabindex="0" role="group" aria-label="${grid.label}">
    <table class="heat" style="--height:${grid.height ?? 0}px">
      <thead><tr><td></td>${grid.columns.map((label) => html`<th scope="col">${label}</th>`)}</tr></thead>
      <tbody>${grid.rows.map((row) => html`<tr><th scope="row">${row.label}</th>${row.cells.map(draw)}</tr>`)}</tbody>
    </table>
  </div>`;
}
