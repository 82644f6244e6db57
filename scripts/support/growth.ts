export interface Gauge {
  name: string;
  /** The growth that still counts as flat, in the samples' unit. */
  allowed: number;
  samples: number[];
}

/** Garbage and passing work only ever add, so a low value shows what is really kept. */
function lowerDecile(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 10)] ?? Number.NaN;
}

/** Compares the last third of the samples with the middle one. The first third is warming up. */
export function judgeGrowth({ name, allowed, samples }: Gauge): { passed: boolean; text: string } {
  const third = Math.floor(samples.length / 3);
  const before = lowerDecile(samples.slice(third, 2 * third));
  const after = lowerDecile(samples.slice(2 * third));
  const text = `${name}: ${before.toFixed(0)}, then ${after.toFixed(0)} (+${allowed} is allowed)`;
  return { passed: after - before <= allowed, text };
}
