import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { allOperations } from "../../src/api/catalog.ts";
import { startServer } from "../support/server.ts";
import { operationsPage } from "./operations-page.ts";
import { breakages } from "./surface.ts";

// After adding to the API: npx vitest run test/compatibility --update, which rewrites the reference page.

const textOf = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const released = () => ({
  openapi: JSON.parse(textOf("released/openapi.json")),
  tools: JSON.parse(textOf("released/tools.json")),
});

let current: object;
beforeAll(async () => {
  const server = await startServer();
  current = {
    openapi: (await server.get("/api/openapi.json")).body,
    tools: (await (await server.mcp()).listTools()).tools,
  };
});

test("hamster-bot's 87 tools are there, with their marks, scopes and routes", () => {
  const promised = textOf("hamster-bot-tools.txt").trim().split("\n").slice(1);
  const offered = current.tools.map(({ name, annotations: { readOnlyHint, destructiveHint } }) => {
    const { scope, route } = allOperations.find((operation) => operation.name === name);
    const mark = { "true false": "R", "false false": "W", "false true": "D" }[`${readOnlyHint} ${destructiveHint}`];
    return `${name} ${mark} ${scope} ${route}`;
  });
  expect(promised.filter((line) => !offered.includes(line))).toEqual([]);
  expect(["R", "W", "D"].map((mark) => promised.filter((line) => line.includes(` ${mark} `)).length)).toEqual([
    42, 20, 25,
  ]);
});

test("nothing that was released has gone", () => {
  expect(breakages(released(), current)).toEqual([]);
});

test("the check sees each kind of breakage", () => {
  const broken = structuredClone(current);
  delete broken.openapi.paths["/api/audit"];
  delete broken.openapi.paths["/api/access"].get.responses[200].content["application/json"].schema.properties.approval;
  broken.tools = broken.tools.filter(({ name }) => name !== "get_my_access");
  const { inputSchema } = broken.tools.find(({ name }) => name === "get_audit_log");
  delete inputSchema.properties.since;
  inputSchema.required = ["limit"];
  expect(breakages(current, broken).sort()).toEqual([
    "GET /api/access lost reply.approval",
    "GET /api/audit is gone",
    "tool get_audit_log lost arguments.since",
    "tool get_audit_log now requires limit",
    "tool get_my_access is gone",
  ]);
});

test("the reference page is current", async () => {
  await expect(operationsPage(current.tools)).toMatchFileSnapshot("../../docs/operations.md");
});
