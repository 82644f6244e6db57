import { z } from "zod";
import type { Hint } from "../../core/fields.ts";
import { formatPath, type Path } from "../paths.ts";
import { decode } from "../reading/decode.ts";
import { fieldsOf, SHAPE_TYPES, type Shape } from "../reading/shape.ts";
import { conditionsOf, shapesAlong } from "../rules/conditions.ts";
import { SHAPES } from "../schema/shapes.ts";

export const LANGUAGES = ["en", "pt", "ru"] as const;
export type Language = (typeof LANGUAGES)[number];

export const FILE_KINDS = ["settings", "config_tester", "settings_program", "account"] as const;
export type FileKind = (typeof FILE_KINDS)[number];

const SHAPE_OF_KIND: Record<FileKind, Shape> = {
  settings: SHAPES.strategy,
  config_tester: SHAPES.testerConfig,
  settings_program: SHAPES.program,
  account: SHAPES.account,
};

export const fieldDescription = z.object({
  path: z.string().describe("Dotted. The fields of a list's items stand under [0]"),
  type: z.enum(SHAPE_TYPES),
  item_type: z.enum(SHAPE_TYPES).optional().describe("For a list"),
  item_default: z.unknown().optional().describe("A new item, for a list of objects"),
  default: z.unknown().optional(),
  required: z.boolean(),
  choices: z.array(z.unknown()).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  exclusive_minimum: z.number().optional(),
  exclusive_maximum: z.number().optional(),
  hint: z.string(),
  role: z.enum(["inert", "guarded", "unknown"]).optional().describe("Absent when burrow acts on it"),
  needs: z.array(z.string()).describe("Paths that must be true, non-zero or non-empty for it to matter"),
  unless: z.array(z.string()).describe("Paths that must not be"),
  live_only: z.literal(true).optional(),
  secret: z.literal(true).optional(),
  file_only: z.literal(true).optional(),
});
export type FieldDescription = z.output<typeof fieldDescription>;

export function inLanguage(hint: Hint | undefined, language: Language): string {
  return hint?.[LANGUAGES.indexOf(language)] ?? "";
}

/** Every field of a kind of file, in the file's order, with a section before its fields. */
export function describeFields(kind: FileKind, language: Language): FieldDescription[] {
  const top = SHAPE_OF_KIND[kind];
  return [...fieldsOf(top)].map(([path, shape]) => describeField(top, path, shape, language));
}

function describeField(top: Shape, path: Path, shape: Shape, language: Language): FieldDescription {
  const conditions = conditionsOf(top, path);
  const switches = (on: boolean): string[] =>
    conditions.filter((one) => one.on === on).map((one) => formatPath(one.path));
  const inherited = (flag: "liveOnly" | "fileOnly"): true | undefined =>
    shapesAlong(top, path).some((one) => one.info[flag]) || undefined;
  return {
    path: formatPath(path),
    type: shape.type,
    item_type: shape.item?.type,
    item_default: shape.item?.type === "object" ? decode(shape.item, {}).value : undefined,
    default: shape.type === "object" ? undefined : shape.fallback,
    required: shape.required,
    choices: shape.type === "choice" ? [...shape.choices] : undefined,
    ...boundsOf(shape),
    hint: inLanguage(shape.info.hint, language),
    role: shape.info.role,
    needs: switches(true),
    unless: switches(false),
    live_only: inherited("liveOnly"),
    secret: shape.info.secret,
    file_only: inherited("fileOnly"),
  };
}

function boundsOf({ type, schema }: Shape): Partial<FieldDescription> {
  if (type !== "number" && type !== "integer") return {};
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = z.toJSONSchema(schema);
  const real = (bound: unknown): number | undefined =>
    typeof bound === "number" && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined;
  return {
    minimum: real(minimum),
    maximum: real(maximum),
    exclusive_minimum: real(exclusiveMinimum),
    exclusive_maximum: real(exclusiveMaximum),
  };
}
