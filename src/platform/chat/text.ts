/** Cuts text into pieces that fit, at line ends where it can, and never inside a character. */
export function splitText(text: string, maxLength: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > maxLength) {
    const lineEnd = rest.lastIndexOf("\n", maxLength);
    const atLineEnd = lineEnd > maxLength / 2;
    const splitsPair = (rest.codePointAt(maxLength - 1) ?? 0) > 0xffff;
    const end = atLineEnd ? lineEnd : maxLength - Number(splitsPair);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end + Number(atLineEnd));
  }
  return [...pieces, rest].filter((piece) => piece.trim() !== "");
}
