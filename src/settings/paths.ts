import { isObject, type JsonObject, own, put } from "./json.ts";

/** The way to a value: keys, and indexes into lists. */
export type Path = readonly (string | number)[];

const SEGMENT = /^([^.[\]]+)((?:\[\d{1,6}\])*)$/;

/** Reads `mrs3.ma_long[0].len`; undefined when the text is not a path. */
export function parsePath(text: string): Path | undefined {
  const path: (string | number)[] = [];
  for (const segment of text.trim().split(".")) {
    const [, key, indexes = ""] = SEGMENT.exec(segment) ?? [];
    if (key === undefined) return undefined;
    path.push(key, ...(indexes.match(/\d+/g) ?? []).map(Number));
  }
  return path;
}

export function formatPath(path: Path): string {
  return path.map((step, at) => (typeof step === "number" ? `[${step}]` : at === 0 ? step : `.${step}`)).join("");
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, at) => path[at] === step);
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path) {
    if (typeof step === "number") value = Array.isArray(value) ? value[step] : undefined;
    else value = isObject(value) ? own(value, step) : undefined;
  }
  return value;
}

/**
 * A copy with one value replaced. Only the objects on the way to it are copied; the rest is shared. Over a series of
 * calls, `copies` collects those objects, so that each is copied once and then changed in place.
 */
export function withValue<Root>(root: Root, path: Path, value: unknown, copies = new Set<unknown>()): Root {
  return replace(root, path, 0, value, copies) as Root;
}

function replace(parent: unknown, path: Path, depth: number, value: unknown, copies: Set<unknown>): unknown {
  const step = path[depth];
  if (step === undefined) return value;
  const copy = (copies.has(parent) ? parent : shallowCopy(parent, step)) as JsonObject;
  copies.add(copy);
  put(copy, step, replace(own(copy, step), path, depth + 1, value, copies));
  return copy;
}

function shallowCopy(parent: unknown, step: string | number): unknown {
  if (typeof step === "number") return Array.isArray(parent) ? [...parent] : [];
  return isObject(parent) ? { ...parent } : {};
}
