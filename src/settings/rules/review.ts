import { listNames } from "../masks.ts";
import { formatPath, type Path } from "../paths.ts";
import { decode } from "../reading/decode.ts";
import { isObject, type JsonObject, sameJson, show } from "../reading/json.ts";
import { childShape, type Shape } from "../reading/shape.ts";
import { isOtherSection, NOT_SUPPORTED, type Subject, UNKNOWN_KEY, whyIdle, whyNoEffect } from "./effect.ts";
import { closest } from "./spelling.ts";

export interface Review {
  /** Each guarded key that is in use, with its fix. */
  guarded: string[];
  /** What differs from its default and changes nothing, one line for each reason. */
  idle: string[];
}

/** Finds every field that differs from its default and has no effect. */
export function review(subject: Subject): Review {
  const guarded: string[] = [];
  const sections: string[] = [];
  const byReason = new Map<string, string[]>();
  const note = (reason: string, entry: string): void => {
    if (!byReason.get(reason)?.push(entry)) byReason.set(reason, [entry]);
  };

  const visitUnknown = (parent: Shape, value: unknown, path: Path): void => {
    const guards = parent.info.guardsOtherKeys;
    const idle = whyIdle(subject, path);
    const like = closest(
      String(path.at(-1)),
      [...parent.fields.values()].map((field) => field.key),
    );
    const entry = formatPath(path) + (like ? ` (did you mean ${like}?)` : "");
    if (!idle && (guards === true || guards?.(value))) guarded.push(`${entry} is set, but ${NOT_SUPPORTED}: remove it`);
    else note(UNKNOWN_KEY, entry);
  };

  const visitFields = (shape: Shape, object: JsonObject, path: Path): void => {
    for (const [key, value] of Object.entries(object)) {
      const child = childShape(shape, key);
      if (value === null) continue;
      if (!child) visitUnknown(shape, value, [...path, key]);
      else if (path.length > 0 || !isOtherSection(subject, key)) visit(child, value, [...path, key]);
      else if (!sameJson(value, decode(child, {}).value)) {
        sections.push(`The section ${key} has no effect, because ${whyIdle(subject, [key])}`);
      }
    }
  };

  const visit = (shape: Shape, value: unknown, path: Path): void => {
    if (shape.type === "object" && isObject(value)) visitFields(shape, value, path);
    else if (shape.item?.type === "object" && Array.isArray(value)) {
      for (const [index, entry] of value.entries()) visit(shape.item, entry, [...path, index]);
    } else if (!shape.info.label && !sameJson(value, shape.fallback)) {
      const reason = whyNoEffect(subject, path);
      const fix = shape.fallback === undefined ? "remove it" : `set it to ${show(shape.fallback)}`;
      if (reason === NOT_SUPPORTED) guarded.push(`${formatPath(path)} is ${show(value)}, but ${reason}: ${fix}`);
      else if (reason) note(reason, formatPath(path));
    }
  };

  visit(subject.shape, subject.settings, []);
  const fields = [...byReason].map(([reason, entries]) => `No effect, because ${reason}: ${listNames(entries)}`);
  return { guarded, idle: [...sections, ...fields] };
}
