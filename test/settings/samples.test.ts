import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  buildGrid,
  parseJson,
  readStrategy,
  readTesterConfig,
  strategyBlockers,
  strategyWarnings,
  testerConfigWarnings,
} from "../../src/settings/index.ts";
import { readProgram } from "../../src/settings/read.ts";
import { lacksShared, sharedPath } from "../support/shared.ts";

const load = (name) => parseJson(readFileSync(sharedPath("samples", name)), name);

function read(name, json) {
  if (name.startsWith("strategy")) return readStrategy(json, "live");
  return name.startsWith("config_tester") ? readTesterConfig(json, 0) : readProgram(json);
}

describe.skipIf(lacksShared("samples"))("hamster-bot's own files", () => {
  test("each survives a round trip with every key and value", () => {
    const names = readdirSync(sharedPath("samples")).filter((name) => name.endsWith(".json"));
    expect(names.length).toBeGreaterThanOrEqual(7);
    for (const name of names) {
      const original = JSON.parse(readFileSync(sharedPath("samples", name), "utf8").replace(/^\uFEFF/, ""));
      const written = JSON.stringify(read(name, load(name)));
      expect(JSON.parse(written), name).toMatchObject(original);
      expect(JSON.stringify(read(name, JSON.parse(written))), name).toBe(written);
    }
  });

  test.each(["strategy-mrs2-long.json", "strategy-mrs3.json"])(
    "%s may play, and has no key that burrow lacks",
    (name) => {
      const settings = read(name, load(name));
      expect(strategyBlockers(settings)).toEqual([]);
      expect(strategyWarnings(settings, "live").join()).not.toContain("does not know");
    },
  );

  test.each([
    ["config_tester-mining.json", 65_664],
    ["config_tester-mining-older.json", 3648],
    ["config_tester-single.json", 1],
  ])("%s has %d combinations", (name, count) => {
    const config = read(name, load(name));
    const { grid, warnings } = buildGrid(config, [read("strategy", load("strategy-mrs2-long.json"))]);
    expect([grid.count, warnings]).toEqual([count, []]);
    expect(testerConfigWarnings(config).join()).not.toContain("does not know");
  });
});
