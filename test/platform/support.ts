import { vi } from "vitest";
import type { TestClient } from "../support/server.ts";

export const until = <Value>(look: () => Value | Promise<Value>) =>
  vi.waitUntil(look, { timeout: 90_000, interval: 50 });

export const addPaperAccount = (client: TestClient, name: string, more = {}) =>
  client.tool("save_account", { settings: { name, exchange: "synthetic", mode: "paper", ...more } });

/** Levels so far from the price that its orders rest and never fill. */
export function restingStrategy(name: string, account: string, symbol: string, more = {}) {
  return {
    name,
    is_runing: true,
    exchange: { name: "synthetic", account },
    basic: { strategy: "mrs2", symbol, time_frame: "1h" },
    mrs2: {
      ma_long: { len: 3, multiplier: 0.5 },
      ma_short: { len: 3, multiplier: 2 },
      ma_close_long: { len: 3, multiplier: 1.5 },
      ma_close_short: { len: 3, multiplier: 0.6 },
    },
    ...more,
  };
}

export async function botOf(client: TestClient, strategy: string) {
  return (await client.rest("list_bots")).body.find((bot) => bot.strategy === strategy);
}

/** Saves the strategy, and waits until its orders rest. */
export async function addBot(client: TestClient, settings) {
  await client.tool("save_strategy", { settings });
  await until(async () => (await botOf(client, settings.name)).orders > 0);
}

/** Buys about 200 USDT at market, and waits for the bot's exit, which joins its long entry. Returns the size. */
export async function buy(client: TestClient, strategy: string): Promise<number> {
  const { account, symbol, last_price } = await botOf(client, strategy);
  const size = Number((200 / last_price).toPrecision(1));
  await client.tool("market_order", { account, symbol, side: "Buy", size });
  await until(async () => (await ordersOn(client, account, symbol)).some((order) => order.ReduceOnly));
  await until(async () => (await ordersOn(client, account, symbol)).length === 2);
  return size;
}

export async function ordersOn(client: TestClient, account: string, symbol: string) {
  const rows = (await client.rest("list_orders")).body;
  return rows.filter((row) => row.account === account && row.symbol === symbol).map((row) => row.order);
}

export async function positionOn(client: TestClient, account: string, symbol: string) {
  const rows = (await client.rest("list_positions")).body;
  return rows.find((row) => row.account === account && row.symbol === symbol && row.position)?.position;
}
