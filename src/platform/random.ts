/** A number from 0 up to but not including 1, like `Math.random`. */
export type Random = () => number;

/** The same seed gives the same numbers on every machine (sfc32). Not for secrets. */
export function seededRandom(seed: number): Random {
  let a = 0x9e3779b9 | 0;
  let b = Math.floor(seed / 2 ** 32) | 0;
  let c = seed | 0;
  let counter = 1;
  const next = (): number => {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  };
  // Neighbouring seeds start alike and need a few rounds to part.
  for (let round = 0; round < 15; round++) next();
  return next;
}

/** A whole number from 0 up to but not including `bound`, which may exceed 32 bits. */
export function randomBelow(random: Random, bound: number): number {
  const fraction = (Math.floor(random() * 2 ** 21) + random()) / 2 ** 21;
  return Math.floor(fraction * bound);
}
