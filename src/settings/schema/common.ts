import { z } from "zod";
import { type FieldInfo, field, type Hint } from "../../core/fields.ts";
import { problems } from "../reading/messages.ts";

export const off = z.boolean().default(false);
export const on = z.boolean().default(true);
export const text = z.string().default("");

/** Keeps unknown keys at run time, but leaves them out of its type, so that a misspelt field does not compile. */
export function group<Fields extends z.ZodRawShape>(fields: Fields): z.ZodObject<Fields> {
  return z.looseObject(fields) as z.ZodObject<Fields>;
}

export function fromZero(fallback: number): z.ZodDefault<z.ZodNumber> {
  return z.number().min(0).default(fallback);
}

export function whole(fallback: number, least = 0, most = Number.MAX_SAFE_INTEGER): z.ZodDefault<z.ZodInt> {
  return z.int().min(least).max(most).default(fallback);
}

/** A key that hamster-bot's files carry and that changes nothing here. */
export function inert<Schema extends z.ZodType>(schema: Schema, [en, pt, ru]: Hint): Schema {
  return field(schema, [`${en}. No effect in burrow`, `${pt}. Sem efeito no burrow`, `${ru}. В burrow не действует`], {
    role: "inert",
  });
}

/** Pairs and exchanges name folders, so neither may hold a path. */
const PLAIN_NAME = /^[\p{L}\p{N}]+([._ -][\p{L}\p{N}]+)*$/u;

export const symbol = z
  .string()
  .normalize("NFKC")
  .trim()
  .toUpperCase()
  .max(60)
  .refine((value) => value === "" || PLAIN_NAME.test(value), problems.not_a_pair().text);

export const exchangeName = z
  .string()
  .normalize("NFKC")
  .trim()
  .max(60)
  .regex(PLAIN_NAME, problems.not_an_exchange().text);

export const requiredName = z.string().trim().min(1);

export const webAddress = z
  .string()
  .trim()
  .refine(
    (value) => value === "" || (/^(https?|wss?):\/\//i.test(value) && URL.canParse(value)),
    problems.not_an_address().text,
  )
  .default("");

/** A key that would change trading in hamster-bot, and that burrow does not implement. */
export function guarded<Schema extends z.ZodType>(schema: Schema, [en, pt, ru]: Hint, needs: string[] = []): Schema {
  const hint: Hint = [`${en}. Not supported`, `${pt}. Não suportado`, `${ru}. Не поддерживается`];
  return field(schema, hint, { role: "guarded", needs });
}

export type Side = "long" | "short";

const SIDE_NAMES: Record<Side, Hint> = { long: ["Long", "Compra", "Лонг"], short: ["Short", "Venda", "Шорт"] };

/** A field of one side, which matters only while that side trades. */
export function sideField<Schema extends z.ZodType>(
  side: Side,
  schema: Schema,
  hint: Hint,
  rules: Omit<FieldInfo, "hint" | "needs"> & { needs?: string } = {},
): Schema {
  const [en, pt, ru] = SIDE_NAMES[side];
  const needs = [`basic.use_${side}`, ...(rules.needs ? [rules.needs] : [])];
  return field(schema, [`${en}: ${hint[0]}`, `${pt}: ${hint[1]}`, `${ru}: ${hint[2]}`], { ...rules, needs });
}
