import type { Message } from "../../platform/messages.ts";
import { parsePath, valueAt } from "../paths.ts";
import { say } from "./messages.ts";

type Compared = {
  path: string;
  value: number;
  other: string;
  other_value: number;
};

/** Two numbers of some settings, as the warnings that compare them take them. */
export function compared(settings: unknown, path: string, other: string): Compared {
  const at = (text: string): number => Number(valueAt(settings, parsePath(text) ?? []));
  return { path, value: at(path), other, other_value: at(other) };
}

/** Warns when the first is above the second, unless that is 0, which is off. */
export function usuallyLess(settings: unknown, path: string, other: string, strictly?: "strictly"): Message[] {
  const both = compared(settings, path, other);
  const isAbove = strictly ? both.value >= both.other_value : both.value > both.other_value;
  return both.other_value > 0 && isAbove ? [say.usually_less(both)] : [];
}
