import { z } from "zod";
import { findStrategy } from "../../core/strategies/index.ts";
import { AppError } from "../../platform/errors.ts";
import { formatPath, type Path, startsWith } from "../paths.ts";
import { fieldsOf } from "../reading/shape.ts";
import { conditionsOf, describeCondition, ownConditions } from "../rules/conditions.ts";
import { describeUnknownCode } from "../rules/warnings.ts";
import { codeInAnyCase, SECTION_CODES } from "../schema/sections.ts";
import { SHAPES } from "../schema/shapes.ts";

const SHARED_SECTIONS = ["exchange", "basic", "options"];

export const strategyDescription = z.object({
  strategy: z.string(),
  type: z.enum(["trend", "counter-trend"]).nullable().describe("Null for a strategy that burrow lacks"),
  sections: z.array(z.string()),
  ignored_sections: z.array(z.string()),
  position_filter: z.boolean().describe("Whether the filter section applies"),
  supported_in_tester: z.boolean(),
  conditional_fields: z.array(z.object({ fields: z.array(z.string()), active_when: z.string() })),
  notes: z.array(z.string()),
  tester_ignores: z.array(z.string()),
  shared_fields: z.array(z.string()),
});
export type StrategyDescription = z.output<typeof strategyDescription>;

/** What a strategy reads and what it does not, from the field rules that also produce the warnings. */
export function describeStrategy(text: string): StrategyDescription {
  const code = codeInAnyCase(text);
  if (code === undefined) throw new AppError(404, describeUnknownCode(text));
  const strategy = findStrategy(code);
  const others = SECTION_CODES.filter((other) => other !== code);
  const ignored: Path[] = [];
  const guarded: string[] = [];
  const fieldsByCondition = new Map<string, string[]>();

  for (const [path, shape] of fieldsOf(SHAPES.strategy)) {
    if (others.includes(String(path[0])) || ignored.some((parent) => startsWith(path, parent))) continue;
    const { role, liveOnly } = shape.info;
    const conditions = ownConditions(shape, path);
    if (role || liveOnly) {
      ignored.push(path);
      // The values behind a guarded switch need no mention of their own.
      const isSwitch = conditions.every((condition) => condition.path[0] === "basic");
      if (role === "guarded" && isSwitch) guarded.push(formatPath(path));
    } else if (conditions.length > 0) {
      const when = conditionsOf(SHAPES.strategy, path).map(describeCondition).join(" and ");
      fieldsByCondition.set(when, [...(fieldsByCondition.get(when) ?? []), formatPath(path)]);
    }
  }
  return {
    strategy: code,
    type: strategy?.kind ?? null,
    sections: [...SHARED_SECTIONS, code],
    ignored_sections: ["filter", ...others],
    position_filter: false,
    supported_in_tester: strategy !== undefined,
    conditional_fields: [...fieldsByCondition].map(([active_when, fields]) => ({ fields, active_when })),
    notes: [
      strategy?.notes ?? describeUnknownCode(code),
      "On means true, non-zero or non-empty.",
      `Live, it refuses to play unless these keep their defaults: ${guarded.join(", ")}.`,
    ],
    tester_ignores: ignored.map(formatPath),
    shared_fields: SHARED_SECTIONS.map((section) => `${section}.*`),
  };
}
