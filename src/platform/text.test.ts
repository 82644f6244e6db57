import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText } from "./text.ts";

const RUSSIAN = ["Бот", "ЛОНГ", "шорт_1", "её", "№1 эфир", "Моя стратегия на BTC"];
const WESTERN = ["média", "ação", "Größe", "é €", "1\xa0200", "POSIÇÃO", "«à»"];
const cases: [string, string[], boolean][] = [
  ["windows-1251", RUSSIAN, false],
  ["windows-1252", WESTERN, false],
  ...["utf-8", "utf-16le", "utf-16be"].flatMap((encoding) =>
    [true, false].map((addBOM): [string, string[], boolean] => [encoding, [...RUSSIAN, ...WESTERN, "🐹"], addBOM]),
  ),
];

test.each(cases)("one name among English keys reads back from %s", (encoding, names, addBOM) => {
  const files = names.map((name) => `{${'"use_long": true, "time_frame": "1h", '.repeat(100)}"name": "${name}"}`);
  expect(files.map((text) => decodeText(iconv.encode(text, encoding, { addBOM })))).toEqual(files);
});
