import { grouped } from "../drawing/format.ts";
import { unpack } from "../drawing/packed.ts";
import { ROWS_PER_PAGE, type TableData, tableRows } from "../drawing/table.ts";
import { find, onChoice } from "./dom.ts";

/** Is told the first and last time, and the texts, of a row that the reader picks. */
type Reveal = (from: number, to: number, texts: string[]) => void;

export function mountTable(host: HTMLElement, data: TableData, reveal: Reveal): void {
  const values = data.columns.map((column) => unpack(column.values));
  const order = [...(values[0] ?? []).keys()];
  const heads = [...host.querySelectorAll("th")];
  const filter = host.querySelector("input");
  let page = 0;

  function matching(): number[] {
    const wanted = filter?.value.trim().toLowerCase();
    if (!wanted) return order;
    const hits = data.columns.map((column) => column.texts?.map((text) => text.toLowerCase().includes(wanted)));
    return order.filter((row) => hits.some((hit, column) => hit?.[values[column]?.[row] ?? 0]));
  }

  function show(wantedPage: number): void {
    const rows = matching();
    const lastPage = Math.max(0, Math.ceil(rows.length / ROWS_PER_PAGE) - 1);
    page = Math.min(Math.max(wantedPage, 0), lastPage);
    const from = page * ROWS_PER_PAGE;
    const shown = rows.slice(from, from + ROWS_PER_PAGE);
    find(host, "tbody").innerHTML = tableRows(data, values, shown).text;
    if (!filter) return;
    const range = `${grouped(from + 1)}–${grouped(from + shown.length)} of ${grouped(rows.length)}`;
    find(host, "output").textContent = shown.length > 0 ? range : "Nothing matches";
    find(host, '[data-turn="-1"]').ariaDisabled = String(page === 0);
    find(host, '[data-turn="1"]').ariaDisabled = String(page === lastPage);
  }

  function sortBy(column: number, head: HTMLElement): void {
    const sign = head.ariaSort === "descending" ? 1 : -1;
    for (const other of heads) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    // What is undefined goes last either way.
    const keys = (values[column] ?? []).map((value) => (Number.isNaN(value) ? Number.MAX_VALUE : value * sign));
    order.sort((a, b) => (keys[a] ?? 0) - (keys[b] ?? 0) || a - b);
    show(0);
  }

  for (const [column, head] of heads.entries()) head.addEventListener("click", () => sortBy(column, head));
  filter?.addEventListener("input", () => show(0));
  onChoice(host, "turn", (step) => show(page + Number(step)));
  onChoice(host, "row", (row) => {
    const times = data.columns.flatMap(({ kind }, at) => (kind === "time" ? (values[at]?.[Number(row)] ?? []) : []));
    const texts = data.columns.flatMap((column, at) => column.texts?.[values[at]?.[Number(row)] ?? 0] ?? []);
    reveal(Math.min(...times), Math.max(...times), texts);
  });
  show(0);
}
