import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { whyNotListening } from "../../src/api/http/listener.ts";
import { serve } from "../../src/cli/serve.ts";
import { welcome } from "../../src/cli/welcome.ts";
import { Fleet } from "../../src/live/fleet.ts";
import { eventually } from "../access/trading-desk.ts";
import { burrow, burrowStart } from "../support/cli.ts";
import { OFFLINE_ENV, startServer, TestClient } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";

describe("burrow start --demo", () => {
  const dir = join(tempFolder(), "new folder");
  let demo: Awaited<ReturnType<typeof burrowStart>>;
  beforeAll(async () => {
    demo = await burrowStart("--demo", "--dir", dir);
  });

  test("prints a line that connects an agent, and runs bots that place orders", async () => {
    expect(demo.output()).toContain(`claude mcp add --transport http burrow ${demo.url}/mcp\n`);
    const agent = new TestClient(demo.url);
    const bots = await agent.tool("list_bots");
    expect(bots.map((bot) => [bot.account, bot.is_runing])).toEqual(Array(3).fill(["demo", true]));
    await eventually(async () => expect((await agent.tool("list_orders")).length).toBeGreaterThan(1));
    expect((await agent.tool("check_tester_settings")).with_warnings).toBe(0);
    expect(await agent.tool("tester_run_mining", { settings: ["*"] })).toMatchObject({ runs_total: 30 });
    await eventually(async () => expect((await agent.tool("tester_status")).run.status).toBe("Completed"));
    await agent.disconnect();
  });

  test("a second server on the folder, or on the port, is refused", async () => {
    const second = await burrow("start", "--dir", dir, "--port", "0");
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("Another burrow is using") });
    const port = Number(new URL(demo.url).port);
    await expect(serve({ dir: tempFolder(), port, env: OFFLINE_ENV })).rejects.toThrow(`Port ${port} is in use`);
  });

  test("agent-kit and token work beside it", async () => {
    const kit = tempFolder();
    const options = ["--dir", dir, "--url", demo.url, "--scope", "trade", "--accounts", "demo", "--approval"];
    expect((await burrow("agent-kit", kit, ...options)).code).toBe(0);
    const { url, headers } = JSON.parse(readFileSync(join(kit, ".mcp.json"), "utf8")).mcpServers.burrow;
    expect(url).toBe(`${demo.url}/mcp`);
    expect(statSync(join(kit, ".mcp.json")).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(kit, "CLAUDE.md"), "utf8")).toContain("only the accounts demo");
    const ask = (given) => new TestClient(demo.url).get("/api/access", given);
    expect((await ask(headers)).body).toMatchObject({ name: "agent", scope: "trade", approval: true });
    expect((await ask({})).status).toBe(401);
    expect((await burrow("token", "revoke", "agent", "--dir", dir)).code).toBe(0);
    expect((await ask(headers)).status).toBe(401);
  });

  test("SIGTERM stops it cleanly, having printed no secret", async () => {
    demo.child.kill("SIGTERM");
    expect(await demo.exited).toBe(0);
    expect(demo.output()).not.toContain(JSON.parse(readFileSync(join(dir, "settings_program.json"), "utf8")).api_token);
  });
});

test("the demo leaves a folder that holds anything alone", async () => {
  const dir = tempFolder();
  writeFileSync(join(dir, "settings_program.json"), "{}");
  const server = await startServer({ dir, demo: true, keepMcpSetting: true });
  expect((await server.get("/api/settings/accounts")).body).toEqual([]);
  expect((await server.post("/mcp", {})).status).toBe(404);
});

test("it answers 503 until everything has started", async () => {
  const other = await startServer();
  const { url } = other;
  await other.stop();
  let early: object;
  vi.spyOn(Fleet.prototype, "start").mockImplementationOnce(async () => {
    early = await new TestClient(url).get("/healthz");
  });
  const server = await serve({ dir: tempFolder(), port: Number(new URL(url).port), env: OFFLINE_ENV });
  expect(early).toMatchObject({ status: 503, body: { error: expect.stringContaining("starting") } });
  expect((await new TestClient(url).get("/healthz")).status).toBe(200);
  await server.stop();
});

test("a server that listens beyond loopback, as in a container, tells how to get a token", async () => {
  const { services } = await startServer();
  const textFor = (host) => welcome({ address: { host, port: 5000 }, services, seeded: false }, {}).join("\n");
  expect(textFor("127.0.0.1")).not.toContain("token");
  expect(textFor("0.0.0.0")).toMatch(/Sign in with api_token.*Bearer \$\(.* token create/s);
});

test("a privileged port is explained", () => {
  const denied = Object.assign(new Error("listen EACCES"), { code: "EACCES" });
  expect(whyNotListening(denied, { host: "127.0.0.1", port: 80 })).toContain("--port 5000");
});

const lacksOpenssl = !process.env.PATH.split(":").some((folder) => existsSync(join(folder, "openssl")));

test.skipIf(lacksOpenssl && !process.env.CI)("it serves HTTPS (needs: apt-get install openssl)", async () => {
  const dir = tempFolder();
  writeFileSync(join(dir, "settings_program.json"), JSON.stringify({ tls: { cert: "cert.pem", key: "key.pem" } }));
  await expect(serve({ dir, port: 0, env: OFFLINE_ENV })).rejects.toThrow("HTTPS cannot start");
  const make =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test";
  execFileSync("openssl", [...make.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: dir,
    stdio: "ignore",
  });
  const server = await startServer({ dir });
  const status = await new Promise((resolve, reject) => {
    const options = { ca: readFileSync(join(dir, "cert.pem")), agent: false };
    get(`${server.url}/healthz`, options, (response) => resolve(response.resume().statusCode)).on("error", reject);
  });
  expect([server.url.slice(0, 6), status]).toEqual(["https:", 200]);
});
