import { argumentsOf, jsonSchemaOf } from "../../src/api/json-schema.ts";
import { draftStrategy } from "../../src/settings/index.ts";

export const SHORT_RUN = { StartDate: "2026-01-05", EndDate: "2026-01-06", WarmupDays: 1, max_parallel_runs: 1 };

const draft = (name, account) =>
  draftStrategy({ name, account, exchange: "synthetic", symbol: "ETHUSDT", strategy: "mrs2" });

/**
 * Arguments that an operation accepts on the desk of `trading-desk.ts`, aimed at one account and its bot. They go by
 * the argument's name and type, so a new operation is covered without a line here.
 */
export function sampleArguments(operation, { account = "main", strategy = "bot" } = {}) {
  const isDraft = operation.name.startsWith("draft_");
  const byName = {
    account,
    strategy: isDraft ? "mrs2" : strategy,
    name: "sample",
    new_name: "sample copy",
    exchange: "synthetic",
    symbol: "BTCUSDT",
    size: 0.01,
    percent: 50,
    config: operation.name === "update_config" ? { name: "sample" } : SHORT_RUN,
    settings: {
      save_account: { name: account, exchange: "synthetic", mode: "paper" },
      import_tester_settings: [draft("imported", account)],
    }[operation.name],
    runs: [{ name: "sample", settings: ["*"] }],
    folders: ["a", "b"],
    from: "",
    base64: btoa("{}"),
  };
  const byType = (name, schema) => {
    if (schema.enum || schema.const) return schema.const ?? schema.enum[0];
    const object = name === "settings" ? draft("sample", account) : {};
    return { number: 1, integer: 1, boolean: true, array: ["sample"], object }[schema.type] ?? "sample";
  };
  const required = jsonSchemaOf(operation.input).required ?? [];
  const wanted = Object.entries(argumentsOf(operation)).filter(
    ([name]) => required.includes(name) || ["account", "settings", operation.body, isDraft && "symbol"].includes(name),
  );
  return Object.fromEntries(wanted.map(([name, schema]) => [name, byName[name] ?? byType(name, schema)]));
}

/** A tool call as bare JSON-RPC: far cheaper than a client where there are thousands, and it shows an HTTP refusal. */
export async function callOverMcp(client, name: string, given: object, headers = {}) {
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: given } };
  const reply = await client.post("/mcp", request, { accept: "application/json, text/event-stream", ...headers });
  if (reply.status !== 200) return reply;
  const { result, error } = JSON.parse(/^data: (.+)$/m.exec(reply.text)[1]);
  if (error) return { status: error.code === -32602 ? 404 : 500, text: error.message };
  const { text } = result.content[0];
  return { status: result.isError ? Number(/^HTTP (\d+)/.exec(text)[1]) : 200, text };
}
