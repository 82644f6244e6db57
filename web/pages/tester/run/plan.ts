import type { Input, JsonObject, Output } from "../../../api/types.ts";
import { looseValue } from "../../../editor/paths.ts";
import { splitList } from "../../../text/format.ts";
import { readNumber } from "../../../text/numbers.ts";

export type RunRequest = Input<"tester_estimate">;
type Sides = NonNullable<RunRequest["sides"]>;
type RunKind = "mining" | "single" | "variants" | "stress";

/** A mined parameter: a range, or a list when `values` is there. */
export interface Axis {
  name: string;
  start: string;
  end: string;
  step: string;
  values?: string;
}

export interface Change {
  match: string;
  how: "set" | "mul" | "cap_pct" | "exclude";
  path: string;
  value: string;
}

export interface Variant {
  name: string;
  changes: Change[];
}

/** The run form, as typed. */
export interface Plan {
  kind: RunKind;
  name: string;
  isNamedByUser?: boolean;
  balance: string;
  periods: { start: string; end: string }[];
  sides: Sides;
  eachAlone: boolean;
  axes: Axis[];
  sample: string;
  walksForward: boolean;
  changes: Change[];
  variants: Variant[];
}

/** A date field takes a day; a time of day is kept as text. */
const dayOf = (date: string): string => date.replace(/[T ]00:00(:00)?Z?$/, "");

export function planFrom(config: Output<"get_tester_config">): Plan {
  const axes = (config.parameter_mining ?? []).map(({ name, start, end, step, values }) => ({
    name,
    start: String(start),
    end: String(end),
    step: String(step),
    values: values?.length ? values.join(", ") : undefined,
  }));
  return {
    kind: axes.length > 0 ? "mining" : "single",
    name: config.name_comment ?? "",
    balance: String(config.InitialBalance),
    periods: [{ start: dayOf(config.StartDate), end: dayOf(config.EndDate) }],
    sides: "both",
    eachAlone: config.single_mode === true,
    axes,
    sample: config.monte_carlo ? String(config.monte_carlo) : "",
    walksForward: config.walk_forward?.enabled === true,
    changes: [],
    variants: [
      { name: "A", changes: [] },
      { name: "B", changes: [{ match: "*", how: "set", path: "basic.use_short", value: "false" }] },
    ],
  };
}

/** `name`, or `name-2` and so on, so that each mining has a folder of its own. A period's folder adds its dates. */
export function freeName(name: string, folders: string[]): string {
  const taken = new Set(folders.map((folder) => folder.replace(/(_\d{4}-\d\d-\d\d){2}$/, "")));
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}-${count}`;
  return free;
}

function miningItem({ name, start, end, step, values }: Axis): JsonObject {
  if (values !== undefined) return { name, values: splitList(values).map(looseValue) };
  return { name, start: readNumber(start) ?? start, end: readNumber(end) ?? end, step: readNumber(step) ?? step };
}

/** The config keys that the form holds. */
export function configOf(plan: Plan): JsonObject {
  return {
    name_comment: plan.name,
    StartDate: plan.periods[0]?.start,
    EndDate: plan.periods[0]?.end,
    InitialBalance: readNumber(plan.balance) ?? plan.balance,
    single_mode: plan.eachAlone,
    parameter_mining: plan.axes.filter(({ name }) => name !== "").map(miningItem),
    monte_carlo: looseValue(plan.sample || "0"),
    walk_forward: { enabled: plan.walksForward },
  };
}

export function overridesOf(changes: Change[]): RunRequest["overrides"] {
  return changes.map(({ match, how, path, value }) => {
    if (how === "exclude") return { match, exclude: true };
    // A cap that is no number goes as -1, which the server refuses; left out, it would cap nothing.
    return how === "cap_pct"
      ? { match, cap_pct: readNumber(value) ?? -1 }
      : { match, [how]: { [path]: readNumber(value) ?? looseValue(value) } };
  });
}

export function requestOf(plan: Plan, folder: string, names: string[]): RunRequest {
  const hasPeriods = plan.periods.length > 1 && plan.kind !== "stress";
  const unmined = { parameter_mining: [], monte_carlo: 0, walk_forward: { enabled: false } };
  return {
    folder,
    settings: names.length > 0 ? names : undefined,
    config: { ...configOf(plan), ...(plan.kind !== "mining" && unmined) },
    overrides: plan.changes.length > 0 ? overridesOf(plan.changes) : undefined,
    sides: plan.sides,
    periods: hasPeriods ? plan.periods.map(({ start, end }) => [start, end]) : undefined,
  };
}
