import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ManualClock } from "../support/clock.ts";
import { startServer, type TestClient, type TestServer } from "../support/server.ts";

const clock = new ManualClock("2026-01-05T00:00:00Z");
const reports: Record<string, string> = {};
let server: TestServer;
let agent: TestClient;

const listener = (name: string, account: string, symbol = "ETHUSDT") => ({
  name,
  is_runing: true,
  exchange: { name: "synthetic", account },
  basic: { strategy: "webhook", symbol, lot_long: 1 },
});

beforeAll(async () => {
  server = await startServer({ clock });
  for (const name of ["Mine", "Theirs"]) {
    await server.tool("save_account", { settings: { name, exchange: "synthetic", mode: "paper" } });
    await server.tool("save_strategy", { settings: listener(name, name) });
    await server.post((await server.rest("create_webhook", { strategy: name })).body.path, "long");
  }
  for (let step = 0; step < 16; step++) {
    await server.services.fleet.settled();
    await clock.advance(15_000);
  }
  for (const name of ["Mine", "Theirs"]) {
    reports[name] = (await server.tool("compare_live_to_tester", { account: name, strategy: name })).report_path;
  }
  agent = await server.withToken({ scope: "trade", accounts: ["mine"] });
});

test("a comparison's report is its account's alone, however its path is spelled", async () => {
  const statuses = async (client: TestClient, path: string) => [
    (await client.get(`/tester-report/${path}`)).status,
    (await client.rest("read_tester_file", { path })).status,
    (await client.tryTool("read_tester_file", { path: `./${path.toUpperCase()}` })).status,
    (await client.tryTool("list_tester_files", { path: path.split("/")[0] })).status,
  ];
  expect(await statuses(agent, reports.Mine)).toEqual([200, 200, 200, 200]);
  expect(await statuses(agent, reports.Theirs)).toEqual([403, 403, 403, 403]);
  expect(await statuses(server, reports.Theirs)).toEqual([200, 200, 200, 200]);
  for (const name of ["delete_tester_file", "send_tester_report_to_telegram", "get_tester_file_content"]) {
    expect((await agent.rest(name, { path: reports.Theirs })).status, name).toBe(403);
  }
  expect((await agent.rest("delete_tester_file", { path: "live_Theirs" })).status).toBe(403);
});

test("the list of reports leaves it out, but not a run that is named like one", async () => {
  const run = join(server.services.folder.reports, "live_idea");
  mkdirSync(run);
  writeFileSync(join(run, "reports_history.csv"), "");
  const { total, items } = await agent.tool("list_tester_files");
  expect([total, items.map(({ name }) => name).sort()]).toEqual([2, ["live_Mine", "live_idea"]]);
});

test("the tester replays only the alerts of the token's own accounts", async () => {
  const config = { StartDate: "2026-01-05", EndDate: "2026-01-05T00:04:00", WarmupDays: 1 };
  const request = (source: string) => ({ config, overrides: [{ set: { "webhook.replay_from": source } }] });
  await agent.tool("save_tester_settings", { settings: listener("replay", "Mine") });
  const trades = async (client: TestClient, source: string) =>
    (await client.tool("tester_run_single", { ...request(source), wait_seconds: 200 })).stats.TotalTrades;
  expect([await trades(agent, "Theirs"), await trades(agent, "Mine"), await trades(server, "Theirs")]).toEqual([
    0, 1, 1,
  ]);

  const starts = {
    tester_estimate: request("Theirs"),
    tester_run_batch: { runs: [request("Theirs")] },
    tester_run_mining: { ...request("Theirs"), queue: true },
    tester_run_stress: { ...request("Theirs"), queue: true },
  };
  for (const [name, given] of Object.entries(starts)) {
    expect((await agent.rest(name, given)).text, name).toContain("no alerts are recorded");
  }
  await agent.tool("tester_stop", { full: true, clear_queue: true });
});

test("a scoped token cannot send a bot's or an account's alerts to another chat", async () => {
  const settings = { ...listener("Mine", "Mine"), tg_notification: { id_chat: 5 } };
  expect((await agent.tryTool("save_strategy", { settings })).status).toBe(403);
  await agent.tool("save_tester_settings", { settings: { ...settings, name: "elsewhere" } });
  expect((await agent.tryTool("create_strategy_from_tester", { name: "elsewhere", account: "Mine" })).status).toBe(403);
  const admin = await server.withToken({ scope: "owner" });
  const account = { name: "Mine", exchange: "synthetic", telegram_id: 5 };
  expect((await admin.tryTool("save_account", { settings: account })).status).toBe(403);

  await server.tool("save_strategy", { settings });
  expect((await agent.tryTool("save_strategy", { settings })).status).toBe(200);
});

test("alerts stay their account's when a strategy of the same name is made on another", async () => {
  await server.tool("delete_strategy", { strategy: "Theirs", full: true });
  await agent.tool("save_strategy", { settings: { ...listener("Theirs", "Mine", "SOLUSDT"), is_runing: false } });
  const total = async (client: TestClient, strategy: string) =>
    (await client.tool("list_webhook_alerts", { strategy })).total;
  expect([await total(agent, "Theirs"), await total(agent, "Mine"), await total(server, "Theirs")]).toEqual([0, 1, 1]);
  expect((await agent.tool("list_webhook_alerts", { strategy: "Theirs" })).alerts).toEqual([]);
});
