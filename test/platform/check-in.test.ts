import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CheckIn } from "../../src/platform/check-in.ts";
import { ManualClock } from "../support/clock.ts";
import { startServer } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";
import { addPaperAccount } from "./support.ts";

const KEY = "5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278";

/** Answers as healthchecks.io does. Without a `reply` it never answers. */
async function startService() {
  const service = { url: "", calls: [] as string[], reply: [200, "OK"] as [number, string] | undefined };
  const server = createServer((request, response) => {
    service.calls.push(`${request.method} ${request.url}`);
    if (service.reply) response.writeHead(service.reply[0]).end(service.reply[1]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  service.url = `http://127.0.0.1:${server.address().port}/${KEY}`;
  return service;
}

async function startCheckIn(minutes: number) {
  const service = await startService();
  const clock = new ManualClock();
  const state = { healthy: true, lines: [] as string[], isLooking: true };
  const program = { watchdog: true, watchdog_timer_minutes: minutes, watchdog_url: service.url };
  const log = (line: string) => state.lines.push(line);
  const after = (delayMs: number, action: () => void) => {
    // Any other delay is a call's timeout.
    state.isLooking = delayMs !== 5000;
    return clock.after(delayMs, action);
  };
  const checkIn = new CheckIn({
    clock: { now: () => clock.now(), after },
    logs: { general: { info: log, warn: log, error: log } },
    settings: { program: { get: () => program } },
    fleet: { isHealthy: () => state.healthy },
  });
  const settled = () => vi.waitUntil(() => !state.isLooking, { interval: 2 });
  const pass = async (seconds: number) => {
    for (let passed = 0; passed < seconds; passed += 5) await clock.advance(5000).then(settled);
  };
  await checkIn.start().then(settled);
  onTestFinished(() => checkIn.stop());
  return { service, clock, state, program, pass, settled, checkIn };
}

test("it checks in at once and at each interval, and only while trading is healthy", async () => {
  const { service, state, program, pass, checkIn, clock } = await startCheckIn(5);
  await pass(295);
  expect(service.calls).toEqual([`GET /${KEY}`]);
  await pass(5);
  expect(service.calls).toHaveLength(2);
  state.healthy = false;
  await pass(900);
  expect(service.calls).toHaveLength(2);
  state.healthy = true;
  await pass(5);
  expect(service.calls).toHaveLength(3);
  program.watchdog_timer_minutes = 0;
  await pass(120);
  expect(service.calls).toHaveLength(5);
  program.watchdog = false;
  await pass(120);
  expect(service.calls).toHaveLength(5);
  expect(state.lines).toEqual([]);
  await checkIn.stop();
  expect(clock.pendingTimers).toBe(0);
});

test("a failure is logged once, without the address, and tried again every minute", async () => {
  const { service, state, program, pass, clock, settled } = await startCheckIn(5);
  service.reply = [502, KEY];
  await pass(420);
  expect(service.calls).toHaveLength(4);
  service.reply = [200, "OK (not found)"];
  await pass(60);
  service.reply = undefined;
  await clock.advance(70_000).then(settled);
  service.reply = [200, "OK"];
  await pass(60);
  program.watchdog_url = service.url.replace("//", `//owner:${KEY}@`);
  await pass(5);
  expect(state.lines).toEqual(
    ["HTTP 502", "knows no such check", "no answer in 10 s", "works again", "could not be called"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(state.lines.join()).not.toContain(KEY);
});

test("a running burrow calls the address in its file, which no token can read or change", async () => {
  const service = await startService();
  const dir = tempFolder();
  const file = join(dir, "settings_program.json");
  writeFileSync(file, JSON.stringify({ watchdog: true, watchdog_url: service.url }));
  const server = await startServer({ dir });
  await vi.waitFor(() => expect(service.calls).toEqual([`GET /${KEY}`]));
  await addPaperAccount(server, "idle");
  await vi.waitFor(() => expect(server.services.fleet.isHealthy()).toBe(true));

  const shown = await server.tool("get_config");
  expect(shown.watchdog_url).toBe("****");
  const replies = [
    await server.tool("update_config", { config: shown }),
    await server.tool("update_config", { config: { watchdog_url: `${service.url}-other` } }),
    await server.tool("get_audit_log"),
  ];
  expect(JSON.stringify(replies[1])).toMatch(/Ignored.*watchdog_url/);
  expect(JSON.parse(readFileSync(file, "utf8")).watchdog_url).toBe(service.url);

  writeFileSync(file, JSON.stringify({ watchdog_url: `hc-ping.example/${KEY}` }));
  const fault = await vi.waitUntil(() => server.services.settings.program.fault(), 10_000);
  expect(fault).toMatch(/watchdog_url.*must be empty or a whole address/);
  const { fleet, folder } = server.services;
  await server.stop();
  expect(fleet.isHealthy()).toBe(false);
  const logs = readdirSync(folder.logs, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(logs).not.toEqual([]);
  const texts = logs.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  expect(JSON.stringify([shown, replies, fault, texts])).not.toContain(KEY);
});
