import { type Language, language, t } from "./language.ts";

const SIGNS: Record<Language, { decimal: string; group: string }> = {
  en: { decimal: ".", group: "," },
  pt: { decimal: ",", group: "." },
  ru: { decimal: ",", group: " " },
};

const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}(_\d{3})+(\.\d*)?$/;

/** Every number that a text may mean in a language: none, one, or two when it is ambiguous. */
function meanings(typed: string, code = language.get()): number[] {
  const { decimal, group } = SIGNS[code];
  const text = typed.trim().replace("−", "-").replace(/\s/g, " ");
  if (text.includes("_")) return [];
  const local = text.replaceAll(group, "_").replaceAll(" ", "_").replace(decimal, ".");
  const [, lead = "", sign, tail] = /^[-+]?([1-9]\d{0,2})([.,])(\d{3})$/.exec(text) ?? [];
  // `1.005` is a multiplier to one person and a thousand to another. `10.000` and `5.000` are the page's own thousands.
  const isOwnThousands = sign === group && (lead.length > 1 || tail === "000");
  if (sign && sign !== decimal && !isOwnThousands) return ["", "."].map((one) => Number(text.replace(sign, one)));
  if (GROUPED.test(local)) return [Number(local.replaceAll("_", ""))];
  // Settings files and exchanges write a point, so one that cannot be a group's is read in every language.
  return [local, text]
    .filter((one) => PLAIN.test(one))
    .slice(0, 1)
    .map(Number);
}

/** A number as the page writes it or a person types it. Undefined when it is none, or can be read in two ways. */
export const readNumber = (text: string): number | undefined => readNumberIn(language.get(), text);

export function readNumberIn(code: Language, text: string): number | undefined {
  const [only, other] = meanings(text, code);
  return other === undefined ? only : undefined;
}

/** A number for a field to start with: all its digits, no groups. `readNumber` gives it back. */
export function writeNumber(value: number): string {
  return value.toLocaleString(language.get(), { useGrouping: false, maximumSignificantDigits: 21 });
}

/** Why a text is not read as a number. */
export function numberFault(text: string): string | undefined {
  const [first, second] = meanings(text).map(writeNumber);
  if (first === undefined) return t("It must be a number, such as {example}.", { example: writeNumber(1234.5) });
  return second && t("It can be read in two ways. Type {first} or {second}.", { first, second });
}
