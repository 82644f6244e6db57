// The heaviest form of each call. Each leaves things as it found them, so that it can be made again.
import { DAY_MS } from "../../../src/core/time.ts";
import { logDate } from "../../../src/platform/logs/names.ts";
import { draftStrategy } from "../../../src/settings/index.ts";
import { list, longOnly, YEAR } from "../workloads.ts";
import { type BusyServer, mcp, preview, type Request, rest, tool } from "./server.ts";
import { ALERTS, BOTS, strategyOf } from "./year.ts";

export type HeavyCalls = Record<string, (server: BusyServer) => Promise<unknown>>;

const many = <Item>(count: number, item: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => item(at));
const daysAgo = (days: number): string => new Date(Date.now() - days * DAY_MS).toISOString();

function inTurn(...requests: Request[]): HeavyCalls[string] {
  return async (server) => {
    for (const request of requests) await server.send(request);
  };
}

const refused = (status: number, request: Request): HeavyCalls[string] => {
  return (server) => server.send(request, status);
};

const draft = draftStrategy({ exchange: "synthetic", strategy: "mrs2", symbol: "BTCUSDT" });
const settings = many(1000, (at) => ({ ...draft, name: `imported ${at}` }));
const bot = { account: "paper0", strategy: "bot0" };
const scriptBot = { account: "paper3", strategy: `bot${BOTS - 1}` };
const renamed = { ...strategyOf(1), name: "renamed" };
const longList = { ...strategyOf(2), tags: many(22_000, (at) => `${at}`) };
const lines = many(8000, (at) => `v${at + 1} = v${at} * 0.5 + high - low / ${at + 2}`);
const longScript = ["//@version=6", 'strategy("Long")', "v0 = close", ...lines, "plot(v8000)"].join("\n");
const withLongScript = { ...strategyOf(BOTS - 1), name: "long", is_runing: false, pine: { source: longScript } };
const largeSetting = { ...draft, name: "large", tags: many(500_000, (at) => `${at}`) };
const largeAxis = list(
  "mrs2.ma_long.len",
  many(450_000, (at) => (at % 5000) + 1),
);

/** All that is not the tester's own work. */
export const LIVE_CALLS: HeavyCalls = {
  "fills, first page": inTurn(rest("list_fills")),
  "fills, at offset 1,400,000": inTurn(rest("list_fills", { offset: 1_400_000 })),
  "fills, 5,000 at offset 360,000": inTurn(rest("list_fills", { offset: 360_000, limit: 5000 })),
  "fills, 5,000 of one strategy, by MCP": inTurn(tool("list_fills", { strategy: "bot7", offset: 2000, limit: 5000 })),
  trades: inTurn(rest("list_trades", { limit: 400 }), rest("list_trades", { strategy: "bot7", limit: 400 })),
  "briefing of a year": inTurn(rest("get_briefing", { since: daysAgo(365) })),
  "events, none of all that are kept": inTurn(rest("wait_events", { cursor: "0-0", kinds: "approval" })),
  "audit, 5,000 entries": inTurn(rest("get_audit_log", { limit: 5000 })),
  "audit, last page": inTurn(rest("get_audit_log", { before: 101 })),
  "audit, a search of all": inTurn(rest("get_audit_log", { contains: "nowhere", since: daysAgo(400) })),
  "alerts, last page": inTurn(rest("list_webhook_alerts", { strategy: "bot0", offset: ALERTS - 1000, limit: 1000 })),
  "balance history, 50,000 points": inTurn(rest("get_balance_history", { account: "paper0", max: 50_000 })),
  "balance history, by MCP": inTurn(tool("get_balance_history", { account: "paper1", max: 50_000 })),
  "comparison of 92 days": inTurn(rest("compare_live_to_tester", { ...bot, start: daysAgo(91.9) })),
  "rename a strategy": inTurn(
    rest("save_strategy", { settings: renamed, old_name: "bot1" }),
    rest("save_strategy", { settings: strategyOf(1), old_name: "renamed" }),
  ),
  "save the largest strategy": inTurn(
    preview("save_strategy", { settings: longList }),
    rest("save_strategy", { settings: longList }),
    rest("save_strategy", { settings: strategyOf(2) }),
  ),
  "import, list, check, copy and delete 1,000 settings": inTurn(
    ...["many/a", "many/b"].map((folder) => rest("create_tester_settings_folder", { folder })),
    rest("import_tester_settings", { settings, folder: "many/a" }),
    rest("list_tester_settings", { folder: "many/a", full: true }),
    rest("check_tester_settings", { folder: "many/a" }),
    rest("copy_tester_settings_to_folder", { from: "many/a", to: "many/b", names: ["*1*"] }),
    rest("delete_tester_settings_matching", { folder: "many/b", mask: "*" }),
    rest("delete_tester_settings_folder", { folder: "many" }),
  ),
  "10,000 long masks": inTurn(
    rest("create_tester_settings_folder", { folder: "masks" }),
    rest("import_tester_settings", { settings: settings.slice(0, 3), folder: "masks" }),
    rest("delete_tester_settings_matching", { folder: "masks", names: many(10_000, () => `${"*".repeat(1500)}x`) }),
  ),
  "the largest tester setting": inTurn(
    rest("save_tester_settings", { settings: largeSetting }),
    rest("get_tester_settings", { name: "large" }),
    rest("delete_tester_settings", { name: "large" }),
  ),
  "the largest tester config": inTurn(
    rest("save_tester_config", { config: { parameter_mining: [largeAxis] } }),
    rest("get_tester_config"),
    rest("save_tester_config", { config: { parameter_mining: [] } }),
  ),
  "an MCP batch of 100,000": refused(413, mcp(many(100_000, (id) => ({ jsonrpc: "2.0", id, method: "ping" })))),
  "parse a settings file of 11 MB": inTurn(
    rest("parse_settings_file", { name: "a", base64: btoa(`// All\n${JSON.stringify(many(3, () => settings))}`) }),
  ),
  "a body of 15 MB, with a comment": refused(413, {
    path: "/api/settings/strategy",
    body: `// All\n${JSON.stringify({ all: many(4, () => settings) })}`,
  }),
  "100,000 wrong values": refused(
    400,
    rest("tester_run_batch", { runs: many(9000, () => ({ overrides: many(9, () => 1) })) }),
  ),
  "a script's bars and plots": inTurn(rest("get_bot_bars", { ...scriptBot, limit: 10_000, plots: true })),
  "a chart of 4,000 pixels": inTurn(rest("send_chart_to_telegram", scriptBot)),
  "every bot's state, orders and settings": inTurn(
    ...["list_bot_states", "list_orders", "list_positions", "list_strategies"].map((name) => rest(name)),
  ),
  "100 of list_bot_states at once": (server) => Promise.all(many(100, () => server.send(rest("list_bot_states")))),
  "previews of every order and position": inTurn(
    preview("cancel_all_orders"),
    preview("close_all_positions", { account: "paper0" }),
    preview("reduce_positions", { account: "paper0", percent: 50 }),
  ),
  logs: inTurn(
    rest("list_log_files"),
    rest("get_log", { tail: 100_000 }),
    rest("get_log", { contains: "nowhere" }),
    rest("get_errors", { warnings: true }),
  ),
  "16 MB of a log": inTurn(rest("read_log_file", { filename: `log_${logDate(daysAgo(1))}.log`, offset: 100_000 })),
  "metrics, status and descriptions": inTurn(
    ...["/metrics", "/api/openapi.json", "/api/settings/fields/settings", "/api/settings/schema"].map((path) => ({
      path,
    })),
    mcp({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
    rest("get_system_status"),
    rest("get_my_access"),
  ),
  "a path of 7,000 parts": refused(400, { path: `${"/a".repeat(7000)}.js` }),
};

const paper3 = { name: "paper3", exchange: "synthetic", mode: "paper", paper_balance: 100_000 };
const onPairs = (count: number): object => ({
  ...strategyOf(0),
  name: "many pairs",
  exchange: { name: "synthetic", account: "spare" },
  basic: { strategy: "mrs2", time_frame: "1h", symbols: many(count, (at) => `PAIR${at}USDT`) },
});

const universe = { symbols: many(500, (at) => `PAIR${at}USDT`) };
const onUniverse = { ...onPairs(0), basic: { strategy: "mrs2", time_frame: "1h", universe } };

/** These stop bots or delete rows, so they are made once and in this order. */
export const DISRUPTIVE_CALLS: HeavyCalls = {
  "save a script of 8,000 lines": inTurn(
    preview("save_strategy", { settings: withLongScript }),
    rest("save_strategy", { settings: withLongScript }),
  ),
  async "check 20 MB of other scripts"(server) {
    for (let at = 0; at < 51; at++) await server.send(rest("check_script", { source: `// ${at}`.padEnd(399_000) }));
  },
  "pause and delete the long script": inTurn(
    rest("save_account", { settings: paper3 }),
    rest("delete_strategy", { strategy: scriptBot.strategy, full: true }),
    rest("pause_bot", { account: "paper3", strategy: "long" }),
    rest("delete_strategy", { strategy: "long" }),
  ),
  async "400 callers wait for one event"(server) {
    const waiting = many(400, () => server.send(rest("wait_events", { kinds: "change", wait_seconds: 3 })));
    await server.send(rest("get_my_access"));
    await Promise.all([...waiting, server.send(rest("add_note", { text: "A change" }))]);
  },
  async "10 of the largest saves await approval"(server) {
    const { token } = JSON.parse(
      await server.send(rest("create_token", { name: "a", scope: "trade", approval: true })),
    );
    const headers = { authorization: `Bearer ${token}` };
    for (let at = 0; at < 10; at++) {
      const request = rest("save_strategy", { settings: { ...longList, description: `${at}` } });
      await server.send({ ...request, headers }, 202);
    }
    await inTurn(
      rest("list_approvals"),
      rest("get_briefing"),
      rest("revoke_token", { name: "a" }),
      rest("list_approvals"),
    )(server);
  },
  "compact a year of balances": inTurn(rest("compact_balance_history", { account: "paper2" })),
  "pause every bot": inTurn(rest("pause_all_bots", { cancel_entries: true })),
  "play every bot": inTurn(preview("play_all_bots"), rest("play_all_bots")),
  "pause, close and cancel all": inTurn(
    rest("pause_all_bots"),
    rest("cancel_all_orders"),
    rest("close_all_positions", { account: "paper3" }),
  ),
  "rename an account": inTurn(rest("save_account", { settings: { ...paper3, name: "other" }, old_name: "paper3" })),
  "delete an account": inTurn(rest("delete_account", { account: "other" })),
  "start a strategy on 200 pairs": inTurn(
    rest("save_account", { settings: { ...paper3, name: "spare" } }),
    rest("save_strategy", { settings: onPairs(200) }),
    rest("get_bot_bars", { account: "spare", strategy: "many pairs", symbol: "PAIR199USDT" }),
  ),
  "delete it": inTurn(rest("delete_strategy", { strategy: "many pairs", full: true })),
  "start and delete a universe of 500 pairs": inTurn(
    rest("save_strategy", { settings: onUniverse }),
    rest("get_bot_bars", { account: "spare", strategy: "many pairs", symbol: "PAIR499USDT" }),
    rest("delete_strategy", { strategy: "many pairs", full: true }),
  ),
  "preview a strategy on 15,000 pairs": refused(413, preview("save_strategy", { settings: onPairs(15_000) })),
};

const shares = { use_short: true, balance_percentage_long: 2, balance_percentage_short: 2 };
const pairs = many(50, (at) => longOnly("synthetic", `COIN${at}USDT`, shares, {}));
const axis = (name: string): object =>
  list(
    `mrs2.${name}.len`,
    many(100_000, (at) => at + 1),
  );
const lengths = list(
  "mrs2.ma_long.len",
  many(10, (at) => at + 2),
);
const multipliers = list(
  "mrs2.ma_long.multiplier",
  many(200, (at) => (9990 - at) / 10_000),
);

export const RESEARCH_SETUP = [
  ...["fifty", "one"].map((folder) => rest("create_tester_settings_folder", { folder })),
  rest("import_tester_settings", { settings: pairs, folder: "fifty" }),
  rest("import_tester_settings", { settings: pairs.slice(0, 1), folder: "one" }),
];

/** `RESEARCH_SETUP` comes first. */
export const RESEARCH_CALLS: HeavyCalls = {
  "estimate three axes of 100,000": refused(
    400,
    rest("tester_estimate", {
      folder: "one",
      config: { ...YEAR, parameter_mining: ["ma_long", "ma_short", "ma_close_long"].map(axis) },
    }),
  ),
  async "a sweep of 2,000 runs"(server) {
    const config = { ...YEAR, parameter_mining: [lengths, multipliers] };
    await server.send(rest("tester_run_mining", { folder: "one", config }));
    while (JSON.parse(await server.send(rest("tester_status", { wait_seconds: 2 }))).run.active);
  },
  async "50 pairs for a year, and their trades"(server) {
    const report = { enable_json_report: true };
    const config = { ...YEAR, InitialBalance: 1_000_000, parameter_mining: [], report };
    let view = await server.send(rest("tester_run_single", { folder: "fifty", config, wait_seconds: 60 }));
    const field = (name: string): string | undefined => new RegExp(`"${name}":"([^"]+)"`).exec(view)?.[1];
    while (["Running", "Queued"].includes(field("status") ?? "")) {
      view = await server.send(rest("tester_wait", { run_id: field("run_id"), wait_seconds: 60 }));
    }
    const path = field("report_json_path");
    if (!path) throw new Error(view.slice(0, 300));
    await server.send(rest("read_tester_report", { path, sections: "trades", trades_limit: 5000 }));
  },
  "save and read a snapshot of 11 MB": inTurn(
    rest("save_tester_file", {
      path: "large.json",
      content: { settings: many(3, () => settings).flat(), tester_config: YEAR },
    }),
    rest("get_tester_file_content", { path: "large.json", root: "runs" }),
  ),
  "screen 500 pairs": inTurn(
    rest("screen_symbols", { exchange: "synthetic", symbols: many(500, (at) => `COIN${at}USDT`), rank_by: "volume" }),
  ),
  "a year of candles": inTurn(
    rest("get_candles", {
      exchange: "synthetic",
      symbol: "COIN1USDT",
      time_frame: "1m",
      start: "2025-01-01",
      limit: 5000,
    }),
  ),
};
