import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { INVARIANTS } from "../../src/live/engine/invariants.ts";
import { TRANSITIONS } from "../../src/live/engine/order.ts";
import { step } from "../../src/live/engine/step.ts";
import { stepRuns } from "./support/step-run.ts";

afterEach(() => vi.restoreAllMocks());

const seeds = (count: number) =>
  Array.from({ length: count }, (_, index) => 1 + (index % 100) + 1_000 * Math.floor(index / 100));

test("every invariant holds in 2,000 short runs of step alone", () => {
  const results = seeds(2_000).map(stepRuns());
  expect(results.flatMap(({ faults }) => faults)).toEqual([]);
  expect(results.reduce((sum, { orders }) => sum + orders, 0)).toBeGreaterThan(1_000);
});

test("a kept exit with nothing left to fill is not sent again", () => {
  expect([87363, 189802].map(stepRuns()).flatMap(({ faults }) => faults)).toEqual([]);
});

function frozen(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || Object.isFrozen(value)) return value;
  if (value instanceof Map) value.set = value.delete = undefined;
  Object.freeze(value);
  for (const inner of value instanceof Map ? value.values() : Object.values(value)) frozen(inner);
  return value;
}

test("a step changes neither its state nor its event, reads no clock, and gives the same again", () => {
  const outside = [vi.spyOn(Date, "now"), vi.spyOn(Math, "random"), vi.spyOn(globalThis, "setTimeout")];
  let differences = 0;
  const stepWith = (state, event) => {
    const [first, second] = [0, 1].map(() => step(frozen(state), frozen(event)));
    const text = (result) => JSON.stringify([result.effects, [...result.state.pairs.values()], result.state.funds]);
    if (text(first) !== text(second)) differences++;
    return first;
  };
  const faults = seeds(40)
    .map(stepRuns({ stepWith }))
    .flatMap((run) => run.faults);
  expect([faults, differences, outside.flatMap((spy) => spy.mock.calls)]).toEqual([[], 0, []]);
});

test("a step that breaks an invariant sends nothing wrong, and puts its pair on exits only", () => {
  // An order that stays unsent is sent again by a repeated commit, which here comes for one that is already placing.
  const stepWith = (state, event) => {
    const first = step(state, event);
    if (event.type !== "committed" || !first.effects.some(({ type }) => type === "place")) return first;
    return step(first.state, event);
  };
  const [fault] = seeds(20)
    .map(stepRuns({ stepWith }))
    .flatMap((run) => run.faults);
  expect(fault).toMatch(/An invariant is broken, so only exits are sent: an order is sent once/);
});

test("every state of an order can end, and none leads back to being sent", () => {
  const reach = (state: string, seen = new Set<string>()) => {
    for (const next of Object.values(TRANSITIONS[state])) if (!seen.has(next)) reach(next, seen.add(next));
    return seen;
  };
  for (const state of Object.keys(TRANSITIONS).filter((each) => each !== "ended")) {
    expect([reach(state).has("ended"), reach(state).has("unsent")]).toEqual([true, false]);
    expect(reach(state).has("placing")).toBe(state === "unsent");
  }
});

test("the architecture page lists the invariants and the order's transitions as they are", () => {
  const page = readFileSync("docs/architecture.md", "utf8");
  const [, listed] = /### Invariants[\s\S]*?\n\n((?:- .*\n)+)/.exec(page);
  expect(listed.trim().split("\n")).toEqual(Object.keys(INVARIANTS).map((name) => `- ${name}`));
  const moves = Object.entries(TRANSITIONS).flatMap(([from, next]) =>
    Object.values(next).map((to) => `${from} --> ${to}`),
  );
  const drawn = page.match(new RegExp(`\\b(${Object.keys(TRANSITIONS).join("|")}) --> \\w+`, "g"));
  expect(new Set(drawn)).toEqual(new Set(moves));
});
