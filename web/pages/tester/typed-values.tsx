import type { ComponentProps, ReactElement } from "react";
import { looseValue } from "../../editor/paths.ts";
import { type Language, language, t } from "../../text/language.ts";
import { numberFault, readNumber, readNumberIn, writeNumber } from "../../text/numbers.ts";
import { TextInput } from "../../ui/inputs.tsx";
import type { NumberInput } from "../../ui/number-input.tsx";

const BETWEEN_VALUES = /[;\n]|,\s/;

const looksNumeric = (text: string): boolean => /^[-−+]?[\d\s.,]*\d[\d\s.,]*$/.test(text.trim());

/** A setting's value as typed: a number the local way, or else JSON or text. Undefined when empty or a bad number. */
export function readValue(text: string): unknown {
  if (text.trim() === "") return undefined;
  return looksNumeric(text) ? readNumber(text) : looseValue(text.trim());
}

export const writeValue = (value: unknown): string => (typeof value === "number" ? writeNumber(value) : String(value));

/** A bare comma parts values only where it cannot be a number's own. */
function itemsOf(text: string, code = language.get()): string[] {
  const isCommaList = !BETWEEN_VALUES.test(text) && (!looksNumeric(text) || code === "en");
  return text.split(isCommaList ? "," : BETWEEN_VALUES).flatMap((item) => item.trim() || []);
}

/** Why a list of values cannot be read. */
export function listFault(text: string): string | undefined {
  const items = itemsOf(text);
  const isAlsoOneNumber = items.length > 1 && !BETWEEN_VALUES.test(text) && readNumber(text) !== undefined;
  if (isAlsoOneNumber) return t("It can be one number or several. Put semicolons between values.");
  const bad = items.find((item) => readValue(item) === undefined);
  return bad && `${bad}: ${numberFault(bad)}`;
}

export function readValues(text: string): unknown[] | undefined {
  const items = itemsOf(text);
  return items.length === 0 || listFault(text) ? undefined : items.map(readValue);
}

export const writeValues = (values: readonly unknown[]): string => values.map(writeValue).join("; ");

/** A value that was typed in another language, as the page's language writes it. */
export const retypeValue = (text: string, from: Language): string => writeValue(readNumberIn(from, text) ?? text);

export const retypeValues = (text: string, from: Language): string =>
  writeValues(itemsOf(text, from).map((item) => retypeValue(item, from)));

/** For a value that may be a number or text. Digits are checked as the number field checks them. */
export function ValueInput({ signed, ...props }: ComponentProps<typeof NumberInput>): ReactElement {
  const fault = looksNumeric(props.value) ? numberFault(props.value) : undefined;
  return (
    <span className="number-input">
      <TextInput {...props} {...(fault && { "aria-invalid": true })} />
      {fault && (
        <small className="loss" role="alert">
          {fault}
        </small>
      )}
    </span>
  );
}
