import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { versionOf } from "../../src/settings/index.ts";
import { startServer } from "../support/server.ts";

const server = await startServer();
const top = join(server.dir, "tester", "settings_strategy");
const least = (name, extra = {}) => ({
  name,
  exchange: { name: "bybit" },
  basic: { strategy: "zigzag", symbol: "BTCUSDT" },
  ...extra,
});
const namesIn = async (folder, filter = {}) =>
  (await server.tool("list_tester_settings", { folder, ...filter })).map(({ name }) => name);
const statusOf = async (tool, given) => (await server.tryTool(tool, given)).status;

async function fill(folder, settings = []) {
  await server.tool("create_tester_settings_folder", { folder });
  if (settings.length > 0) await server.tool("import_tester_settings", { folder, settings });
}

test("the config keeps the keys left out, and replaces lists", async () => {
  const item = (name) => ({ name, start: 1, end: 2, step: 1, values: [] });
  const first = {
    startdate: "01.02.2025",
    EndDate: "2025-03-01",
    MakerFee: "0,0001",
    parameter_mining: [item("a"), item("b")],
    report: { json_daily: false },
  };
  await server.tool("save_tester_config", { config: first });
  const reply = await server.tool("save_tester_config", {
    config: JSON.stringify({ parameter_mining: [item("c")], report: { chart_ohlc_height: 300 }, mine: 1 }),
  });
  expect(reply).toEqual({ success: true, warnings: ["No effect, because burrow does not know the key: mine"] });
  const config = await server.tool("get_tester_config");
  expect(config).toMatchObject({
    StartDate: "2025-02-01",
    MakerFee: 0.0001,
    TakerFee: 0.00055,
    parameter_mining: [item("c")],
    mine: 1,
  });
  expect(config.report).toMatchObject({ json_daily: false, chart_ohlc_height: 300 });

  const file = join(server.dir, "config_tester.json");
  for (const bad of [{ EndDate: "2025-01-01" }, { StartDate: "01/02/2025" }, { WarmupDays: -1 }]) {
    expect(await statusOf("save_tester_config", { config: bad })).toBe(400);
  }
  expect(readFileSync(file, "utf8")).toBe(`${JSON.stringify(config, null, 2)}\n`);
  writeFileSync(file, "{,}");
  expect([await statusOf("get_tester_config"), await statusOf("save_tester_config", { config: { seed: 2 } })]).toEqual([
    409, 409,
  ]);
  expect(readFileSync(file, "utf8")).toBe("{,}");
  writeFileSync(file, "{}");
});

test("draft, save, get, copy, rename and delete", async () => {
  const folder = "life";
  await fill(folder);
  const draft = await server.tool("draft_tester_settings", {
    exchange: "binance",
    symbol: "suiusdt",
    strategy: "mrs3",
    time_frame: "15m",
  });
  expect(draft).toMatchObject({
    name: "SUIUSDT_mrs3_15m",
    is_runing: false,
    basic: { leverage: 10, balance_percentage_long: 10 },
    mrs3: { ma_long: [{ len: 5, multiplier: 0.99 }] },
  });
  expect(await namesIn(folder)).toEqual([]);

  const settings = { ...draft, name: "A b#1%" };
  expect(await server.tool("save_tester_settings", { settings, folder: "LIFE" })).toEqual({
    success: true,
    name: "A b#1%",
    folder,
    warnings: null,
  });
  expect(await server.tool("get_tester_settings", { name: "a B#1%", folder })).toEqual({ ...settings, owner: "MCP" });
  expect(await statusOf("save_tester_settings", { settings, folder })).toBe(409);
  await server.tool("save_tester_settings", { settings: { ...settings, name: "123" }, folder, old_name: "a b#1%" });

  const copy = { name: "123", new_name: "copy", new_exchange: "okx", new_symbol: "ETHUSDT", folder };
  expect(await server.tool("copy_tester_settings", copy)).toEqual({ success: true, name: "copy", warnings: null });
  expect(await statusOf("copy_tester_settings", copy)).toBe(409);
  await server.tool("delete_tester_settings", { name: "123", folder });
  expect(await server.tool("list_tester_settings", { folder })).toEqual([
    {
      name: "copy",
      exchange: "okx",
      symbol: "ETHUSDT",
      symbols: ["ETHUSDT"],
      strategy: "mrs3",
      time_frame: "15m",
      tags: [],
      owner: "MCP",
    },
  ]);
  expect(readdirSync(join(top, folder))).toEqual(["copy.json"]);
  expect([
    await statusOf("get_tester_settings", { name: "123", folder }),
    await statusOf("delete_tester_settings", { name: "123", folder }),
  ]).toEqual([404, 404]);
});

test("a draft takes several pairs, and refuses what cannot run", async () => {
  const given = { exchange: "bybit", strategy: "zz" };
  expect((await server.tool("draft_tester_settings", { ...given, symbols: ["a", "b"] })).basic.symbols).toEqual([
    "A",
    "B",
  ]);
  expect([
    await statusOf("draft_tester_settings", given),
    await statusOf("draft_tester_settings", { ...given, symbol: "A", strategy: "hd" }),
  ]).toEqual([400, 400]);
});

test("REST sets an owner only when asked, and an editor never overwrites a changed file", async () => {
  const folder = "rest";
  await fill(folder);
  await server.rest("save_tester_settings", { settings: least("a"), folder });
  await server.rest("save_tester_settings", { settings: least("b"), folder, owner_default: "script" });
  const [a, b] = (await server.rest("list_tester_settings", { folder, full: true })).body;
  expect([a.owner, b.owner]).toEqual(["", "script"]);
  const save = (description) =>
    server.rest("save_tester_settings", {
      settings: { ...a, description },
      folder,
      old_name: "a",
      expected_version: versionOf(a),
    });
  expect([(await save("first")).status, (await save("second")).status]).toEqual([200, 409]);
});

test.each(["CON", "a:b", "x.", "..", "../up", ".hidden", "n".repeat(300)])(
  "the name %s is refused, and nothing is written",
  async (name) => {
    const before = readdirSync(join(server.dir, "tester"), { recursive: true });
    expect(await statusOf("save_tester_settings", { settings: least(name), folder: "" })).toBe(400);
    expect(await statusOf("create_tester_settings_folder", { folder: `new/${name}` })).toBe(400);
    expect(await statusOf("import_tester_settings", { settings: [least("fine"), least(name)], folder: "" })).toBe(400);
    expect(readdirSync(join(server.dir, "tester"), { recursive: true })).toEqual(before);
  },
);

test("import follows on_conflict, and one bad setting refuses all", async () => {
  const folder = "import";
  await fill(folder, [least("a")]);
  const settings = [least("A", { description: "new" }), least("b", { extra: 1 })];
  expect(await statusOf("import_tester_settings", { folder, settings, on_conflict: "error" })).toBe(409);
  expect(
    (await server.tryTool("import_tester_settings", { folder, settings: [least("c"), { name: "d" }] })).text,
  ).toContain("settings[1]: exchange is missing");
  expect(await namesIn(folder)).toEqual(["a"]);
  expect(await server.tool("import_tester_settings", { folder, settings })).toEqual({
    success: true,
    folder,
    saved: ["b"],
    skipped: ["A"],
    warnings: { b: ["No effect, because burrow does not know the key: extra"] },
  });
  expect((await server.tool("import_tester_settings", { folder, settings, on_conflict: "replace" })).saved).toEqual([
    "A",
    "b",
  ]);
  expect((await server.tool("get_tester_settings", { folder, name: "a" })).description).toBe("new");
});

test("filters combine, in listing, copying and deleting", async () => {
  await fill("from", [
    least("T_1", { tags: ["x"] }),
    least("T_2", { tags: ["X"], owner: "me" }),
    least("T_30"),
    least("C_1", { tags: ["x"] }),
  ]);
  await fill("to", [least("T_2")]);
  expect(await namesIn("from", { mask: "t_?" })).toEqual(["T_1", "T_2"]);
  expect(await namesIn("from", { tag: "x", owner: "mcp" })).toEqual(["C_1", "T_1"]);

  const copy = (more) =>
    server.tryTool("copy_tester_settings_to_folder", { from: "from", to: "to", mask: "T_*", tag: "x", ...more });
  expect([
    (await copy({ on_conflict: "error" })).status,
    (await copy({ to: "nowhere" })).status,
    await namesIn("to"),
  ]).toEqual([409, 404, ["T_2"]]);
  expect((await copy({})).body).toMatchObject({ copied: ["T_1"], replaced: [], skipped: ["T_2"] });
  expect((await copy({ on_conflict: "replace" })).body).toMatchObject({
    copied: [],
    replaced: ["T_1", "T_2"],
    skipped: [],
  });
  expect(await namesIn("to", { owner: "me" })).toEqual(["T_2"]);

  for (const none of [{}, { names: [] }, { mask: "" }])
    expect(await statusOf("delete_tester_settings_matching", { folder: "from", ...none })).toBe(400);
  expect(
    await server.tool("delete_tester_settings_matching", { folder: "from", names: ["t_*", "ghost"], owner: "MCP" }),
  ).toEqual({
    success: true,
    folder: "from",
    deleted: ["T_1", "T_30"],
    not_found: ["ghost"],
  });
  expect(await namesIn("from")).toEqual(["C_1", "T_2"]);
});

test("the check lists only settings with warnings, and broken files", async () => {
  const folder = "check";
  await fill(folder, [least("clean"), least("idle", { mrs2: { distance_filter: 1, only_profit: true } })]);
  writeFileSync(join(top, folder, "torn.json"), '{"name":');
  expect(await server.tool("check_tester_settings", { folder })).toEqual({
    folder,
    total: 3,
    with_warnings: 2,
    settings: [
      { name: "torn", strategy: null, warnings: [expect.stringContaining("check/torn.json, line 1")] },
      {
        name: "idle",
        strategy: "zigzag",
        warnings: ["The section mrs2 has no effect, because basic.strategy is zigzag"],
      },
    ],
  });
  expect(await server.tool("check_tester_settings", { folder, mask: "c*" })).toMatchObject({
    total: 1,
    with_warnings: 0,
  });
});

test("folders nest, the selection outlives a restart, and deleting it falls back to the top", async () => {
  expect(await server.tool("create_tester_settings_folder", { path: "Deep\\er/" })).toEqual({
    success: true,
    path: "Deep/er",
    created: true,
  });
  expect(await server.tool("create_tester_settings_folder", { folder: "deep/ER" })).toEqual({
    success: true,
    path: "Deep/er",
    created: false,
  });
  expect((await server.post("/api/tester/settings-folder", { path: "deep/er" })).body).toEqual({
    success: true,
    path: "Deep/er",
  });
  await server.restart();
  expect((await server.tool("save_tester_settings", { settings: least("here") })).folder).toBe("Deep/er");
  expect((await server.tool("save_tester_settings", { settings: least("here"), folder: "" })).folder).toBe("");
  const { path, folders } = await server.tool("get_tester_settings_folder");
  expect([path, folders.slice(0, 3)]).toEqual([
    "Deep/er",
    [
      { name: "", settings: 1 },
      { name: "Deep", settings: 0 },
      { name: "Deep/er", settings: 1 },
    ],
  ]);

  expect(await statusOf("set_tester_settings_folder", { folder: "nowhere" })).toBe(404);
  for (const folder of ["", ".", "./"]) expect(await statusOf("delete_tester_settings_folder", { folder })).toBe(404);
  expect(await statusOf("delete_tester_settings_folder", { folder: "Deep/../.." })).toBe(400);
  expect(await server.tool("delete_tester_settings_folder", { folder: "deep" })).toEqual({
    success: true,
    deleted_settings: 1,
  });
  expect([existsSync(join(top, "Deep")), (await server.tool("get_tester_settings_folder")).path]).toEqual([false, ""]);
  expect(await server.tool("set_tester_settings_folder", { folder: "" })).toEqual({ success: true, path: "" });
});
