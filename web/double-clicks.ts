/**
 * Makes a double click act once. Its second half would press the button again, or else whatever the first half has
 * put under the pointer: the next row, a dialog's yes, the page behind a menu. Only pages are turned at any speed.
 */
export function ignoreSecondClicks(): void {
  let first: EventTarget | null = null;

  function remember({ detail: clicks, target }: MouseEvent): void {
    if (clicks === 1) first = target;
  }

  function ignore(event: MouseEvent): void {
    const { detail: clicks, target } = event;
    if (clicks < 2 || !(target instanceof Element)) return;
    if (target === first && (target.closest(".pager") || !target.closest("a, button, summary"))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("mousedown", remember, { capture: true });
  addEventListener("click", ignore, { capture: true });
}
