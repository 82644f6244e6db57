import { type ComponentProps, type MouseEvent, type ReactElement, useEffect, useMemo } from "react";
import { Store, useStore } from "./store.ts";
import { t } from "./text/language.ts";

type Parameters = Record<string, string | string[] | null | undefined>;

const here = (): string => location.pathname + location.search;
const address = new Store(here());
let hasUnsavedEdits = false;

export function mayLeave(): boolean {
  return !hasUnsavedEdits || confirm(t("Leave without saving your changes?"));
}

addEventListener("popstate", () => {
  if (here() === address.get() || mayLeave()) address.set(here());
  else history.pushState(null, "", address.get());
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits) event.preventDefault();
});

/** Names travel in the query, since the server takes a path with a dot in it for a file. */
export function href(path: string, parameters: Parameters = {}): string {
  const pairs = Object.entries(parameters).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, one]));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** `replace` is for a page that restates its own address, and so asks nothing about unsaved edits. */
export function navigate(to: string, { replace = false } = {}): void {
  if (!replace && !mayLeave()) return;
  // A second entry for the page that is open would make Back seem to do nothing.
  history[replace || to === here() ? "replaceState" : "pushState"](null, "", to);
  address.set(here());
  if (!replace) scrollTo(0, 0);
}

export function useAddress(): URL {
  const now = useStore(address);
  return useMemo(() => new URL(now, location.origin), [now]);
}

/** A part of the page's state that lives in its address, so that it can be linked to and survives a reload. */
export function useParameter(key: string): [string | undefined, (value: string | undefined) => void] {
  const value = useAddress().searchParams.get(key) ?? undefined;
  function set(next: string | undefined): void {
    const url = new URL(location.href);
    if (next === undefined) url.searchParams.delete(key);
    else url.searchParams.set(key, next);
    navigate(url.pathname + url.search, { replace: true });
  }
  return [value, set];
}

export function useLeaveGuard(isDirty: boolean): void {
  useEffect(() => {
    hasUnsavedEdits = isDirty;
    return () => {
      hasUnsavedEdits = false;
    };
  }, [isDirty]);
}

export function Link({ to, ...rest }: { to: string } & ComponentProps<"a">): ReactElement {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a href={to} onClick={follow} {...rest} />;
}
