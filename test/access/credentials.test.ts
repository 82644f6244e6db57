import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { LIMITS } from "../../src/api/limits.ts";
import { startTelegram } from "../stand-ins/telegram.ts";
import { ManualClock } from "../support/clock.ts";
import { startServer, type TestServer } from "../support/server.ts";

/** `fetch` will not send a `Host` of our choosing. */
function statusWith(server: TestServer, headers: object, path = "/api/access", method = "GET") {
  return new Promise((resolve, reject) => {
    request(server.url + path, { method, headers, agent: false }, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end();
  });
}

const cookieOf = (reply) => ({ cookie: reply.headers.get("set-cookie").split(";")[0] });

describe("without a credential", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });

  test("a direct request from this machine is the owner's, but cannot make tokens", async () => {
    const local = server.as(undefined);
    expect(await local.tool("get_my_access")).toMatchObject({ credential: "local", scope: "owner" });
    for (const host of ["localhost:1", "[::1]:1", "127.0.0.1"]) expect(await statusWith(server, { host })).toBe(200);
    expect((await local.post("/api/tokens", { name: "a", scope: "read" })).status).toBe(403);
  });

  test.each([
    { host: "example.test" },
    { host: "127.0.0.1.example.test" },
    { host: "localhost.example.test" },
    { forwarded: "for=192.0.2.1" },
    { "x-forwarded-for": "127.0.0.1" },
    { "x-forwarded-proto": "https" },
    { "x-real-ip": "127.0.0.1" },
    { authorization: "Bearer wrong" },
    { authorization: "Basic YTpi" },
  ])("%j is 401", async (headers) => {
    expect(await statusWith(server, headers)).toBe(401);
  });

  test("a peer that is not loopback is refused, whatever Host it names", () => {
    const evidence = { peer: "192.0.2.1", headers: new Headers({ host: "localhost" }), cookie: undefined };
    expect(() => server.services.access.credentials.identify(evidence)).toThrow("A token is needed");
  });

  test("a foreign Origin is 403 even with the token", async () => {
    for (const origin of ["http://example.test", "null", "http://127.0.0.1:1"]) {
      expect((await server.get("/api/access", { origin })).status).toBe(403);
      expect((await server.post("/mcp", {}, { origin })).status).toBe(403);
      expect((await server.post("/api/login", { token: server.token }, { origin })).status).toBe(403);
    }
    expect((await server.get("/api/access", { origin: server.url })).status).toBe(200);
    expect(await statusWith(server, { ...server.headers, host: "bot.test:443", origin: "https://bot.test" })).toBe(200);
  });

  test.each([
    ["GET /API/access", "Use GET /api/access"],
    ["GET /api/Settings/Accounts/Main", "Use GET /api/settings/accounts/{account}"],
    ["POST /Api/tokens", "Use POST /api/tokens"],
    ["GET /api/bots/pause-all", "Use POST /api/bots/pause-all"],
    ["GET //api/access", "Use GET /api/access"],
    ["GET /API/nothing", "See /api/openapi.json"],
    ["GET /MCP", "Use POST /mcp"],
    ["GET /Healthz", "Use GET /healthz"],
    ["GET /metrics/all", "See /api/openapi.json"],
    ["GET /Tester-Report/a", "Use GET /tester-report/{path}"],
    ["GET /webhook/a", "Use POST /webhook/{secret}"],
  ])("%s is refused with the route that was meant, and gets no page of the UI", async (request, fix) => {
    const reply = await server.as(undefined).request(...request.split(" "));
    expect(reply).toMatchObject({ status: 404, body: { success: false, error: `No route for ${request}. ${fix}` } });
  });

  test("the UI's own addresses still get its page", async () => {
    for (const path of ["/", "/access", "/tester/results"]) {
      expect((await server.as(undefined).get(path)).headers.get("content-type"), path).toContain("text/html");
    }
  });

  test("the first scoped token ends it for good", async () => {
    await server.withToken({ name: "first", scope: "read" });
    expect(JSON.parse(readFileSync(server.services.folder.programFile, "utf8")).local_no_token).toBe(false);
    await server.post("/api/tokens/first/revoke");
    server.services.settings.program.set({ local_no_token: true });
    const guarded = ["/api/access", "/api/openapi.json", "/api/routes", "/api/events", "/api/x", "/mcp", "/mcp/"];
    for (const path of [...guarded, "/metrics", "/tester-report/a.html", "/%61pi/access"]) {
      expect(await statusWith(server, {}, path), path).toBe(401);
    }
    expect(await statusWith(server, {}, "/healthz")).toBe(200);
  });
});

describe("tokens and logins", () => {
  const clock = new ManualClock();
  let server: TestServer;
  let telegram: Awaited<ReturnType<typeof startTelegram>>;
  beforeAll(async () => {
    telegram = await startTelegram();
    server = await startServer({ clock, env: telegram.env });
    server.services.settings.program.set({ local_no_token: false });
    return async () => {
      await server.stop();
      await telegram.stop();
    };
  });
  const login = (token) => server.as(undefined).post("/api/login", { token });
  const statusOf = async (headers) => (await server.as(undefined).get("/api/access", headers)).status;

  test("a token expires, and its name can be used again", async () => {
    const expires_utc = new Date(clock.now() + 60_000).toISOString();
    const agent = await server.withToken({ name: "brief", scope: "trade", accounts: ["a"], expires_utc });
    expect(await agent.tool("get_my_access")).toMatchObject({ name: "brief", accounts: ["a"], expires_utc });
    expect((await server.post("/api/tokens", { name: "BRIEF", scope: "read" })).status).toBe(409);
    clock.jump(60_000);
    expect(await agent.get("/api/access")).toMatchObject({ status: 401, text: expect.stringContaining("expired") });
    expect((await server.post("/api/tokens", { name: "brief", scope: "read" })).status).toBe(200);
  });

  test.each([
    [{ name: "owner" }, "reserves"],
    [{ name: "a\nb" }, "letters"],
    [{ accounts: [] }, "accounts is empty"],
    [{ expires_utc: "2020-01-01" }, "in the past"],
    [{ expires_utc: "soon" }, "must be a UTC time"],
    [{ scope: "admin" }, "scope"],
    [{ acounts: ["a"] }, "Unknown argument"],
  ])("a token with %j is refused", async (fault, message) => {
    const reply = await server.post("/api/tokens", { name: "new", scope: "read", ...fault });
    expect(reply).toMatchObject({ status: 400, body: { error: expect.stringContaining(message) } });
  });

  test("a cookie has its token's rights, and ends with it", async () => {
    const agent = await server.withToken({ name: "reader", scope: "read" });
    const reply = await login(agent.token);
    expect(reply.headers.get("set-cookie")).toMatch(/^hamster-bot-token=.*Max-Age=864000.*HttpOnly.*SameSite=Strict/);
    expect(reply.headers.get("set-cookie")).not.toContain(agent.token);
    expect((await server.as(undefined).get("/api/access", cookieOf(reply))).body.scope).toBe("read");
    await server.post("/api/tokens/reader/revoke");
    expect(await statusOf(cookieOf(reply))).toBe(401);
  });

  test("the owner's cookie ends on logout, after 10 days, and with api_token", async () => {
    const [first, second] = [cookieOf(await login(server.token)), cookieOf(await login(server.token))];
    await server.as(undefined).post("/api/logout", undefined, first);
    expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);
    clock.jump(10 * 86_400_000);
    expect(await statusOf(second)).toBe(401);

    const third = cookieOf(await login(server.token));
    server.token = (await server.post("/api/settings/api-token/regenerate")).body.api_token;
    await server.disconnect();
    expect([await statusOf(third), await statusOf(server.headers)]).toEqual([401, 200]);
  });

  test("wrong tokens are slowed down, and the owner is not locked out", async () => {
    clock.jump(3_600_000);
    const statuses = [];
    for (let guess = 0; guess < 12; guess++) statuses.push(await statusOf({ authorization: `Bearer guess${guess}` }));
    expect(statuses).toEqual([...Array(10).fill(401), 429, 429]);
    expect(await statusOf(server.headers)).toBe(200);
    clock.jump(60_000);
    expect(await statusOf({ authorization: "Bearer guess" })).toBe(401);
  });

  describe("by Telegram code", () => {
    const form = { "content-type": "application/x-www-form-urlencoded" };
    const verify = (code) => server.as(undefined).post("/htmx/login/verify", `token_enter=${code}`, form);
    const newCode = async () => {
      clock.jump(3_600_000);
      expect((await server.as(undefined).post("/htmx/login/get-token")).status).toBe(200);
      return /\d{8}/.exec(telegram.messages.at(-1).text)[0];
    };

    test("a code works once, and ends the previous login", async () => {
      expect((await server.as(undefined).post("/htmx/login/get-token")).status).toBe(409);
      server.services.settings.program.set({ auth_telegram: true, telegram: telegram.config });
      const code = await newCode();
      const first = cookieOf(await verify(code));
      expect((await server.as(undefined).get("/api/tokens", first)).status).toBe(200);
      expect((await verify(code)).status).toBe(401);
      const second = cookieOf(await verify(await newCode()));
      expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);
    });

    test("a code is void after five wrong tries or five minutes", async () => {
      const code = await newCode();
      for (let guess = 0; guess < 5; guess++) await verify("wrong");
      expect((await verify(code)).status).toBe(401);
      const late = await newCode();
      clock.jump(5 * 60_000);
      expect((await verify(late)).status).toBe(401);
    });

    test("a stranger cannot flood the owner's chat", async () => {
      clock.jump(3_600_000);
      const statuses = [];
      for (let ask = 0; ask < 6; ask++)
        statuses.push((await server.as(undefined).post("/htmx/login/get-token")).status);
      expect(statuses).toEqual([200, 200, 200, 200, 200, 429]);
    });
  });

  test("too large or too deep a body is refused", async () => {
    const declared = { ...server.headers, "content-length": LIMITS.bodyBytes + 1 };
    for (const path of ["/api/tokens", "/mcp"]) expect(await statusWith(server, declared, path, "POST")).toBe(413);
    expect((await login("x".repeat(LIMITS.loginBodyBytes))).status).toBe(413);
    for (const body of ["[".repeat(100_000), `${"[".repeat(100_000)}${"]".repeat(100_000)}`]) {
      for (const path of ["/api/tokens", "/mcp"]) {
        expect(await server.post(path, body)).toMatchObject({ status: 400, text: expect.stringContaining("nested") });
      }
    }
  });

  test("a report is served in a sandbox, and only from the report folder", async () => {
    const { reports, programFile } = server.services.folder;
    mkdirSync(join(reports, "my run"), { recursive: true });
    writeFileSync(join(reports, "my run", "a#1.html"), "<p>report</p>");
    symlinkSync(programFile, join(reports, "link.json"));
    const reply = await server.get("/tester-report/my%20run/a%231.html");
    expect(reply.text).toBe("<p>report</p>");
    expect(reply.headers.get("content-security-policy")).toMatch(/^sandbox allow-scripts.*default-src 'none'/);
    expect(reply.headers.get("content-security-policy")).not.toContain("allow-same-origin");
    for (const path of ["..%2F..%2Fsettings_program.json", "link.json"]) {
      expect((await server.get(`/tester-report/${path}`)).status).toBe(400);
    }
  });

  test("the event stream names what changed, and ends with its token", async () => {
    const agent = await server.withToken({ name: "listener", scope: "read" });
    const response = await fetch(`${server.url}/api/events`, { headers: agent.headers });
    let text = "";
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
      if (text === "") for (let change = 0; change < 100; change++) server.services.changes.announce("tester");
      text += piece;
      if (piece.includes("tester")) await server.post("/api/tokens/listener/revoke");
    }
    expect(text.match(/"tester"/g)).toHaveLength(1);
  });
});
