import { isObject, keyInAnyCase, merge } from "./json.ts";
import { type Path, valueAt } from "./paths.ts";
import { decode, InvalidSettings } from "./reading/decode.ts";
import { readBoolean, readNumber } from "./reading/scalars.ts";
import { childShape, type Shape } from "./reading/shape.ts";

/** A field of some settings. */
export interface Place {
  /** In the settings' own spelling. */
  path: Path;
  /** Undefined for a key that the schema lacks. */
  shape: Shape | undefined;
  value: unknown;
}

/** Finds a path in any letter case. Its parents must be there; the field itself may be merely known to the schema. */
export function locate(top: Shape, settings: unknown, wanted: Path): Place | undefined {
  let place: Place = { path: [], shape: top, value: settings };
  for (const step of wanted) {
    const { value } = place;
    const shape = childShape(place.shape, step);
    let found: string | number | undefined;
    if (typeof step === "number") found = Array.isArray(value) && step < value.length ? step : undefined;
    else if (isObject(value)) found = shape?.key ?? keyInAnyCase(value, step);
    if (found === undefined) return undefined;
    place = { path: [...place.path, found], shape, value: valueAt(value, [found]) };
  }
  return place;
}

/** A caller's value in the field's type. An object merges into the one that is there. */
export function convertFor({ path, shape, value }: Place, raw: unknown): unknown {
  if (!shape) {
    const reading = typeof value === "number" ? readNumber(raw, false) : typeof value === "boolean" && readBoolean(raw);
    return reading && "value" in reading ? reading.value : raw;
  }
  const decoded = decode(shape, isObject(raw) ? merge(value, raw) : raw, path);
  if (decoded.faults.length > 0) throw new InvalidSettings(decoded.faults);
  return decoded.value;
}
