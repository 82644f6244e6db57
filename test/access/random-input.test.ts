import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { allOperations } from "../../src/api/catalog.ts";
import { alternativesOf, argumentsOf } from "../../src/api/json-schema.ts";
import { seededRandom } from "../../src/platform/random.ts";
import { pastMinutes, RULES } from "../exchanges/support.ts";
import { startStandIn } from "../stand-ins/exchanges/server.ts";
import { startTelegram } from "../stand-ins/telegram.ts";
import type { TestServer } from "../support/server.ts";
import { callOverMcp, SHORT_RUN, sampleArguments } from "./sample-calls.ts";
import { eventually, filesIn, startDesk } from "./trading-desk.ts";

// For a longer search: FUZZ_SEED=7 FUZZ_ROUNDS=100 npx vitest run test/access/random-input
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 5);

const SECRETS = {
  api_key: "planted-key-0a1b2c3d4e5f",
  api_secret: 'planted/secret+"6a7b8c9d0e1f',
  api_passphrase: "planted-passphrase-2a3b",
};

// None of these is an address or a real exchange, so that nothing is ever sent off this machine.
const TEXTS = [
  ...[
    "",
    " ",
    ".",
    "..",
    "../x",
    "a/b",
    "/",
    "\\",
    "*",
    "?",
    "[",
    "(",
    "{",
    "%",
    "%00",
    "\0",
    "a\r\nb",
    "\ud800",
    "CON",
  ],
  ...["__proto__", "constructor", "toString", "<b>&'\"", "=1+1", "'; --", "ёж 🦔", "x".repeat(300), "x".repeat(5000)],
  ...["-1", "1e999", "null", "[]", "2026-02-30", "0000-01-01", "9999-12-31", "2026-01-05", "a.json", "a.html"],
  ...["main", "bot", "sample", "BTCUSDT", "NOPE", "mrs2", "synthetic", "1h", "my_test", "my_test/reports_history.csv"],
];
const NUMBERS = [0, -1, 1, 2, 0.5, -0.5, 1e-12, 101, 2 ** 31, 2 ** 53, 1e308, -1e308];

const random = seededRandom(SEED);
const pick = (choices) => choices[Math.floor(random() * choices.length)];
const some = (make) => Array.from({ length: pick([0, 1, 1, 2, 3]) }, make);

function anything(depth = 0) {
  const kinds = [() => pick(TEXTS), () => pick(NUMBERS), () => pick([true, false, null])];
  const nested = [
    () => some(() => anything(depth + 1)),
    () => Object.fromEntries(some(() => [pick(TEXTS), anything(depth + 1)])),
  ];
  return pick(depth < 2 ? [...kinds, ...nested] : kinds)();
}

/** Mostly of the right type, so that it gets past validation and into the handler. */
function ofSchema(schema) {
  const one = pick(alternativesOf(schema));
  if (random() < 0.1) return anything();
  if (one.enum) return pick(one.enum);
  if (one.type === "array") return some(() => ofSchema(one.items ?? {}));
  if (one.properties) {
    const chosen = Object.entries(one.properties).filter(([key]) => one.required?.includes(key) || random() < 0.3);
    return Object.fromEntries(chosen.map(([key, part]) => [key, ofSchema(part)]));
  }
  const pool = { string: TEXTS, number: NUMBERS, integer: NUMBERS, boolean: [true, false] }[one.type];
  return pool ? pick(pool) : anything();
}

/** A good object with one value somewhere in it spoiled. */
function spoiled(value) {
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) return anything();
  const copy = structuredClone(value);
  const key = pick(Object.keys(copy));
  copy[key] = spoiled(copy[key]);
  return copy;
}

function randomArguments(operation) {
  const given = sampleArguments(operation);
  const schemas = Object.entries(argumentsOf(operation)).filter(([name]) => name !== "wait_seconds");
  for (let change = pick([1, 1, 2]); change > 0 && schemas.length > 0; change--) {
    const [name, schema] = pick(schemas);
    given[name] = typeof given[name] === "object" && random() < 0.8 ? spoiled(given[name]) : ofSchema(schema);
  }
  return given;
}

let server: TestServer;
let telegram: Awaited<ReturnType<typeof startTelegram>>;
let secrets: string[];
const replies: string[] = [];

/** Puts back what random calls have deleted or spoiled, so that later ones still find something to act on. */
async function layTheTable() {
  const save = allOperations.find(({ name }) => name === "import_tester_settings");
  const [setting] = sampleArguments(save).settings;
  const bot = { ...setting, name: "bot", basic: { ...setting.basic, symbol: "BTCUSDT" } };
  await server.rest("tester_stop", { full: true, clear_queue: true });
  await server.rest("update_config", { config: { use_mcp: true } });
  await server.rest("save_account", { settings: { name: "main", exchange: "synthetic", mode: "paper" } });
  await server.rest("save_strategy", { settings: bot });
  await server.rest("set_tester_settings_folder", { folder: "" });
  await server.rest("save_tester_config", { config: { ...SHORT_RUN, report: { enable_json_report: true } } });
  await server.rest(save.name, { settings: [{ ...setting, name: "sample" }], on_conflict: "replace" });
  await server.services.fleet.settled();
}

beforeAll(async () => {
  telegram = await startTelegram();
  server = await startDesk({ env: telegram.env, uncheckedReplies: true });
  server.services.settings.program.set({ telegram: telegram.config });
  const bybit = await startStandIn("bybit", { rateLimits: false });
  bybit.engine.list("BTCUSDT", RULES, 100, pastMinutes(10, Date.now()));
  const url_settings = { rest: bybit.url, ws: bybit.url.replace("http", "ws") };
  await server.tool("save_account", { settings: { ...bybit.account, url_settings, name: "keyed" } });
  await server.tool("save_account", { settings: { ...bybit.account, url_settings, name: "mistyped", ...SECRETS } });
  await layTheTable();
  await server.tool("tester_run_single", { settings: ["sample"], wait_seconds: 240 });
  const agent = await server.withToken({ scope: "read" });
  secrets = [
    ...Object.values(SECRETS),
    bybit.keys.apiKey,
    bybit.keys.apiSecret,
    server.token,
    agent.token,
    telegram.token,
  ];
  return async () => {
    await server.stop();
    await telegram.stop();
    await bybit.stop();
  };
});

// These two take no input, and would end the run.
const operations = allOperations.filter(({ route }) => !/system\/shutdown|api-token\/regenerate/.test(route));

test("calls succeed and fail on accounts with keys, and calls quote secrets", async () => {
  for (const operation of operations.filter(({ effect }) => effect === "read")) {
    const sample = sampleArguments(operation, { account: "keyed" });
    const texts = Object.keys(sample).filter((name) => typeof sample[name] === "string");
    const variants = texts.map((name) => ({ ...sample, [name]: pick(secrets) }));
    if (sample.account) variants.push({ ...sample, account: "mistyped" });
    for (const given of [sample, ...variants]) replies.push((await server.rest(operation.name, given)).text);
  }
  const cancel = (account) => server.tryTool("cancel_account_orders", { account });
  const [worked, failed] = [await cancel("keyed"), await cancel("mistyped")];
  expect([worked.status, failed.isError], worked.text).toEqual([200, true]);
  replies.push(worked.text, failed.text);
  const refused = { name: "CON", exchange: "synthetic", ...SECRETS, api_secret: "planted-in-a-refused-call" };
  secrets.push(refused.api_secret);
  for (const settings of [refused, JSON.stringify(refused).slice(0, -1), [refused], `key ${JSON.stringify(refused)}`]) {
    replies.push((await server.tryTool("save_account", { settings })).text);
  }
  telegram.failNext("drop");
  replies.push((await server.tryTool("send_position_to_telegram", { account: "main", strategy: "bot" })).text);
  replies.push((await server.get("/metrics")).text, (await server.as(`${server.token}x`).get("/api/access")).text);
  // An exchange's refusal is rightly a 500, and the next test allows none.
  for (const account of ["keyed", "mistyped"]) await server.tool("delete_account", { account });
});

test("random input to every operation gives no 500, no hang and no damaged file", async () => {
  const faults = [];
  // Reads first and deletes last in each round, so that there is something to find.
  const order = ({ name, effect }) => (effect === "read" ? 0 : name.startsWith("delete") ? 2 : 1);
  for (let round = 0; round < ROUNDS; round++) {
    await layTheTable();
    for (const operation of operations.toSorted((a, b) => order(a) - order(b))) {
      const given = randomArguments(operation);
      const fitsInUrl = !/\\ud800|x{5000}/.test(JSON.stringify(given));
      if (operation.restOnly && !fitsInUrl) continue;
      const { status, text } =
        operation.restOnly || (fitsInUrl && round % 2 === 0)
          ? await server.rest(operation.name, given)
          : await callOverMcp(server, operation.name, given);
      if (!operation.revealsSecret) replies.push(text);
      if (status === 500)
        faults.push(`${operation.name} ${JSON.stringify(given).slice(0, 300)}: ${text.slice(0, 300)}`);
    }
  }
  expect(faults).toEqual([]);

  await server.rest("tester_stop", { full: true, clear_queue: true });
  await eventually(async () => expect((await server.rest("tester_status")).body.run.active).toBe(false));
  replies.push((await server.rest("get_audit_log", { limit: 5000 })).text, (await server.rest("get_errors")).text);
  await server.restart();
  const { settings, database } = server.services;
  expect([settings.program.fault(), ...settings.strategies.broken(), ...settings.accounts.broken()]).toEqual([
    undefined,
  ]);
  expect(settings.testerConfig.get().InitialBalance).toBeGreaterThan(0);
  for (const file of Object.keys(filesIn(server.dir)).filter((name) => name.endsWith(".json"))) {
    expect(() => JSON.parse(readFileSync(file, "utf8")), file).not.toThrow();
  }
  expect(database.prepare("PRAGMA integrity_check").get().integrity_check).toBe("ok");
  expect(Object.keys(Object.prototype)).toEqual([]);
}, 600_000);

test("after all that, no planted secret is in any reply, message, log, report, snapshot or the database", async () => {
  const { programFile, accounts } = server.services.folder;
  await server.stop();
  const files = readdirSync(server.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => file !== programFile && !file.startsWith(accounts));
  expect(files.join()).toMatch(/\.log/);
  const places = [
    ...files.map((file) => [file, readFileSync(file, "utf8")]),
    ...replies.map((text) => [text.slice(0, 200), text]),
    ...telegram.messages.map(({ text }) => [text, text]),
  ];
  const spellings = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
  ]);
  expect(
    places.filter(([, text]) => spellings.some((secret) => text.includes(secret))).map(([place]) => place),
  ).toEqual([]);
});
