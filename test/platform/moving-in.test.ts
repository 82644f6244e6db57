import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BUILT_BURROW, startBurrow } from "../../scripts/support/burrow-process.ts";
import { lacksShared, sharedPath } from "../support/shared.ts";
import { tempFolder } from "../support/temp.ts";

const sample = (name: string) => JSON.parse(readFileSync(sharedPath("samples", name), "utf8").replace(/^\uFEFF/, ""));

test.skipIf(lacksShared("samples"))(
  "burrow starts on a hamster-bot folder, and trades nothing by surprise",
  async () => {
    const dir = tempFolder();
    for (const folder of ["settings_accounts", "settings_strategy", "tester/settings_strategy"]) {
      mkdirSync(join(dir, folder), { recursive: true });
    }
    const write = (path: string, value: object) => writeFileSync(join(dir, path), JSON.stringify(value));
    const [program, ladder] = [sample("settings_program.json"), sample("strategy-mrs3.json")];
    const untouched = {
      "config_tester.json": "config_tester-mining.json",
      "tester/settings_strategy/long.json": "strategy-mrs2-long.json",
    };
    for (const [path, name] of Object.entries(untouched)) copyFileSync(sharedPath("samples", name), join(dir, path));
    write("settings_program.json", { ...program, use_mcp: true });
    write(`settings_strategy/${ladder.name}.json`, { ...ladder, is_runing: true });
    const keys = { api_key: "made-up-key-0123456789", api_secret: "made-up-secret-0123456789" };
    const url_settings = { rest: "http://127.0.0.1:1", ws: "ws://127.0.0.1:1" };
    write("settings_accounts/account_1.json", {
      name: ladder.exchange.account,
      exchange: "Bybit",
      ...keys,
      url_settings,
    });

    const burrow = await startBurrow(BUILT_BURROW, { dir });
    onTestFinished(() => burrow.stop());
    expect(await burrow.tool("get_config")).toMatchObject(program);
    expect(await burrow.tool("get_system_status")).toMatchObject({ accounts: 1, strategies: 1, broken_files: [] });
    expect(await burrow.tool("list_accounts")).toMatchObject([
      { exchange: "bybit", mode: "live", api_key: "made****" },
    ]);

    expect(await burrow.tool("list_bots")).toMatchObject([{ symbol: "ONUSDT", is_runing: false, is_live: false }]);
    expect(await burrow.tool("get_strategy", { strategy: ladder.name })).toMatchObject({
      basic: ladder.basic,
      mrs3: ladder.mrs3,
    });
    expect(await burrow.tool("list_tester_settings")).toMatchObject([{ name: sample("strategy-mrs2-long.json").name }]);
    expect((await burrow.tool("get_tester_config")).parameter_mining).toHaveLength(
      sample("config_tester-mining.json").parameter_mining.length,
    );
    for (const [path, name] of Object.entries(untouched)) {
      expect(readFileSync(join(dir, path), "utf8")).toBe(readFileSync(sharedPath("samples", name), "utf8"));
    }
  },
);
