import { preferences, Store } from "./store.ts";

export type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = new Store<Theme>("light");

function show(next: Theme): void {
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

const systemTheme = (): Theme => (systemIsDark.matches ? "dark" : "light");

export function followTheme(): void {
  const apply = (): void => {
    const chosen = preferences.get("theme");
    show(chosen === "light" || chosen === "dark" ? chosen : systemTheme());
  };
  systemIsDark.addEventListener("change", apply);
  apply();
}

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = theme.get() === "dark" ? "light" : "dark";
  preferences.set("theme", next === systemTheme() ? "system" : next);
  show(next);
}

/** A colour of the present theme, for a canvas. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
