import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { expect, test } from "vitest";

const root = resolve(import.meta.dirname, "..");
const layers =
  "cli mcp api access admin comparison tester reports live exchanges data sim settings core platform".split(" ");
const pure = ["core", "sim"];
const importPattern = /\b(?:import|export)\s+(type\s)?[^"';]*?\bfrom\s*"([^"]+)"|\bimport\s*\(?\s*"([^"]+)"/g;

function layerOf(file: string) {
  const [top, layer] = relative(root, file).split(sep);
  return top === "src" ? layer : top;
}

function faultsIn(file: string, text: string) {
  const from = layerOf(file);
  return [...text.matchAll(importPattern)].flatMap(([, typeOnly, named, bare]) => {
    const target = named ?? bare;
    const fault = [`${relative(root, file)} imports ${target}`];
    if (!target.startsWith(".")) return pure.includes(from) && target !== "zod" ? fault : [];
    const to = layerOf(resolve(dirname(file), target));
    if (to === from) return [];
    if (from === "web") return to === "api" && typeOnly ? [] : fault;
    if (pure.includes(from) && to === "platform") return fault;
    return layers.includes(from) && layers.indexOf(to) > layers.indexOf(from) ? [] : fault;
  });
}

test("imports point down the layers only", () => {
  const files = ["src", "web"]
    .filter((top) => existsSync(join(root, top)))
    .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => join(root, top, name)))
    .filter((file) => /\.tsx?$/.test(file) && !file.endsWith(".test.ts"));
  expect(files.length).toBeGreaterThan(20);
  expect(files.flatMap((file) => faultsIn(file, readFileSync(file, "utf8")))).toEqual([]);
});

test.each([
  ["src/data/a.ts", 'import { b } from "../live/b.ts";'],
  ["src/data/a.ts", 'const b = await import("../api/b.ts");'],
  ["src/sim/a.ts", 'import {\n  b,\n} from "../platform/b.ts";'],
  ["src/core/a.ts", 'import { readFile } from "node:fs";'],
  ["web/a.ts", 'import { b } from "../src/api/b.ts";'],
  ["web/a.ts", 'import type { B } from "../src/live/b.ts";'],
])("the check refuses %s with %s", (file, text) => {
  expect(faultsIn(join(root, file), text)).toHaveLength(1);
});
