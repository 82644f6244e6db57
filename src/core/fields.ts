import { z } from "zod";

/** A field's meaning in English, Portuguese and Russian. */
export type Hint = readonly [en: string, pt: string, ru: string];

export interface FieldInfo {
  hint: Hint;
  /**
   * Absent when burrow acts on the field. `inert` cannot change orders. `guarded` would, but is not implemented, so
   * another value than the default keeps a live strategy from playing. `unknown` is kept, with a warning.
   */
  role?: "inert" | "guarded" | "unknown";
  /** The sibling field that must be on (true, non-zero or non-empty) for this one to matter. */
  needs?: string;
  /** The sibling field that must be off for this one to matter. */
  unless?: string;
  /** On a section whose vendor keys are unknown: any key that the schema lacks is guarded. */
  guardsOtherKeys?: true;
}

export const fieldInfo = z.registry<FieldInfo>();

/** Attaches a hint and rules to a settings field. Call it last, after `.default()`. */
export function field<Schema extends z.ZodType>(
  schema: Schema,
  hint: Hint,
  rules: Omit<FieldInfo, "hint"> = {},
): Schema {
  const own = schema.clone();
  fieldInfo.add(own, { hint, ...rules });
  return own;
}
