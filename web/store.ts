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

interface Kept {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

/** A browser may forbid storage; what is kept then lasts until the page closes. */
function keptIn(storage: () => Storage): Kept {
  const unstored = new Map<string, string>();
  return {
    get(key) {
      try {
        return unstored.get(key) ?? storage().getItem(`burrow.${key}`) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        storage().setItem(`burrow.${key}`, value);
        unstored.delete(key);
      } catch {
        unstored.set(key, value);
      }
    },
  };
}

export const preferences = keptIn(() => localStorage);
export const thisTab = keptIn(() => sessionStorage);
