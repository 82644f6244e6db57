import { readFileSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { beforeAll, describe, expect, test } from "vitest";
import { IDLE_MS } from "../../src/research/research-process.ts";
import { burrowStart } from "../support/cli.ts";
import { ManualClock } from "../support/clock.ts";
import { startServer, TestClient, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";
import {
  CONFIG,
  dips,
  rowsOf,
  STUCK,
  saveSettings,
  silentExchange,
  statusWhen,
  stuckRun,
  until,
  untilIdle,
} from "./runs-support.ts";

function isAlive(pid: number) {
  try {
    // One whose parent has gone may be left as a zombie, where nothing reaps it.
    return (
      process.kill(pid, 0) && !(process.platform === "linux" && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")))
    );
  } catch {
    return false;
  }
}

const researchOf = async (client) => (await client.get("/api/tester/status")).body.process;
const jobsOf = async (client, cursor) =>
  (await client.tool("wait_events", { cursor, kinds: ["job"], wait_seconds: 0 })).events;

describe("a process of its own", () => {
  const clock = new ManualClock(Date.now());
  let server: TestServer;

  beforeAll(async () => {
    server = await startServer({ clock, ownProcess: true, env: await silentExchange() });
    // Not by calls, which would start the process.
    const { testerConfig, testerFolders } = server.services.settings;
    testerConfig.update(CONFIG);
    testerFolders.open("").save(dips("dips", "SOLUSDT"));
  });

  test("is not started by looking at the server", async () => {
    for (const name of ["tester_status", "get_my_access", "list_tester_files", "list_bots"]) await server.tool(name);
    expect((await server.get("/metrics")).text).toContain("burrow_tester_active 0");
    expect((await researchOf(server)).pid).toBeNull();
  });

  test("when it is killed, a search goes on, a download fails with the reason, and each is told once", async () => {
    const { cursor } = await server.tool("wait_events", { wait_seconds: 0 });
    const parameter_mining = [{ name: "settings[*].mrs2.ma_long.multiplier", start: 0.9001, end: 1, step: 0.0001 }];
    const config = { name_comment: "killed", parameter_mining, max_parallel_runs: 1 };
    await server.tool("tester_download_data", { exchange: "binance", symbols: ["BTCUSDT"] });
    const { pid } = await researchOf(server);
    expect(getPriority(pid)).toBeGreaterThan(Math.min(18, getPriority()));
    const { search_id, runs_total } = await server.tool("tester_run_mining", { config });
    await statusWhen(server, ({ run }) => run.runs_done > 0);
    process.kill(pid, "SIGKILL");

    expect(await untilIdle(server)).toMatchObject({ status: "Completed", runs_done: runs_total });
    expect(new Set(rowsOf(server.dir, "killed").map(({ RunTag }) => RunTag)).size).toBe(runs_total);
    expect(rowsOf(server.dir, "killed")).toHaveLength(runs_total);
    expect((await researchOf(server)).pid).not.toBe(pid);
    expect(await jobsOf(server, cursor)).toMatchObject([
      { job: "download", status: "Failed", message: expect.stringContaining("was killed") },
      { job: "search", id: search_id, status: "Completed" },
    ]);
  });

  test("a refusal keeps its status, its code and its values", async () => {
    const { status, body } = await server.rest("tester_wait", { run_id: "nothing" });
    expect([status, body]).toMatchObject([404, { code: "no_run", values: { id: "nothing" } }]);
  });

  test("ends when it is idle, however often its status is asked for, and what it did is still shown", async () => {
    const before = await server.tool("tester_status");
    for (let half = 0; half < 2; half++) {
      await server.tool("tester_status");
      await clock.advance(IDLE_MS / 2);
    }
    await until(async () => (await researchOf(server)).pid === null);
    expect(isAlive(before.process.pid)).toBe(false);
    expect(await server.tool("tester_status")).toMatchObject({ run: before.run, download: before.download });
  });
});

test("it ends with a server that is killed", async () => {
  const { child, url } = await burrowStart("--dir", tempFolder());
  const client = new TestClient(url);
  expect((await client.rest("tester_batches")).body).toEqual([]);
  const { pid } = await researchOf(client);
  expect(isAlive(pid)).toBe(true);
  child.kill("SIGKILL");
  await until(() => !isAlive(pid));
});

describe("the server's side", () => {
  test("a job keeps it from ending, a wait outlasts its deaths, and a run that it keeps dying in fails", async () => {
    const clock = new ManualClock();
    const server = await startServer({ clock, env: await silentExchange() });
    await server.tool("save_tester_config", { config: CONFIG });
    await saveSettings(server, "stuck", [STUCK]);
    await server.services.tester.singleRuns.stop();
    const first = server.research;
    const { run_id } = await server.tool("tester_run_single", stuckRun("dying"));
    await clock.advance(IDLE_MS);
    for (let turn = 0; turn < 3; turn++) await server.tool("tester_wait", { run_id });
    expect(server.research === first).toBe(true);
    await server.killResearch();

    const waiting = server.tool("tester_wait", { run_id, wait_seconds: 200 });
    for (let deaths = 0; deaths < 5; deaths++) {
      await until(async () => (await server.tool("tester_wait", { run_id })).status === "Running");
      await server.killResearch();
    }
    const message = "The research process died 5 times during this run, and the last time it was killed";
    expect(await waiting).toMatchObject({ status: "Failed", message: expect.stringContaining(message) });
  });

  test("the bots' database is free while research holds its own, and a damaged one stops research alone", async () => {
    const server = await startServer();
    await server.tool("tester_wizard_results");
    const path = join(server.dir, "research.db");
    const held = new DatabaseSync(path);
    held.exec("BEGIN IMMEDIATE");
    await server.tool("save_account", { settings: { name: "main", exchange: "synthetic", mode: "paper" } });
    held.close();

    await server.stop();
    writeFileSync(path, "not a database".repeat(1000));
    await server.start();
    expect(await server.tool("list_accounts")).toHaveLength(1);
    server.services.settings.program.set({ holdout: { start: "2025-04-01" } });
    expect((await server.tool("get_my_access")).holdout.looks_left).toBe(0);
    expect((await server.tryTool("tester_wizard_results")).text).toMatch(/503.*research\.db.*Move it away/);
  });

  test.each(["starts", "runs"])(
    "a process that %s while the settings file is broken has the server's last good values",
    async (when) => {
      const server = await startServer();
      server.services.settings.testerFolders.open("").save(dips("dips", "SOLUSDT"));
      if (when === "runs") await server.tool("get_tester_config");
      const agent = await server.withToken({ scope: "research" });
      server.services.settings.program.set({ holdout: { start: "2025-04-01" } });
      writeFileSync(join(server.dir, "settings_program.json"), "{ broken");
      const refused = await agent.rest("tester_run_single", { config: CONFIG });
      expect([refused.status, refused.body.error]).toEqual([403, expect.stringContaining("2025-04-01")]);
    },
  );
});
