/** An element that the server always renders. */
export function find<Found extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): Found {
  const found = parent.querySelector<Found>(selector);
  if (!found) throw new Error(`The report lacks ${selector}`);
  return found;
}

/** Calls back with the `data-<name>` of whichever element inside `parent` is clicked. */
export function onChoice(parent: HTMLElement, name: string, action: (value: string) => void): void {
  parent.addEventListener("click", ({ target }) => {
    const value = target instanceof Element ? target.closest<HTMLElement>(`[data-${name}]`)?.dataset[name] : undefined;
    if (value !== undefined) action(value);
  });
}

export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
