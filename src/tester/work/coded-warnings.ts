import { messages, type Text, textOf } from "../../platform/messages.ts";
import { PLACE, RUN_WARNINGS } from "../../sim/warnings.ts";

export const say = messages({
  warning_of_run: ({ tag, warning }: { tag: string; warning: Text }) => `${tag}: ${textOf(warning)}`,
});

const NUMBERS = new Set(["sum", "times", "leverage", "count", "limit"]);

const PATTERNS = Object.entries(RUN_WARNINGS).map(([code, template]) => ({
  code,
  pattern: new RegExp(`^${template.replaceAll(".", "\\.").replace(PLACE, "(?<$1>.+)")}$`),
}));

/** A simulator's warning with its code, so that a screen can word it. Any other text stays as it is. */
export function codedWarning(text: string): Text {
  const [, tag, rest] = /^(run_\d+_of_\d+): (.+)$/.exec(text) ?? [];
  if (tag && rest) return say.warning_of_run({ tag, warning: codedWarning(rest) });
  for (const { code, pattern } of PATTERNS) {
    const found = pattern.exec(text)?.groups;
    if (!found) continue;
    const values = Object.entries(found).map(([place, value]) => [place, NUMBERS.has(place) ? Number(value) : value]);
    return { code, values: Object.fromEntries(values), text };
  }
  return text;
}
