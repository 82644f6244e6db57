import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { fingerprint, pacedFingerprint } from "../../src/access/digest.ts";
import { isCompiled, knownCheck, rememberCheck } from "../../src/core/pine/scripts.ts";
import { Setup } from "../../src/core/pine/setup.ts";
import { SyntheticFeed } from "../../src/exchanges/paper/synthetic-feed.ts";
import { pacer } from "../../src/platform/pace.ts";
import { ManualClock, promisesSettled } from "../support/clock.ts";
import { startServer, type TestServer } from "../support/server.ts";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});

const SECRET = "a-secret-of-burrow";
const rows = Array.from({ length: 30_000 }, (_, at) => ({ at, note: at % 10_000 === 9999 ? SECRET : "a plain row" }));
const padding = `/* ${"x".repeat(100_000)} */`;

test("a long file is parsed, scrubbed and sent whole", async () => {
  server.services.secrets.add(SECRET);
  const base64 = Buffer.from(`// A comment\n${JSON.stringify({ rows })}`).toString("base64");
  const { text } = await server.rest("parse_settings_file", { name: "long.json", base64 });
  expect(text === JSON.stringify({ content: { rows } }).replaceAll(SECRET, "***")).toBe(true);
});

test("a long reply whose first item is itself long is sent whole", async () => {
  const base64 = Buffer.from(
    JSON.stringify([rows.slice(0, 9000), rows.slice(10_000, 19_000), padding.repeat(6)]),
  ).toString("base64");
  const { body } = await server.rest("parse_settings_file", { name: "nested.json", base64 });
  expect(body.content.map((part) => part.length)).toEqual([9000, 9000, 6 * padding.length]);
});

test("a long body has the errors of a short one, and a key named __proto__ stays data", async () => {
  const check = (body: string) => server.post("/api/scripts/check", body);
  expect((await check(`${padding}\n{"source" 1}`)).body.error).toMatch(/colon expected at line 2, column 11/);
  expect((await check(`${padding} {"source": "x",}`)).body).toMatchObject({ ok: false, errors: [expect.anything()] });
  const inherits = await check(`{"__proto__": {"source": "x", "rows": ${JSON.stringify(rows)}}}`);
  expect(inherits.body.error).toMatch(/Unknown argument "__proto__"/);
});

const many = (count: number, item: unknown) => Array.from({ length: count }, () => item);
const keys = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, 0]));
const onPairs = (count: number) => ({
  name: "wide",
  exchange: { name: "synthetic", account: "none" },
  basic: { strategy: "mrs2", symbols: Object.keys(keys(count)).map((key) => `${key}USDT`) },
});

test.each([
  ["list_log_files", { contains: "x".repeat(16_385) }, 400, "contains: its length must be at most 16384"],
  ["get_audit_log", { operations: many(10_001, "x") }, 400, "operations: its length must be at most 10000"],
  ["import_tester_settings", { settings: many(11, keys(10_000)) }, 413, "more than 100000 values"],
  ["save_tester_settings", { settings: keys(20_001) }, 413, "an object with more than 20000 keys"],
  ["save_tester_settings", { settings: { tags: many(2_000_000, 0) } }, 413, "more than 2000000 values"],
  ["save_strategy", { settings: { tags: many(40_000, "") } }, 413, "more than 500 kB"],
  ["save_strategy", { settings: onPairs(2000) }, 413, "Its 2000 bots would hold more than 30 MB"],
  ["update_config", { config: { chart: keys(1001) } }, 413, "an object with more than 1000 keys"],
])("%s refuses what is past a limit", async (name, given, status, cause) => {
  const reply = await (status === 400 ? server.tryTool(name, given) : server.rest(name, given));
  expect([reply.status, reply.body.error]).toEqual([status, expect.stringContaining(cause)]);
});

test("the tester's config and settings can fill their files, but such a setting cannot go live", async () => {
  const values = Array.from({ length: 200_000 }, (_, at) => at + 1);
  const axis = { name: "settings[*].mrs2.ma_long.len", values };
  const saveConfig = (config: object) => server.rest("save_tester_config", { config });
  expect((await saveConfig({ parameter_mining: [axis] })).status).toBe(200);
  expect((await server.rest("get_tester_config")).body.parameter_mining[0].values).toHaveLength(200_000);
  expect((await saveConfig({ other: "x".repeat(8 * 2 ** 20) })).body.error).toContain("would be over 8388608 bytes");
  await saveConfig({ parameter_mining: [] });

  const settings = { ...onPairs(1), mrs2: {}, notes: "x".repeat(600_000) };
  expect((await server.rest("save_tester_settings", { settings })).status).toBe(200);
  expect((await server.rest("get_tester_settings", { name: "wide" })).body.notes).toHaveLength(600_000);
  await server.tool("save_account", { settings: { name: "paper", exchange: "synthetic", mode: "paper" } });
  const live = await server.rest("create_strategy_from_tester", { name: "wide", account: "paper" });
  expect([live.status, live.body.error]).toEqual([413, expect.stringContaining("would take more than 500 kB")]);
});

test("large bodies take turns, and a small one passes them", async () => {
  const upload = (bytes: number) => {
    const headers = { ...server.headers, "content-type": "application/json", "content-length": bytes };
    const sending = request(`${server.url}/api/scripts/check`, { method: "POST", headers });
    const status = once(sending, "response").then(([response]) => response.resume().statusCode);
    const body = '{"source":"x"}'.padEnd(bytes);
    // Its write ends only once the server has begun to read.
    const begun = new Promise((resolve) => sending.write(body.slice(0, -1), resolve));
    return { begun, status, end: () => sending.end(" ") };
  };
  const first = upload(16_000_000);
  await first.begun;
  const second = upload(1_000_000);
  second.end();
  expect((await server.rest("check_script", { source: "x" })).status).toBe(200);
  expect(await Promise.race([second.status, sleep(500, "waits")])).toBe("waits");
  first.end();
  expect(await Promise.all([first.status, second.status])).toEqual([200, 200]);
});

test("a large snapshot reaches research and comes back whole", async () => {
  const draft = await server.tool("draft_tester_settings", {
    exchange: "synthetic",
    strategy: "dc",
    symbol: "BTCUSDT",
  });
  const content = { settings: [{ ...draft, rows: rows.slice(0, 9000) }], tester_config: { InitialBalance: 7 } };
  expect((await server.rest("save_tester_file", { path: "large.json", content })).body).toMatchObject({
    created: true,
  });
  const { text } = await server.rest("get_tester_file_content", { path: "large.json", root: "runs" });
  expect(text === JSON.stringify(content)).toBe(true);
});

test("an MCP request is large only by one tool call's arguments", async () => {
  const send = (message: unknown) =>
    server.post("/mcp", JSON.stringify(message), { accept: "application/json, text/event-stream" });
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  for (const message of [many(10_000, ping), { ...ping, params: { rows } }]) {
    expect(await send(message)).toMatchObject({ status: 413, body: { error: expect.stringContaining("200 kB") } });
  }
  expect(await server.tool("check_script", { source: padding.repeat(3) })).toMatchObject({ ok: false });
});

test("a live strategy's script is not compiled on the bots' thread after other scripts have filled the memory", async () => {
  const source = '//@version=6\nstrategy("Pinned")\nplot(close)';
  const [exchange, basic] = [
    { name: "synthetic", account: "none" },
    { strategy: "pine", symbol: "BTCUSDT" },
  ];
  await server.tool("save_strategy", {
    settings: { name: "pinned", is_runing: true, exchange, basic, pine: { source } },
  });
  const outline = { found: "other", bars: 1 };
  const other = { source: source.replace("Pinned", "Other"), inputs: {}, size_from: "script" };
  for (let at = 0; at <= 20_000; at++)
    new Setup(other, { exchange: "synthetic", symbol: `${at}`, timeFrame: "1h" }).adopt(outline);
  for (let at = 0; at <= 2000; at++) rememberCheck(`// ${at}`, { hash: `${at}`, errors: [] });
  expect(knownCheck(other.source)).toBeUndefined();

  await server.tool("pause_bot", { account: "none", strategy: "pinned" });
  expect((await server.tool("get_strategy", { strategy: "pinned" })).is_runing).toBe(false);
  expect(isCompiled(source)).toBe(false);
});

test("every generated pair is told its closed minute, though not all in one go", async () => {
  const clock = new ManualClock("2026-01-05T00:00:30Z", promisesSettled);
  const feed = new SyntheticFeed(clock);
  const told: number[] = [];
  let inFirstGo: Promise<number> | undefined;
  const hear = (event) => {
    told.push(event.candle.openMs);
    inFirstGo ??= Promise.resolve().then(() => told.length);
  };
  for (let at = 0; at < 60; at++) feed.watch(`C${at}USDT`, hear);
  await clock.advance(30_000);
  expect(told).toEqual(many(60, Date.parse("2026-01-05T00:00:00Z")));
  expect(await inFirstGo).toBeLessThan(60);
});

test("the audit log keeps the start of a long call, without its secrets", async () => {
  const settings = [{ name: "first", api_key: "unknown-to-burrow", comment: SECRET, rows }];
  server.services.secrets.add(SECRET);
  await server.rest("import_tester_settings", { settings });
  const [{ arguments: shown }] = await server.tool("get_audit_log", { limit: 1 });
  expect(shown.cut).toHaveLength(16_000);
  expect(shown.cut).toMatch(/^{"settings":\[{"name":"first","api_key":"\*\*\*","comment":"\*\*\*","rows":\[{"at":0,/);
});

test("a long call's fingerprint is the one that a stored idempotency key has", async () => {
  const call = ["import", { z: { rows, b: 1, 10: 1, 9: 1 }, a: [{ y: 1, x: 2 }] }];
  expect(await pacedFingerprint(call, pacer())).toBe(fingerprint(call));
});
