const MAX_EDITS = 2;
const MIN_LENGTH = 5;

/** The candidate that a misspelt word most likely meant. */
export function closest(word: string, candidates: readonly string[]): string | undefined {
  if (word.length < MIN_LENGTH) return undefined;
  let best: string | undefined;
  let fewest = MAX_EDITS + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewest) continue;
    const edits = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < fewest) [best, fewest] = [candidate, edits];
  }
  return best;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    let [diagonal, left] = [row - 1, row];
    above = above.map((up, column) => {
      left = column === 0 ? row + 1 : Math.min(up + 1, left + 1, diagonal + (a[row] === b[column - 1] ? 0 : 1));
      diagonal = up;
      return left;
    });
  }
  return above.at(-1) ?? 0;
}
