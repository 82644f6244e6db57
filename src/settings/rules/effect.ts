import { formatPath, type Path, valueAt } from "../paths.ts";
import type { Shape } from "../reading/shape.ts";
import { SECTION_CODES } from "../schema/sections.ts";
import { SHAPES } from "../schema/shapes.ts";
import type { Venue } from "../schema/strategy.ts";
import { conditionsOf, describeCondition, holds, shapesAlong } from "./conditions.ts";

export const NOT_SUPPORTED = "burrow does not support it";
export const UNKNOWN_KEY = "burrow does not know the key";

/** Settings of some kind, and where they are used. */
export interface Subject {
  shape: Shape;
  settings: unknown;
  venue: Venue;
  /** Paths whose value changes from run to run, so that a switch among them may be on. */
  varied?: ReadonlySet<string>;
}

export function isOtherSection({ shape, settings, varied }: Subject, key: unknown): boolean {
  if (shape !== SHAPES.strategy || varied?.has("basic.strategy")) return false;
  return SECTION_CODES.includes(String(key)) && key !== valueAt(settings, ["basic", "strategy"]);
}

/** Why a field is not read at all as things stand, whatever its role. */
export function whyIdle(subject: Subject, path: Path): string | undefined {
  const { shape, settings, varied } = subject;
  if (isOtherSection(subject, path[0])) return `basic.strategy is ${valueAt(settings, ["basic", "strategy"])}`;
  const failed = conditionsOf(shape, path).find(
    (condition) => !holds(condition, settings) && !varied?.has(formatPath(condition.path)),
  );
  return failed && describeCondition({ ...failed, on: !failed.on });
}

/** Why a field's value changes nothing, worded to follow "because"; undefined when it has an effect. */
export function whyNoEffect(subject: Subject, path: Path): string | undefined {
  const idle = whyIdle(subject, path);
  if (idle) return idle;
  const along = shapesAlong(subject.shape, path);
  const role = along.findLast((shape) => shape.info.role)?.info.role;
  if (role === "guarded") return NOT_SUPPORTED;
  if (role === "inert") return "burrow has no use for it";
  if (role === "unknown") return "its meaning in hamster-bot is unknown";
  if (along.length < path.length) return UNKNOWN_KEY;
  const isLiveOnly = along.some((shape) => shape.info.liveOnly);
  return isLiveOnly && subject.venue === "tester" ? "the tester does not model it" : undefined;
}
