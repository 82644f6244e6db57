import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { strategies } from "../../src/core/strategies/index.ts";
import { describeFields } from "../../src/settings/describe/fields.ts";
import { SECTION_CODES } from "../../src/settings/schema/sections.ts";

const page = join(import.meta.dirname, "../../docs/settings.md");
const code = (text) => `\`${text}\``;
const topOf = (field) => field.path.split(/[.[]/)[0];

function meaningOf(field) {
  const marks = [field.role !== "unknown" && field.role, field.file_only && "file only"].filter(Boolean);
  const choices = field.choices ? `: ${field.choices.map(code).join(", ")}` : "";
  const hint = field.hint
    .replace(/^(Long|Short): (.)/, (_, _side, first) => first.toUpperCase())
    .replace(/\. (No effect in burrow|Not supported)$/, "")
    .replace(/\S*<path>/g, code);
  return `${marks.map((mark) => `*(${mark})* `).join("")}${hint}${choices}`;
}

function defaultOf(field) {
  if (field.required) return field.type === "date" ? "the last 90 days" : "required";
  return field.default === undefined || field.item_type === "object" ? "" : code(JSON.stringify(field.default));
}

/** Fields that mean the same, such as a side's twin, share a row. */
function table(fields, prefix = "") {
  const rows = new Map();
  for (const field of fields) {
    const key = `${meaningOf(field)} ${field.type === "object" ? field.path : ""}`;
    rows.set(key, [...(rows.get(key) ?? []), field]);
  }
  const lines = [...rows.values()].map((alike) => {
    const defaults = alike.map(defaultOf);
    const keys = alike.map((field) => code(field.path.slice(prefix.length)));
    return `| ${keys.join(", ")} | ${new Set(defaults).size > 1 ? defaults.join(", ") : defaults[0]} | ${meaningOf(alike[0])} |`;
  });
  return ["| Key | Default | Meaning |", "|---|---|---|", ...lines].join("\n");
}

function reference() {
  const fields = describeFields("settings", "en");
  const inside = (section) =>
    table(
      fields.filter((field) => field.path.startsWith(`${section}.`)),
      `${section}.`,
    );
  const shared = ["exchange", "basic", "options"];
  const guards = "Any other key here is guarded.";
  return [
    "## The program",
    table(describeFields("settings_program", "en")),
    "## An account",
    table(describeFields("account", "en")),
    "## The tester's config",
    table(describeFields("config_tester", "en")),
    "## A strategy",
    table(fields.filter((field) => ![...shared, ...SECTION_CODES].includes(topOf(field)))),
    ...shared.flatMap((section) => [`### ${code(section)}`, inside(section)]),
    ...strategies.flatMap((one) => [
      `### ${code(one.code)}`,
      one.guardsOtherKeys ? `${one.notes} ${guards}` : one.notes,
      inside(one.code),
    ]),
  ].join("\n\n");
}

test("docs/settings.md lists the fields as the schemas have them", async () => {
  const [written] = /^.*?<!-- Generated .*?-->/s.exec(readFileSync(page, "utf8"));
  await expect(`${written}\n\n${reference()}\n`).toMatchFileSnapshot(page);
});
