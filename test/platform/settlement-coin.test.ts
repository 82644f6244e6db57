import { expect, onTestFinished, test } from "vitest";
import { pastMinutes, RULES } from "../exchanges/support.ts";
import { startStandIn } from "../stand-ins/exchanges/server.ts";
import { startServer } from "../support/server.ts";
import { addBot, addPaperAccount, restingStrategy, until } from "./support.ts";

const server = await startServer();
const save = (settings) => server.tool("save_account", { settings });
const walletRows = async (account: string) => (await server.tool("get_account_info", { account })).rows;

test("a USDC account on Bybit shows its wallet and pairs, and its bot's orders rest", async () => {
  const { engine, account, stop } = await startStandIn("bybit");
  onTestFinished(async () => {
    await server.tool("delete_strategy", { name: "sui", full: true });
    await server.tool("delete_account", { name: "bybit" });
    await stop();
  });
  engine.coin = "USDC";
  for (const symbol of ["BTCUSDT", "SUIUSDC"]) engine.list(symbol, RULES, 100, pastMinutes(600, Date.now()));
  await save({ ...account, settlement_coin: "USDC" });
  expect(await server.tool("get_account_symbols", { account: "bybit" })).toEqual(["SUIUSDC"]);
  expect(await walletRows("bybit")).toContainEqual({ name: "Wallet balance, USDC", value: "10000.00" });
  await addBot(server, {
    ...restingStrategy("sui", "bybit", "SUIUSDC"),
    exchange: { name: "bybit", account: "bybit" },
  });
  await until(async () => engine.openOrders("SUIUSDC").length > 0);
});

test("a pair of the other coin is refused, and so is a change of coin under a playing bot", async () => {
  await addPaperAccount(server, "usdc", { settlement_coin: "USDC" });
  expect(await server.tool("get_account_symbols", { account: "usdc" })).toContain("BTCUSDC");
  await expect(addBot(server, restingStrategy("wrong", "usdc", "BTCUSDT"))).rejects.toThrow(
    /400.*BTCUSDT settles in USDT, and the account in USDC/,
  );
  await addBot(server, restingStrategy("right", "usdc", "BTCUSDC"));
  const inUsdt = { name: "usdc", exchange: "synthetic", mode: "paper", settlement_coin: "USDT" };
  await expect(save(inUsdt)).rejects.toThrow(/409.*settlement coin of .*usdc.* cannot change/);

  const bot = { account: "usdc", strategy: "right" };
  await server.services.fleet.pause(bot, { by: "test", cancelEntries: true });
  expect((await save(inUsdt)).warnings).toEqual([
    expect.stringMatching(/"right" cannot trade: BTCUSDC settles in USDC/),
  ]);
});

test("an exchange without USDC perpetuals is refused by name", async () => {
  const settings = { name: "o", exchange: "okx", mode: "paper", settlement_coin: "USDC" };
  await expect(save(settings)).rejects.toThrow(/400.*OKX has no USDC perpetuals/);
});
