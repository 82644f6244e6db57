import { expect, test } from "vitest";
import { versionOf } from "../../src/settings/version.ts";
import { rebased, versionOf as versionInBrowser } from "../../web/editor/paths.ts";

test("the browser works out the version that the server expects", () => {
  const settings = { name: "Ação «тест» 🐹", basic: { leverage: 1e-7 }, tags: [] };
  expect(versionInBrowser(settings)).toBe(versionOf(settings));
});

test("edits laid over a changed file keep both sides' changes, and ours where they meet", () => {
  const base = { a: { x: 1, y: 1, z: 1 }, list: [1] };
  const ours = { a: { x: 2, y: 1, z: 2 }, list: [1, 2] };
  const theirs = { a: { x: 1, y: 3, z: 3 }, list: [1], added: true };
  expect(rebased(base, ours, theirs)).toEqual({ a: { x: 2, y: 3, z: 2 }, list: [1, 2], added: true });
});
