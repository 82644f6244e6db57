import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { EXCHANGE_NAMES, type ExchangeId } from "../names.ts";
import { createCcxt, streamUrl } from "./ccxt.ts";

const rest = "http://127.0.0.1:1/proxy";

test.for(Object.keys(EXCHANGE_NAMES) as ExchangeId[])(
  "a replaced address leaves none of %s's own",
  async (exchange) => {
    const { urls } = await createCcxt({ exchange, testnet: false, urls: { rest } });
    const origins = JSON.stringify(urls.api).match(/\w+:\/\/[^/"]+(\/proxy)?/g);
    expect(new Set(origins)).toEqual(new Set([rest]));
  },
);

test.for([
  ["bybit", /api-testnet/],
  ["binance", /demo-fapi/],
  ["okx", /x-simulated-trading/],
  ["bingx", /open-api-vst/],
  ["bitget", /PAPTRADING/],
] as const)("an order on %s's testnet is marked for it, and a live one is not", async ([exchange, mark]) => {
  const api = { binance: ["fapiPrivate"], bingx: ["swap", "v2", "private"], bitget: ["private", "mix"] }[exchange];
  const signed = async (testnet: boolean) => {
    const ccxt = await createCcxt({ exchange, testnet, urls: {} }, { apiKey: "k", apiSecret: "s", apiPassphrase: "p" });
    return JSON.stringify([ccxt.sign("v5/order", api ?? ["private"], "POST", { side: "buy" }), ccxt.headers]);
  };
  expect(await signed(true)).toMatch(mark);
  expect(await signed(false)).not.toMatch(mark);
});

test("streams follow the replaced address unless they have their own", () => {
  const urls = { live: "wss://real.invalid/v5/private", testnet: "wss://test.invalid/v5/private" };
  const at = (given, testnet = false) => streamUrl({ exchange: "bybit", testnet, urls: given }, urls);
  expect(at({}, true)).toBe(urls.testnet);
  expect(at({ rest })).toBe("ws://127.0.0.1:1/proxy/v5/private");
  expect(at({ rest, ws: "wss://other.invalid/" })).toBe("wss://other.invalid/v5/private");
});

test("a reply that stalls after its headers times out", async () => {
  const server = createServer((_, response) => response.writeHead(200).write('{"retCode":'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const ccxt = await createCcxt({
    exchange: "bybit",
    testnet: false,
    urls: { rest: `http://127.0.0.1:${server.address().port}` },
  });
  ccxt.timeout = 500;
  await expect(ccxt.fetchTime()).rejects.toThrow(/broke off|timed out/);
});
