import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacksShared, sharedPath } from "../support/shared.ts";
import { connectToStandIn } from "./support.ts";

const balance = (account) => account.balance();
const feeRates = (account) => account.feeRates("ETHUSDT");
const margining = (account) => account.margining("BTCUSDT");
const isolate = (account) => account.setMarginMode("BTCUSDT", "isolated").catch((error) => error.message);

describe.skipIf(lacksShared("recordings"))("replies recorded from the real exchanges", () => {
  test.concurrent.for([
    ["binance", "UsdFutures/Account/GetAccountInfoV3", balance, { wallet: 23.72469206 }],
    ["binance", "UsdFutures/Account/GetUserCommissionRate", feeRates, { maker: 0.0002, taker: 0.0004 }],
    ["binance", "UsdFutures/Account/GetSymbolConfiguration", margining, { leverage: 21, mode: "cross" }],
    ["bybit", "V5Api/Account/GetFeeRate", feeRates, { maker: 0.0001, taker: 0.0006 }],
    ["bybit", "V5Api/Account/SetMarginMode", isolate, expect.stringContaining("Equity needs to be")],
    ["okx", "UnifiedApi/Account/GetAccountBalance", balance, { margin: expect.closeTo(4850.4357 - 7.5456, 3) }],
    ["okx", "UnifiedApi/Account/GetAccountLeverage", margining, { leverage: 10 }],
    ["bingx", "PerpetualFutures/Account/GetBalances2", balance, { wallet: 300, margin: 300, available: 300 }],
    ["bingx", "PerpetualFutures/Account/GetTradingFees", feeRates, { maker: 0.0002, taker: 0.0005 }],
    ["bingx", "PerpetualFutures/Account/GetLeverage", margining, { leverage: 50 }],
    ["bitget", "Futures/Account/GetBalances", balance, { wallet: 10582.90265771 }],
    ["bitget", "Futures/Account/GetBalance", margining, { leverage: 20, mode: "cross" }],
  ] as const)("%s: %s", async ([exchange, name, read, expected], { onTestFinished }) => {
    const samples = readFileSync(sharedPath("recordings", `${exchange}.jsonl`), "utf8")
      .trim()
      .split("\n");
    const { text } = samples.map((line) => JSON.parse(line)).find((sample) => sample.name === `Endpoints/${name}`);
    const [method, path, , ...reply] = text.split(/\r?\n/);
    const { account, standIn, close } = await connectToStandIn(exchange, ["ETHUSDT"]);
    onTestFinished(close);
    let isUsed = false;
    standIn.rewriteNext(
      (call) => call.method === method && call.path === path,
      () => {
        isUsed = true;
        return reply.join("\n");
      },
    );
    expect({ answer: await read(account), isUsed }).toMatchObject({ answer: expected, isUsed: true });
  });
});
