import type { Text } from "../../platform/messages.ts";
import { problems } from "./messages.ts";

/** A value, or what is wrong with it, worded to follow "it". */
export type Reading<Value> = { value: Value } | { problem: Text };

const PLAIN = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^([+-]?[1-9]\d{0,2}([ ',.])\d{3}(?:\2\d{3})*)(?:([.,])(\d+))?$/;
const THOUSANDS_OR_DECIMALS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const MAX_LENGTH = 400;

/** `mayBeThousands` is for sums and counts, where "2,500" could be either. Elsewhere a lone comma is a decimal one. */
export function readNumber(raw: unknown, mayBeThousands: boolean): Reading<number> {
  if (typeof raw === "number" && Number.isFinite(raw)) return { value: raw };
  const text = typeof raw === "string" && raw.length < MAX_LENGTH ? tidy(raw) : "";
  if (mayBeThousands && THOUSANDS_OR_DECIMALS.test(text)) {
    const [asThousands, asDecimals] = [text.replace(/[.,]/, ""), Number(text.replace(",", "."))];
    return { problem: problems.number_ambiguous({ first: asThousands, second: String(asDecimals) }) };
  }
  const value = PLAIN.test(text) ? Number(text.replace(",", ".")) : readGrouped(text);
  return Number.isFinite(value) ? { value } : { problem: problems.not_a_number() };
}

function tidy(text: string): string {
  return text.trim().replace(/\s/g, " ").replace("−", "-").replaceAll("’", "'");
}

function readGrouped(text: string): number {
  const [, whole, separator, point, decimals = "0"] = GROUPED.exec(text) ?? [];
  if (whole === undefined || separator === point) return Number.NaN;
  return Number(`${whole.replace(/[ ',.]/g, "")}.${decimals}`);
}

export function readBoolean(raw: unknown): Reading<boolean> {
  const text = typeof raw === "object" ? "" : String(raw).trim().toLowerCase();
  if (["true", "1", "yes", "on"].includes(text)) return { value: true };
  if (["false", "0", "no", "off"].includes(text)) return { value: false };
  return { problem: problems.not_a_switch() };
}

export function readText(raw: unknown): Reading<string> {
  return typeof raw === "object" ? { problem: problems.not_text() } : { value: String(raw) };
}

export function readChoice(raw: unknown, choices: readonly unknown[]): Reading<unknown> {
  const text = typeof raw === "object" ? undefined : String(raw).trim().toLowerCase();
  const value = choices.find((choice) => String(choice).toLowerCase() === text);
  if (value !== undefined) return { value };
  return { problem: problems.not_a_choice({ choices: choices.map((choice) => JSON.stringify(choice)) }) };
}
