import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startServer } from "../support/server.ts";
import { addBot, addPaperAccount, botOf, buy, ordersOn, positionOn, restingStrategy, until } from "./support.ts";

const server = await startServer();
await addPaperAccount(server, "main");
await addPaperAccount(server, "other");
const folder = join(server.dir, "settings_strategy");
const paused = { is_runing: false };
const save = (settings, more = {}) => server.tool("save_strategy", { settings, ...more });

describe("a plain delete by a bot's name", () => {
  test("leaves the exchange alone and says what stays; another account's bot is not found", async () => {
    await addPaperAccount(server, "by name");
    await addBot(server, restingStrategy("named", "by name", "XLMUSDT"));
    await until(async () => (await ordersOn(server, "by name", "XLMUSDT")).length > 0);
    expect((await server.post("/api/delete/main/named")).status).toBe(404);
    const { body } = await server.post("/api/delete/BY%20NAME/Named");
    expect(body).toEqual({ success: true, warnings: [expect.stringContaining("XLMUSDT")] });
    expect(await ordersOn(server, "by name", "XLMUSDT")).not.toEqual([]);
    expect(existsSync(join(folder, "named.json"))).toBe(false);
  });
});

describe("saving", () => {
  test("a draft saves nothing, and comes back from get and list once saved", async () => {
    const draft = await server.tool("draft_strategy", { account: "MAIN", symbol: "ADAUSDT", strategy: "zigzag" });
    expect(draft).toMatchObject({ is_runing: false, exchange: { account: "main" }, zigzag: { depth: 5 } });
    expect(await server.tool("list_strategies")).toEqual([]);

    const settings = { ...draft, name: "Первая #1" };
    expect(await save(settings)).toEqual({ success: true, name: "Первая #1", created: true, warnings: null });
    expect(await save(settings)).toMatchObject({ created: false });
    expect(await server.tool("get_strategy", { name: "первая #1" })).toEqual(settings);
    expect((await server.rest("list_strategies")).body).toEqual([settings]);
    expect(await server.tool("list_strategies")).toEqual([
      {
        name: "Первая #1",
        is_runing: false,
        exchange: { name: draft.exchange.name, account: "main" },
        basic: { symbol: "ADAUSDT", strategy: "zigzag", time_frame: "1h" },
      },
    ]);
  });

  test("bad input names its cause and changes no file", async () => {
    const before = readdirSync(folder);
    const good = restingStrategy("bad", "main", "DOTUSDT");
    await expect(save({ ...good, name: "a:b" })).rejects.toThrow(/HTTP 400.*cannot be a file/);
    await expect(save({ ...good, exchange: { name: "synthetic" } })).rejects.toThrow(/HTTP 400.*exchange\.account/);
    await expect(save(good, { old_name: "nothing" })).rejects.toThrow(/HTTP 404.*Strategy not found/);
    await expect(server.tool("get_strategy", { strategy: "nothing" })).rejects.toThrow(/HTTP 404.*Strategy not found/);
    const draft = { account: "nobody", symbol: "DOTUSDT", strategy: "mrs2" };
    await expect(server.tool("draft_strategy", draft)).rejects.toThrow(/HTTP 404.*Account not found/);
    expect(readdirSync(folder)).toEqual(before);
  });

  test("a copy starts like its source, unless the pair is taken; deleting that one leaves the holder alone", async () => {
    await addBot(server, restingStrategy("holder", "main", "ETHUSDT"));
    await buy(server, "holder");
    const copy = (given) => server.tool("copy_strategy", { strategy: "holder", ...given });
    expect(await copy({ new_name: "on sol", new_symbol: "SOLUSDT" })).toMatchObject({ name: "on sol", warnings: null });
    await until(async () => (await ordersOn(server, "main", "SOLUSDT")).length > 0);
    await expect(copy({ new_name: "ON SOL" })).rejects.toThrow(/HTTP 409.*already exists/);

    expect((await copy({ new_name: "a twin" })).warnings.join()).toContain("holder");
    expect(await botOf(server, "a twin")).toMatchObject({ is_live: false, position: null });
    expect((await server.tool("get_log")).join()).toContain("DUBLICATE SUMBOL ON API");
    await server.tool("delete_strategy", { strategy: "a twin", full: true });
    expect(await botOf(server, "holder")).toMatchObject({ is_runing: true, position: { side: "Buy" }, orders: 2 });
  });

  test("a position blocks a new pair or account, follows a rename, and is named when a save pauses", async () => {
    const settings = restingStrategy("open", "main", "LINKUSDT");
    await addBot(server, settings);
    const size = await buy(server, "open");
    const orders = await ordersOn(server, "main", "LINKUSDT");
    await expect(save(restingStrategy("open", "main", "UNIUSDT"))).rejects.toThrow(/HTTP 409.*LINKUSDT/);
    await expect(save(restingStrategy("open", "other", "LINKUSDT"))).rejects.toThrow(/HTTP 409.*close_position/);
    await expect(save({ ...settings, name: "holder" }, { old_name: "open" })).rejects.toThrow(/HTTP 409/);

    expect(await save({ ...settings, name: "renamed" }, { old_name: "open" })).toMatchObject({ created: false });
    expect(existsSync(join(folder, "open.json"))).toBe(false);
    await until(async () => (await botOf(server, "renamed")).is_live);
    expect(await botOf(server, "renamed")).toMatchObject({ position: { size } });
    expect(await ordersOn(server, "main", "LINKUSDT")).toEqual(orders);
    const { warnings } = await save({ ...settings, name: "renamed", ...paused });
    expect(warnings.join()).toMatch(/nothing manages.*LINKUSDT/);
  });

  test.each([true, false])("a flat bot (playing: %s) that moves leaves no entry on its old pair", async (is_runing) => {
    const [name, from, to] = [`mover ${is_runing}`, `FROM${+is_runing}USDT`, `TO${+is_runing}USDT`];
    await addBot(server, restingStrategy(name, "main", from));
    if (!is_runing) await server.tool("pause_bot", { account: "main", strategy: name });
    await save(restingStrategy(name, "main", to));
    expect(await ordersOn(server, "main", from)).toEqual([]);
    await until(async () => (await ordersOn(server, "main", to)).length > 0);
  });

  test("a stale editor is refused, also when it moves the pair", async () => {
    await addBot(server, restingStrategy("edited", "main", "NEARUSDT"));
    for (const symbol of ["NEARUSDT", "FILUSDT"]) {
      await expect(save(restingStrategy("edited", "main", symbol), { expected_version: "0" })).rejects.toThrow(
        /HTTP 409/,
      );
    }
    expect(await botOf(server, "edited")).toMatchObject({ symbol: "NEARUSDT", is_runing: true, orders: 2 });
  });
});

describe("deleting", () => {
  test("in full, nothing is left on the exchange", async () => {
    await addBot(server, restingStrategy("whole", "main", "AVAXUSDT"));
    await buy(server, "whole");
    expect((await server.post("/api/settings/strategy/whole/delete?full=1")).body).toEqual({
      success: true,
      warnings: null,
    });
    expect(await positionOn(server, "main", "AVAXUSDT")).toBeUndefined();
    expect(await ordersOn(server, "main", "AVAXUSDT")).toEqual([]);
    await expect(server.tool("delete_strategy", { name: "whole" })).rejects.toThrow(/HTTP 404/);
  });

  test("plainly, the exchange is untouched and the warning says what is there", async () => {
    await addBot(server, restingStrategy("plain", "main", "ATOMUSDT"));
    const size = await buy(server, "plain");
    expect((await server.tool("delete_strategy", { strategy: "plain" })).warnings.join()).toMatch(
      /unmanaged.*ATOMUSDT/,
    );
    expect(await positionOn(server, "main", "ATOMUSDT")).toMatchObject({ Size: size });
    expect(await ordersOn(server, "main", "ATOMUSDT")).toHaveLength(2);

    await save(restingStrategy("plain", "main", "ATOMUSDT", paused));
    await server.tool("delete_strategy", { strategy: "plain", full: true });
    expect([await positionOn(server, "main", "ATOMUSDT"), await ordersOn(server, "main", "ATOMUSDT")]).toEqual([
      undefined,
      [],
    ]);
  });
});

describe("from the tester", () => {
  test("a setting arrives paused, with its origin and a word on the other exchange", async () => {
    const draft = await server.tool("draft_tester_settings", { exchange: "bybit", symbol: "OPUSDT", strategy: "mrs2" });
    await server.tool("create_tester_settings_folder", { folder: "study" });
    await server.tool("save_tester_settings", {
      folder: "study",
      settings: { ...draft, name: "idea", is_runing: true },
    });
    const request = { name: "idea", folder: "study", account: "main" };
    const made = await server.tool("create_strategy_from_tester", request);
    expect(made).toMatchObject({ name: "idea", account: "main", is_runing: false });
    expect(made.warnings).toEqual([expect.stringContaining("tested on bybit but will trade on synthetic")]);
    expect((await server.tool("get_strategy", { strategy: "idea" })).origin).toMatchObject({
      folder: "study",
      name: "idea",
    });
    await expect(server.tool("create_strategy_from_tester", request)).rejects.toThrow(/HTTP 409/);
    await expect(server.tool("create_strategy_from_tester", { ...request, run_tag: "x" })).rejects.toThrow(
      /HTTP 400.*both/,
    );
  });

  test("a mined row brings the values that it ran with, whatever became of the setting", async () => {
    const draft = await server.tool("draft_tester_settings", {
      exchange: "synthetic",
      symbol: "ARBUSDT",
      strategy: "mrs2",
    });
    await server.tool("save_tester_settings", { folder: "", settings: { ...draft, name: "grid" } });
    const parameter_mining = [{ name: "settings[*].mrs2.ma_long.len", values: ["4", "9", "11"] }];
    const config = {
      name_comment: "mined",
      StartDate: "2025-03-01",
      EndDate: "2025-03-04",
      WarmupDays: 1,
      parameter_mining,
    };
    await server.tool("tester_run_mining", { folder: "", settings: ["grid"], config });
    await until(async () => (await server.tool("tester_status")).run.status === "Completed");
    await server.tool("delete_tester_settings", { folder: "", name: "grid" });

    const row = { report_folder: "mined", run_tag: "run_002_of_003" };
    const request = { ...row, name: "grid", account: "other", new_name: "best", start: true };
    expect(await server.tool("create_strategy_from_tester", request)).toMatchObject({ name: "best", is_runing: true });
    expect(await server.tool("get_strategy", { strategy: "best" })).toMatchObject({
      mrs2: { ma_long: { len: 9 } },
      origin: row,
    });
    await expect(server.tool("create_strategy_from_tester", { ...request, name: "x" })).rejects.toThrow(
      /HTTP 404.*It ran: grid/,
    );
  });
});

describe("a token", () => {
  test("that is limited to one account reaches no other by name, rename, copy or overwrite", async () => {
    await save(restingStrategy("theirs", "main", "TRXUSDT", paused));
    await save(restingStrategy("mine", "other", "TRXUSDT", paused));
    writeFileSync(join(folder, "torn.json"), "{");
    const agent = await server.withToken({ scope: "trade", accounts: ["other"] });
    const before = (await server.rest("list_strategies")).body;
    const own = (name: string) => restingStrategy(name, "other", "XLMUSDT");
    for (const [tool, given] of [
      ["get_strategy", { strategy: "theirs" }],
      ["draft_strategy", { account: "main", symbol: "XLMUSDT", strategy: "mrs2" }],
      ["save_strategy", { settings: own("THEIRS") }],
      ["save_strategy", { settings: own("taken"), old_name: "theirs" }],
      ["save_strategy", { settings: own("theirs"), old_name: "mine" }],
      ["save_strategy", { settings: { ...own("mine"), exchange: { Name: "synthetic", ACCOUNT: "main" } } }],
      ["copy_strategy", { strategy: "theirs", new_name: "taken" }],
      ["create_strategy_from_tester", { name: "idea", folder: "study", account: "main", new_name: "taken" }],
      ["delete_strategy", { strategy: "theirs" }],
      ["delete_strategy", { strategy: "torn" }],
    ] as const) {
      expect([tool, given, (await agent.tryTool(tool, given)).status]).toEqual([tool, given, 403]);
    }
    expect((await agent.tryTool("copy_strategy", { strategy: "mine", new_name: "theirs" })).status).toBe(409);
    expect((await server.rest("list_strategies")).body).toEqual(before);
    expect(new Set((await agent.tool("list_strategies")).map(({ exchange }) => exchange.account))).toEqual(
      new Set(["other"]),
    );
    rmSync(join(folder, "torn.json"));
  });

  test("that needs approval shows the owner the money at stake and every change", async () => {
    await addPaperAccount(server, "fresh");
    await until(async () => (await server.tool("get_balances", { account: "fresh" }))[0].wallet);
    const agent = await server.withToken({ scope: "trade", approval: true });
    const previewOf = async (tool: string, given) => (await agent.rest(tool, given)).body.preview;
    const basic = { strategy: "mrs3", symbol: "BTCUSDT", use_short: false, balance_percentage_long: 20 };
    const ladder = { basic, mrs2: null, mrs3: { ma_long: [{ lot_x: 1 }, { lot_x: 2 }] } };
    expect(await previewOf("save_strategy", { settings: restingStrategy("big", "fresh", "", ladder) })).toMatch(
      /Create the strategy "big".*paper.*trades at once.*long about 6000\.00 USDT with no stop loss/s,
    );
    const changed = restingStrategy("holder", "main", "ETHUSDT", { options: { stop_loss_long: 5 } });
    expect(await previewOf("save_strategy", { settings: changed })).toContain(
      "Changes: options.stop_loss_long: 0 → 5.",
    );
    expect(await previewOf("copy_strategy", { strategy: "holder", new_name: "c" })).toContain(
      'Create the strategy "c"',
    );
    expect(await previewOf("delete_strategy", { strategy: "holder" })).toMatch(/UNMANAGED.*ETHUSDT.*USDT/);
    const moved = { name: "idea", folder: "study", account: "fresh", new_name: "d" };
    expect(await previewOf("create_strategy_from_tester", moved)).toMatch(/paused.*Warning: It was tested on bybit/s);
    expect(await botOf(server, "big")).toBeUndefined();
  });
});
