import { afterAll, expect, test } from "vitest";
import { chartSvg, renderPng } from "../../src/admin/chart.ts";
import { startTelegram } from "../stand-ins/telegram.ts";
import { startServer } from "../support/server.ts";
import { addBot, addPaperAccount, botOf, buy, restingStrategy } from "./support.ts";

const telegram = await startTelegram();
afterAll(() => telegram.stop());
const server = await startServer({ env: telegram.env });
const bot = { account: "main", strategy: "T_a & b" };
await addPaperAccount(server, "main");
await addBot(server, restingStrategy(bot.strategy, "main", "ETHUSDT", { tg_notification: { id_chat: 77 } }));
const size = await buy(server, bot.strategy);

test("without Telegram, both say what to set", async () => {
  await expect(server.tool("send_chart_to_telegram", bot)).rejects.toThrow(/HTTP 409.*bot_token/);
  await expect(server.tool("send_position_to_telegram", bot)).rejects.toThrow(/HTTP 409.*bot_token/);
  server.services.settings.program.set({ telegram: telegram.config, chart: { width: 640, height: 400 } });
});

test("the chart is a PNG of the configured size, sent to the strategy's chat", async () => {
  await server.tool("send_chart_to_telegram", bot);
  const { file, chatId, text } = telegram.messages.find(({ method }) => method === "sendPhoto")!;
  const png = file!.content;
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 640, 400]);
  expect(chatId).toBe(77);
  expect(text).toContain("T_a & b: ETHUSDT 1h on main (synthetic, paper, generated prices)");
});

test("the chart has every bar and order, draws its text, and takes a name as text", async () => {
  const state = { ...(await server.tool("get_bot_state", bot)), strategy: "<b>&" };
  const bars = await server.tool("get_bot_bars", { ...bot, limit: 20 });
  const style = { width: 500, height: 300, theme_dark: true };
  const svg = chartSvg(state, bars, style);
  expect(svg.match(/<rect x=/g)).toHaveLength(20);
  expect(svg).toContain(`>${state.open_orders[0].Price}<`);
  expect(svg).toContain(`Long ${size} entry`);
  expect(svg).not.toContain("<b>");
  const renamed = await renderPng(chartSvg({ ...state, strategy: "Другое" }, bars, style));
  expect(Buffer.compare(await renderPng(svg), renamed)).not.toBe(0);
});

test("the position message has balance, position, PnL and orders", async () => {
  await server.tool("send_position_to_telegram", bot);
  const { position } = await botOf(server, bot.strategy);
  const [{ wallet }] = await server.tool("get_balances");
  const { text } = await telegram.waitForMessage("Balance:");
  expect(text).toContain(`wallet ${wallet.toFixed(2)}`);
  expect(text).toMatch(new RegExp(`long ${size} at ${position.entry_price} .* PnL [+-]\\d`));
  expect(text).toContain(`\nSell limit ${size} at`);
  await expect(server.tool("send_position_to_telegram", { ...bot, strategy: "x" })).rejects.toThrow(/HTTP 404/);
});

test("a failed call reaches no reply or log with its token", async () => {
  telegram.failNext("drop");
  const { status, text } = await server.tryTool("send_position_to_telegram", bot);
  expect(status).toBe(502);
  const seen = [text, await server.tool("get_log"), await server.tool("get_errors", { warnings: true })];
  expect(JSON.stringify(seen)).not.toContain(telegram.token.split(":")[1]);
});

test("while Telegram hangs, the program starts and orders go out", async () => {
  telegram.failNext(...Array(50).fill("hang"));
  await server.restart();
  const sends = () => telegram.calls.filter((method) => method === "sendMessage").length;
  const calls = sends();
  server.services.telegram.notify("stuck");
  await addBot(
    server,
    restingStrategy("second", "main", "SOLUSDT", { tg_notification: { notification_position: true } }),
  );
  await buy(server, "second");
  expect((await botOf(server, "second")).position).toMatchObject({ side: "Buy" });
  await expect.poll(sends, { timeout: 60_000 }).toBeGreaterThan(calls);
  expect(telegram.messages.map(({ text }) => text)).not.toContain("stuck");
});
