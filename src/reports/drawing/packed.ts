/**
 * Numbers as short text, a third the size of JSON. Each is rounded to a whole number of `10^-decimals`, and written
 * five bits to a character, the sixth saying that more follow. The first character's lowest bit is the sign.
 */
export interface Packed {
  decimals: number;
  /** Each number is the step from the one before. */
  steps: boolean;
  text: string;
}

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const GAP = "!".charCodeAt(0);
/** Of the largest number that there is. */
const MAX_DIGITS = 206;
const MORE = 32;

/** What is not finite becomes a gap, and unpacks as NaN. */
export function pack(numbers: ArrayLike<number>, decimals: number): Packed {
  // One kind of array, so that the loops are compiled once.
  const values = new Float64Array(numbers);
  const scale = 10 ** decimals;
  const steps = stepsAreShorter(values, scale);
  let bytes = new Uint8Array(values.length * 2 + MAX_DIGITS);
  let length = 0;
  let previous = 0;
  for (let index = 0; index < values.length; index++) {
    const whole = Math.round((values[index] ?? Number.NaN) * scale);
    if (length + MAX_DIGITS > bytes.length) {
      const grown = new Uint8Array(bytes.length * 2);
      grown.set(bytes);
      bytes = grown;
    }
    if (!Number.isFinite(whole)) {
      bytes[length++] = GAP;
      continue;
    }
    const number = steps ? whole - previous : whole;
    previous = whole;
    let digit = ((Math.abs(number) & 15) << 1) + Number(number < 0);
    for (let rest = Math.floor(Math.abs(number) / 16); rest > 0; rest = Math.floor(rest / MORE)) {
      bytes[length++] = ALPHABET.charCodeAt(digit + MORE);
      digit = rest & (MORE - 1);
    }
    bytes[length++] = ALPHABET.charCodeAt(digit);
  }
  return { decimals, steps, text: new TextDecoder().decode(bytes.subarray(0, length)) };
}

function stepsAreShorter(values: Float64Array, scale: number): boolean {
  let saved = 0;
  let size = 0;
  let previous = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] ?? Number.NaN;
    if (!Number.isFinite(value)) continue;
    saved += Math.abs(value) - Math.abs(value - previous);
    size = Math.max(size, Math.abs(value));
    previous = value;
  }
  // Steps between larger numbers would not add up exactly.
  return saved > 0 && size * scale < 2 ** 52;
}

export function unpack({ decimals, steps, text }: Packed): number[] {
  const values: number[] = [];
  let whole = 0;
  for (let at = 0; at < text.length; at++) {
    let digit = ALPHABET.indexOf(text.charAt(at));
    if (digit < 0) {
      values.push(Number.NaN);
      continue;
    }
    const sign = digit % 2 ? -1 : 1;
    let size = (digit % MORE) >> 1;
    for (let weight = 16; digit >= MORE; weight *= MORE) {
      digit = ALPHABET.indexOf(text.charAt(++at));
      size += (digit % MORE) * weight;
    }
    whole = (steps ? whole : 0) + sign * size;
    values.push(whole / 10 ** decimals);
  }
  return values;
}
