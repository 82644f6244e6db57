import { useSyncExternalStore } from "react";

/** One value that lives outside React, and that components can follow. */
export class Store<Value> {
  private readonly listeners = new Set<() => void>();
  private value: Value;

  constructor(initial: Value) {
    this.value = initial;
  }

  readonly get = (): Value => this.value;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  set(value: Value): void {
    if (Object.is(value, this.value)) return;
    this.value = value;
    for (const listener of this.listeners) listener();
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** A browser may forbid storage; a preference then lasts until the page closes. */
export const preferences = {
  get(key: string): string | undefined {
    try {
      return localStorage.getItem(`burrow.${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  },
  set(key: string, value: string): void {
    try {
      localStorage.setItem(`burrow.${key}`, value);
    } catch {}
  },
};
