/** One value per bar; NaN until it is defined. A value never depends on a later bar. */
export type Series = Float64Array;

function firstDefined(values: Series): number {
  const index = values.findIndex((value) => !Number.isNaN(value));
  return index < 0 ? values.length : index;
}

function undefinedLike(values: Series): Series {
  return new Float64Array(values.length).fill(Number.NaN);
}

/** `weightA × a + weightB × b`, bar by bar. */
export function blend(weightA: number, a: Series, weightB: number, b: Series): Series {
  const out = new Float64Array(a.length);
  for (let bar = 0; bar < a.length; bar++) out[bar] = weightA * a[bar]! + weightB * b[bar]!;
  return out;
}

/** Exact for whole ticks, whose rolling sum never drifts. */
function simple(values: Series, length: number): Series {
  const out = undefinedLike(values);
  let sum = 0;
  for (let bar = 0; bar < values.length; bar++) {
    sum += values[bar]! - (bar >= length ? values[bar - length]! : 0);
    if (bar >= length - 1) out[bar] = sum / length;
  }
  return out;
}

function weighted(values: Series, length: number): Series {
  const out = undefinedLike(values);
  const start = firstDefined(values) + length - 1;
  const weights = (length * (length + 1)) / 2;
  let sum = 0;
  let weightedSum = 0;
  for (let bar = start; bar < values.length; bar++) {
    if ((bar - start) % length === 0) {
      // Summing afresh once per window keeps fractional input from drifting.
      sum = weightedSum = 0;
      for (let weight = 1; weight <= length; weight++) {
        sum += values[bar - length + weight]!;
        weightedSum += weight * values[bar - length + weight]!;
      }
    } else {
      weightedSum += length * values[bar]! - sum;
      sum += values[bar]! - values[bar - length]!;
    }
    out[bar] = weightedSum / weights;
  }
  return out;
}

/** Starts at the first defined value, and counts as defined once it has seen `definedFrom` of them. */
export function exponential(values: Series, length: number, definedFrom = length): Series {
  const out = undefinedLike(values);
  const start = firstDefined(values);
  const share = 2 / (length + 1);
  let average = values[start] ?? Number.NaN;
  for (let bar = start; bar < values.length; bar++) {
    average += share * (values[bar]! - average);
    if (bar - start >= definedFrom - 1) out[bar] = average;
  }
  return out;
}

/** The highest (`sign` 1) or lowest (-1) of the last `length` values, or of fewer from the `definedFrom`th on. */
export function extreme(values: ArrayLike<number>, length: number, sign: 1 | -1, definedFrom = length): Series {
  const out = new Float64Array(values.length).fill(Number.NaN);
  const candidates = new Int32Array(values.length);
  let oldest = 0;
  let end = 0;
  for (let bar = 0; bar < values.length; bar++) {
    while (end > oldest && sign * values[candidates[end - 1]!]! <= sign * values[bar]!) end--;
    candidates[end++] = bar;
    if (candidates[oldest]! <= bar - length) oldest++;
    if (bar >= definedFrom - 1) out[bar] = values[candidates[oldest]!]!;
  }
  return out;
}

function part(length: number, divisor: number): number {
  return Math.max(1, Math.floor(length / divisor));
}

function hull(average: (values: Series, length: number) => Series, values: Series, length: number): Series {
  const led = blend(2, average(values, part(length, 2)), -1, average(values, length));
  return average(led, Math.round(Math.sqrt(length)));
}

/** The averages of a source. The others, `H`, `L` and `DMA`, read the bars' highs and lows. */
export const SOURCE_AVERAGES = {
  SMA: simple,
  WMA: weighted,
  EMA: (values, length) => exponential(values, length),
  DEMA(values, length) {
    const once = exponential(values, length, 1);
    return blend(2, once, -1, exponential(once, length));
  },
  TEMA(values, length) {
    const once = exponential(values, length, 1);
    const twice = exponential(once, length, 1);
    return blend(1, blend(3, once, -3, twice), 1, exponential(twice, length));
  },
  ZLEMA(values, length) {
    const lag = Math.floor((length - 1) / 2);
    const led = values.map((value, bar) => 2 * value - values[Math.max(0, bar - lag)]!);
    return exponential(led, length);
  },
  Hma: (values, length) => hull(weighted, values, length),
  Ehma: (values, length) => hull(exponential, values, length),
  Thma(values, length) {
    const quick = blend(3, weighted(values, part(length, 3)), -1, weighted(values, part(length, 2)));
    return weighted(blend(1, quick, -1, weighted(values, length)), length);
  },
} satisfies Record<string, (values: Series, length: number) => Series>;
