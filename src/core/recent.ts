/** Looks a value up or makes it, and moves it to the end, so that the map runs from the least recently used. */
export function useRecent<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.delete(key);
  cache.set(key, value);
  return value;
}

export function keepNewest(cache: Map<string, unknown>, count: number): void {
  for (const key of cache.keys()) if (cache.size > count) cache.delete(key);
}
