const [MINUS, POINT, ZERO] = [45, 46, 48];
/** Up to here the digits and the power of ten are exact, and so their quotient is correctly rounded. */
const MAX_EXACT_LENGTH = 15;
const POWERS_OF_TEN = Array.from({ length: MAX_EXACT_LENGTH + 1 }, (_, power) => Number(`1e${power}`));

/** Undoes the quoting, and the apostrophe that keeps a spreadsheet from running a text as a formula. */
export function cellText(cell: string): string {
  const text = cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell;
  return !text.includes("'") ? text : text.replace(/(^|;)'(?=[\s"]*[=+\-@])/g, "$1");
}

/** NaN for anything but a decimal number. */
export function numberOf(text: string): number {
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
}

/** `numberOf` without making a string, which is most of the cost of reading a large file. */
export function numberAt(bytes: Buffer, from: number, to: number): number {
  const start = bytes[from] === MINUS ? from + 1 : from;
  let digits = 0;
  let point = -1;
  let at = start;
  for (; at < to; at++) {
    const digit = (bytes[at] ?? 0) - ZERO;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (digit === POINT - ZERO && point < 0 && at > start) point = at;
    else break;
  }
  if (at < to || to - start > MAX_EXACT_LENGTH) return numberOf(cellText(bytes.toString("utf8", from, to)));
  if (start >= to) return Number.NaN;
  return (start > from ? -digits : digits) / (POWERS_OF_TEN[point < 0 ? 0 : to - point - 1] ?? 1);
}
