import { data } from "./data.ts";
import { settings } from "./settings.ts";
import { tester } from "./tester.ts";
import type { Words } from "./words.ts";

/** The server's messages by area. A code stands in one area only. */
export const AREAS: Words<Record<string, unknown>>[] = [data, settings, tester];
