import { z } from "zod";
import { type FieldInfo, fieldInfo } from "../../core/fields.ts";
import type { Path } from "../paths.ts";

export const SHAPE_TYPES = ["object", "list", "boolean", "integer", "number", "text", "choice", "date", "any"] as const;

/** A zod schema unwrapped once, into what reading, warnings, hints and editors all walk. */
export interface Shape {
  /** Its key in its parent; empty for the top and for a list's item. */
  key: string;
  type: (typeof SHAPE_TYPES)[number];
  info: Partial<FieldInfo>;
  /** The schema without its default, which checks a value that has been converted. */
  schema: z.ZodType;
  /** What stands in for a missing value; undefined when there is none. */
  fallback: unknown;
  required: boolean;
  choices: readonly unknown[];
  /** An object's fields in order, by lower-case key. */
  fields: ReadonlyMap<string, Shape>;
  item: Shape | undefined;
}

const shapes = new WeakMap<z.ZodType, Shape>();

export function shapeOf(schema: z.ZodType): Shape {
  const shape = shapes.get(schema) ?? build(schema, "");
  shapes.set(schema, shape);
  return shape;
}

function build(outer: z.ZodType, key: string): Shape {
  let schema = outer;
  let info = fieldInfo.get(schema);
  while (isWrapper(schema)) {
    schema = schema.unwrap();
    info ??= fieldInfo.get(schema);
  }
  // Parsed once, so compiling a parser for it would only slow the start.
  const missing = outer.safeParse(undefined, { jitless: true });
  const children: [string, z.ZodType][] = schema instanceof z.ZodObject ? Object.entries(schema.shape) : [];
  return {
    key,
    type: info?.date ? "date" : typeOf(schema),
    info: info ?? {},
    schema,
    fallback: missing.data,
    required: !missing.success,
    choices: schema instanceof z.ZodEnum ? schema.options : [],
    fields: new Map(children.map(([name, child]) => [name.toLowerCase(), build(child, name)])),
    item: schema instanceof z.ZodArray ? build(schema.element as z.ZodType, "") : undefined,
  };
}

function isWrapper(schema: z.ZodType): schema is z.ZodType & { unwrap(): z.ZodType } {
  return ["default", "prefault", "optional", "nullable"].includes(schema.def.type);
}

function typeOf(schema: z.ZodType): Shape["type"] {
  if (schema instanceof z.ZodObject) return "object";
  if (schema instanceof z.ZodArray) return "list";
  if (schema instanceof z.ZodBoolean) return "boolean";
  if (schema instanceof z.ZodNumber) return schema.isInt ? "integer" : "number";
  if (schema instanceof z.ZodEnum) return "choice";
  return schema instanceof z.ZodString ? "text" : "any";
}

export function childShape(shape: Shape | undefined, step: string | number): Shape | undefined {
  return typeof step === "number" ? shape?.item : shape?.fields.get(step.toLowerCase());
}

/** Every field below a shape, parents first. A list of objects is entered at its first item. */
export function* fieldsOf(shape: Shape, path: Path = []): Generator<[Path, Shape]> {
  if (shape.item) yield* fieldsOf(shape.item, [...path, 0]);
  for (const child of shape.fields.values()) {
    yield [[...path, child.key], child];
    yield* fieldsOf(child, [...path, child.key]);
  }
}
