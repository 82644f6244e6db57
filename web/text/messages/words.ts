import type { Language } from "../language.ts";

/**
 * The words for each code of one of the server's tables. `{name}` is filled with that value, and `{name:money}` names
 * one of the formats in `word.ts`.
 */
export type Words<Table> = Record<keyof Table, Record<Language, string>>;
