/** Sums of decimal quantities and prices, without the binary error that plain arithmetic leaves in them. */

export function tidy(value: number): number {
  return Number.isInteger(value) ? value + 0 : Number(value.toPrecision(15));
}

export function minus(a: number, b: number): number {
  if (b === 0) return a;
  if (Number.isInteger(a) && Number.isInteger(b)) return a - b;
  // Scaled to the operands, since the difference of two near numbers has few digits that mean anything.
  const digits = 14 - Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return Number((a - b).toFixed(Math.min(100, Math.max(0, digits)))) + 0;
}

export function plus(a: number, b: number): number {
  return minus(a, -b);
}

export function nearlyEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-11 * Math.max(Math.abs(a), Math.abs(b));
}

export function signOf(side: "buy" | "sell"): 1 | -1 {
  return side === "buy" ? 1 : -1;
}
