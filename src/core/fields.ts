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
  /**
   * The fields that must be on (true, non-zero or non-empty) for this one to matter: a sibling's key, or a dotted path
   * from the top of the file.
   */
  needs?: string | readonly string[];
  /** The fields that must be off for this one to matter, named in the same way. */
  unless?: string | readonly string[];
  /** On a section whose vendor keys are unknown: any key that the schema lacks is guarded, or any that passes the test. */
  guardsOtherKeys?: true | ((value: unknown) => boolean);
  /** It only names something, so no value of it is worth a warning. */
  label?: true;
  /** The tester does not model it. */
  liveOnly?: true;
  /** A sum or a quantity, where "2,500" may as well mean thousands as decimals. */
  amount?: true;
  /** Text that holds a UTC date, in any clear spelling. */
  date?: true;
  /** Never shown whole. */
  secret?: true;
  /** Changed only by editing the file; the API ignores it. */
  fileOnly?: true;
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
