import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allOperations } from "../../src/api/catalog.ts";
import { versionOf } from "../../src/settings/version.ts";
import { rebased, versionOf as versionInBrowser } from "../../web/editor/paths.ts";
import { pt } from "../../web/text/pt/index.ts";
import { ru } from "../../web/text/ru/index.ts";

const web = join(import.meta.dirname, "../../web");
const source = readdirSync(web, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name) && !/(text\/(pt|ru)\/|freshness\.ts$)/.test(name))
  .map((name) => readFileSync(join(web, name), "utf8"))
  .join("\n");

test("the UI makes every call that an agent can, or one that gives the same", () => {
  const same = {
    get_field_hints: "get_fields",
    get_settings_schema: "get_fields",
    delete_bot: "delete_strategy",
    list_accounts: "get_balances",
    list_bot_states: "get_bot_state",
    wait_approval: "list_approvals",
  };
  const missing = allOperations.map(({ name }) => same[name] ?? name).filter((name) => !source.includes(`"${name}"`));
  expect(missing).toEqual([]);
});

test("every phrase is in use, and its translations have the same places to fill", () => {
  const places = (text: string) => (text.match(/\{\w+\}/g) ?? []).sort().join();
  const phrases = Object.keys(pt);
  expect(phrases.filter((phrase) => !source.includes(JSON.stringify(phrase)))).toEqual([]);
  expect(phrases.filter((phrase) => [pt, ru].some((words) => places(words[phrase]) !== places(phrase)))).toEqual([]);
});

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
