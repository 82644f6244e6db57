import { formatPath, type Path, valueAt } from "../paths.ts";
import { childShape, type Shape } from "../reading/shape.ts";

/** A switch that must be on, or off, for a field to matter. */
export interface Condition {
  path: Path;
  on: boolean;
}

function isOn(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** The conditions that the field at `path` declares itself. */
export function ownConditions(shape: Shape, path: Path): Condition[] {
  const resolve = (names: string | readonly string[], on: boolean): Condition[] =>
    [names].flat().map((name) => ({ path: name.includes(".") ? name.split(".") : [...path.slice(0, -1), name], on }));
  return [...resolve(shape.info.needs ?? [], true), ...resolve(shape.info.unless ?? [], false)];
}

/** The shapes from the top's child down to the field, as far as the schema knows them. */
export function shapesAlong(top: Shape, path: Path): Shape[] {
  const along: Shape[] = [];
  for (const step of path) {
    const child = childShape(along.at(-1) ?? top, step);
    if (!child) break;
    along.push(child);
  }
  return along;
}

/** A field's own conditions and those of its parents, outermost first. */
export function conditionsOf(top: Shape, path: Path): Condition[] {
  return shapesAlong(top, path).flatMap((shape, depth) => ownConditions(shape, path.slice(0, depth + 1)));
}

export function holds(condition: Condition, settings: unknown): boolean {
  return isOn(valueAt(settings, condition.path)) === condition.on;
}

export function describeCondition({ path, on }: Condition): string {
  return `${formatPath(path)} is ${on ? "on" : "off"}`;
}
