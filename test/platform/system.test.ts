import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VERSION } from "../../src/platform/package.ts";
import { startServer } from "../support/server.ts";
import { addBot, addPaperAccount, buy, restingStrategy } from "./support.ts";

test("the status and the metrics count what the caller may see", async () => {
  const server = await startServer();
  await addPaperAccount(server, "one");
  await addPaperAccount(server, "two", { paper_balance: 500 });
  await addBot(server, restingStrategy("playing", "one", "BTCUSDT"));
  await addBot(server, restingStrategy("left", "two", "BTCUSDT"));
  await server.tool("pause_bot", { account: "two", strategy: "left" });
  mkdirSync(join(server.dir, "settings_strategy"), { recursive: true });
  writeFileSync(join(server.dir, "settings_strategy/torn.json"), "{");

  const status = await server.tool("get_system_status");
  expect(status).toMatchObject({
    program: "burrow",
    version: VERSION,
    pid: process.pid,
    port: Number(new URL(server.url).port),
    accounts: 2,
    strategies: 2,
    bots: 2,
    bots_running: 1,
    auto_update_supported: false,
    broken_files: [expect.stringContaining("torn.json")],
  });
  expect(status.disk_free_bytes).toBeGreaterThan(0);
  expect(status.disk_free_bytes).toBeLessThan(status.disk_total_bytes);

  const metrics = await server.get("/metrics");
  expect(metrics.headers.get("content-type")).toContain("text/plain; version=0.0.4");
  const two = 'account="two",exchange="synthetic",mode="paper"';
  const lines = metrics.text.trimEnd().split("\n");
  expect(lines).toContain(`burrow_wallet_balance_usdt{${two}} 500`);
  expect(lines).toContain(`burrow_bots{${two},state="paused"} 1`);
  expect(lines).toContain(`burrow_bots_unmanaged{${two}} 1`);
  expect(lines.filter((line) => !/^(# (HELP|TYPE) \w+ .+|\w+(\{.+\})? [\d.e+-]+)$/.test(line))).toEqual([]);

  const agent = await server.withToken({ scope: "read", accounts: ["one"] });
  expect(await agent.tool("get_system_status")).toMatchObject({
    accounts: 1,
    strategies: 1,
    bots: 1,
    broken_files: [],
  });
  expect((await agent.get("/metrics")).text.match(/account="\w+"/g)).not.toContain('account="two"');
  expect((await server.as(undefined).get("/metrics")).status).toBe(401);
});

test("a shutdown needs a credential, says what stays, answers and then stops", async () => {
  const server = await startServer();
  await addPaperAccount(server, "main");
  await addBot(server, restingStrategy("open", "main", "ETHUSDT"));
  await buy(server, "open");
  expect((await server.as(undefined).tryTool("shutdown_program")).status).toBe(409);
  const agent = await server.withToken({ scope: "owner", approval: true });
  expect((await agent.rest("shutdown_program")).body.preview).toMatch(/1 open position, about \d+\.\d\d USDT/);
  expect(await server.tool("shutdown_program")).toMatchObject({ success: true });
  await server.stopped;
  await expect(server.get("/healthz")).rejects.toThrow("ECONNREFUSED");
});

test("an update needs a command, survives its failure, and stops after its success", async () => {
  const server = await startServer();
  const setCommand = (script: string) =>
    server.services.settings.program.set({ update_command: `"${process.execPath}" -e "${script}"` });
  await expect(server.tool("update_program")).rejects.toThrow(/HTTP 409.*update_command/);
  setCommand(`console.error('denied for ${server.token}'); process.exit(3)`);
  await expect(server.tool("update_program")).rejects.toThrow(/HTTP 500.*exit code 3.*denied for \*\*\*/);
  expect(await server.tool("get_system_status")).toMatchObject({ auto_update_supported: true });
  setCommand("fs.writeFileSync('updated', 'yes'); console.log('done')");
  expect(await server.tool("update_program")).toMatchObject({ success: true, output: "done" });
  await server.stopped;
  expect(readFileSync(join(server.dir, "updated"), "utf8")).toBe("yes");
});
