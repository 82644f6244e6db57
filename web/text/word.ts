import type { Text, Value } from "../../src/api/message-types.ts";
import { dateMinute, duration, exact, figure, fullDate, money, NOTHING, signedMoney } from "./format.ts";
import { language } from "./language.ts";
import { AREAS } from "./messages/index.ts";

const FORMATS: Record<string, (value: never) => string> = {
  money,
  signedMoney,
  figure,
  duration,
  date: fullDate,
  time: dateMinute,
  plain: String,
};

function shown(value: Value | undefined, format = ""): string {
  if (value === null || value === undefined) return NOTHING;
  if (typeof value !== "object") {
    return FORMATS[format]?.(value as never) ?? (typeof value === "number" ? exact(value) : String(value));
  }
  if ("code" in value) return word(value);
  const isNames = value.every((one) => typeof one === "string");
  const between = format === "lines" ? "\n" : isNames ? ", " : "; ";
  return value.map((one) => shown(one, format)).join(between) || NOTHING;
}

/** What the server says, in the page's language. Text without a code stays as it came. */
export function word(text: Text): string {
  if (typeof text === "string") return text;
  const words = AREAS.find((area) => Object.hasOwn(area, text.code))?.[text.code]?.[language.get()];
  const filled = words?.replace(/\{(\w+)(?::(\w+))?\}/g, (_, name, format) => shown(text.values[name], format));
  return filled ?? text.text;
}
