import { quote, RowFault } from "./errors.ts";

export const DECIMAL_MARKS = ["point", "comma"] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const PLAIN = /^-?\d+(\.\d+)?$/;
/** Whole digits, bare or in groups of three (or of two, as in India), then decimals and an exponent. */
const WRITTEN: Record<DecimalMark, RegExp> = {
  point: /^[-+]?(\d*|[1-9]\d{0,2}([, ']\d{2,3})*[, ']\d{3})(\.\d*)?(e[-+]?\d+)?$/i,
  comma: /^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d*)?(e[-+]?\d+)?$/i,
};

/** Without currency signs, a spreadsheet's marks for text, or typographic spaces and signs. */
function bareNumber(text: string): string {
  return text
    .replace(/^'|^="|"$|\p{Sc}/gu, "")
    .replace(/\s/g, " ")
    .replace(/’/g, "'")
    .replace("−", "-")
    .trim();
}

/** Undefined when the text is no number under that mark. */
export function tryNumber(text: string, mark: DecimalMark): number | undefined {
  if (mark === "point" && PLAIN.test(text)) return Number(text);
  const bare = bareNumber(text);
  if (!/\d/.test(bare) || !WRITTEN[mark].test(bare)) return undefined;
  const value = Number(mark === "point" ? bare.replace(/[, ']/g, "") : bare.replace(/[. ']/g, "").replace(",", "."));
  return Number.isFinite(value) ? value : undefined;
}

export function readNumber(text: string, mark: DecimalMark, column: string): number {
  const value = tryNumber(text, mark);
  if (value !== undefined) return value;
  if (text === "") throw new RowFault(`the ${column} is empty. Fill it in or remove the row`);
  const mixed = DECIMAL_MARKS.some((other) => tryNumber(text, other) !== undefined);
  const cause = mixed ? `is not written with a decimal ${mark}, as the rest of the file is` : "is not a number";
  throw new RowFault(`the ${column} ${quote(text)} ${cause}. Correct it or remove the row`);
}

/** The only mark under which the text is a number, if just one fits. `1,234` fits both. */
export function markShownBy(text: string): DecimalMark | undefined {
  const fitting = DECIMAL_MARKS.filter((mark) => tryNumber(text, mark) !== undefined);
  return fitting.length === 1 ? fitting[0] : undefined;
}
