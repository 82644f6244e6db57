import { preferences, Store } from "../store.ts";
import type { pt } from "./pt/index.ts";

/** The English text is the key, so a phrase that a dictionary lacks fails the type check. */
export type Phrase = keyof typeof pt;
export type Dictionary = Record<Phrase, string>;

export const LANGUAGES = { en: "English", pt: "Português", ru: "Русский" } as const;
export type Language = keyof typeof LANGUAGES;

const LOADERS: Record<Language, () => Promise<Dictionary | undefined>> = {
  en: async () => undefined,
  pt: async () => (await import("./pt/index.ts")).pt,
  ru: async () => (await import("./ru/index.ts")).ru,
};

export const language = new Store<Language>("en");
let dictionary: Dictionary | undefined;

/** Translates a phrase, and fills its `{places}`. */
export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  return (dictionary?.[phrase] ?? phrase).replace(/\{(\w+)\}/g, (place, key: string) => String(values[key] ?? place));
}

const isLanguage = (code: string | undefined): code is Language => Object.hasOwn(LANGUAGES, code ?? "");

async function speak(code: Language): Promise<void> {
  dictionary = await LOADERS[code]();
  document.documentElement.lang = code;
  language.set(code);
}

export async function chooseLanguage(code: Language): Promise<void> {
  await speak(code);
  preferences.set("language", code);
}

/** The chosen language, or else the browser's. English stays if a dictionary cannot be fetched. */
export async function restoreLanguage(): Promise<void> {
  const wanted = [preferences.get("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
  await speak(wanted.find(isLanguage) ?? "en").catch(() => {});
}
