import { isUtf8 } from "node:buffer";

/** Windows' code page 1252 at 0x80 to 0x9f, which some versions of Node decode as Latin-1's control characters. */
const WESTERN_EXTRAS = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

/** The text of a file in UTF-8, UTF-16, or the Windows code page for Russian or for Western languages. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // Without a BOM, UTF-16 shows in the zero byte of the first character, which in JSON is always ASCII.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) {
    return new TextDecoder("utf-16le").decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) {
    return new TextDecoder("utf-16be").decode(bytes);
  }
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);

  const latin = Buffer.from(bytes).toString("latin1");
  if (looksRussian(latin)) return new TextDecoder("windows-1251").decode(bytes);
  return latin.replace(/[\x80-\x9f]/g, (character) => WESTERN_EXTRAS.charAt(character.charCodeAt(0) - 0x80));
}

/** Russian words are all high bytes, while accented letters stand among plain ones. */
function looksRussian(latin: string): boolean {
  const words = latin.match(/[A-Za-z\xc0-\xff]{2,}/g)?.filter((word) => /[\xc0-\xff]/.test(word)) ?? [];
  return words.filter((word) => !/[A-Za-z]/.test(word)).length * 2 > words.length;
}
