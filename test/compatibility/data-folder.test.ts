import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { systemClock } from "../../src/platform/clock.ts";
import { until } from "../platform/support.ts";
import { startServer } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";

const released = join(import.meta.dirname, "released");
const versions = readdirSync(released).filter((name) => name.startsWith("data-"));

test("a released data folder is kept", () => {
  expect(versions).toContain("data-0.1.0");
});

test.each(versions)("%s opens whole, and goes on working", async (version) => {
  const expected = JSON.parse(readFileSync(join(released, version, "expected.json"), "utf8"));
  const dir = tempFolder();
  cpSync(join(released, version, "folder"), dir, { recursive: true });
  // Time goes on from when it was written, so that nothing in it has expired or filled since.
  const shiftMs = Date.parse(expected.written_utc) - Date.now();
  const server = await startServer({ dir, clock: { ...systemClock, now: () => Date.now() + shiftMs } });
  expect(await server.tool("get_account_info", { account: "paper" })).toMatchObject({ ok: true });

  // A reply may gain keys, but keeps every one that it had.
  for (const { tool, given, reply } of expected.calls) {
    expect({ [tool]: await server.tool(tool, given) }).toMatchObject({ [tool]: reply });
  }
  expect(server.services.settings.accounts.get("paper")).toMatchObject(expected.keys);
  expect(await server.as(expected.reader).tool("get_my_access")).toMatchObject({ scope: "read" });
  expect((await server.as(undefined).post(expected.webhook, { action: "close" })).status).toBe(200);

  // Its one position is under a paused bot, and that is all that may be wrong.
  const errors = await server.tool("get_errors");
  expect(errors.filter(({ message }) => !message.includes("since the bot is paused"))).toEqual([]);

  const mined = (await server.rest("tester_searches")).body.find(({ report_folder }) => report_folder === "mined");
  expect(await server.tool("tester_search", { search_id: mined.search_id })).toMatchObject({
    kind: "mining",
    runs_done: 4,
    verdict: { reasons: [expect.stringContaining("4 trials")] },
  });

  const { stats, snapshot_path } = expected.calls.find(({ tool }) => tool === "tester_wait").reply;
  expect(stats.TotalTrades).toBeGreaterThan(0);
  const again = await server.tool("tester_run_single", { settings: ["waves"], wait_seconds: 100 });
  expect(again.stats).toEqual(stats);
  await server.tool("tester_run_snapshot", { path: snapshot_path });
  await until(async () => !(await server.tool("tester_status")).run.active);
  expect((await server.tool("tester_status")).run).toMatchObject({ status: "Completed", runs_done: 1 });
  const row = { report_folder: "mined", run_tag: "run_004_of_004", name: "waves", new_name: "later" };
  await server.tool("create_strategy_from_tester", { ...row, account: "paper" });
  expect((await server.tool("get_strategy", { strategy: "later" })).mrs2.ma_long.len).toBe(6);

  await server.tool("play_bot", { account: "paper", strategy: "held" });
  await server.tool("delete_strategy", { strategy: "held", full: true });
  expect(await server.tool("list_orders")).toEqual([]);
  await server.stop();
});
