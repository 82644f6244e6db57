import type { Words } from "./words.ts";

export const tester: Words<unknown> = {};
