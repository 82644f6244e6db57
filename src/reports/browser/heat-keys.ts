const STEPS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Moves the focus to a heat map's next link in an arrow key's direction. */
export function moveInHeatMap(event: KeyboardEvent): void {
  const [across, down] = STEPS[event.key] ?? [];
  const cell = event.target instanceof Element ? event.target.closest<HTMLTableCellElement>(".heat td") : null;
  const rows = cell?.closest("table")?.rows;
  const start = cell?.closest("tr")?.rowIndex;
  if (across === undefined || down === undefined || !cell || !rows || start === undefined) return;
  event.preventDefault();
  for (let step = 1; ; step++) {
    const next = rows[start + down * step]?.cells[cell.cellIndex + across * step];
    const link = next?.querySelector("a");
    link?.focus();
    if (!next || link) return;
  }
}
