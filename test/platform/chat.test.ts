import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { systemClock } from "../../src/platform/clock.ts";
import { startTelegram, type TelegramStandIn } from "../stand-ins/telegram.ts";
import { startServer, type TestServer } from "../support/server.ts";
import { addBot, addPaperAccount, botOf, buy, ordersOn, positionOn, restingStrategy, until } from "./support.ts";

const NAME = "my grid";
let telegram: TelegramStandIn;
let server: TestServer;
/** The actions of the two-minute timers, to be fired by hand. */
const expiries: (() => void)[] = [];

beforeAll(async () => {
  telegram = await startTelegram();
  const after = (delayMs: number, action: () => void) => {
    if (delayMs === 120_000) expiries.push(action);
    return systemClock.after(delayMs, action);
  };
  server = await startServer({ env: telegram.env, clock: { now: systemClock.now, after } });
  server.services.settings.program.set({ telegram: telegram.config });
  await addPaperAccount(server, "main");
  await addBot(server, restingStrategy(NAME, "main", "BTCUSDT"));
});
afterAll(async () => {
  await server.stop();
  await telegram.stop();
});

/** Sends a command, and waits for a new message that matches. */
async function send(text: string, answer: RegExp, more = {}) {
  const seen = telegram.messages.length;
  telegram.type(text, telegram.chatId, more);
  return until(() => telegram.messages.slice(seen).find((message) => answer.test(message.text)));
}
const held = async () => (await positionOn(server, "main", "BTCUSDT"))?.Size;
const audited = async () => (await server.rest("get_audit_log")).body;

describe("commands from Telegram", () => {
  test("status, pause and play act as the owner, and are audited", async () => {
    expect((await send("/status", /wallet/)).text).toMatch(
      /main \(paper\): wallet 10000.00.*\n\nmy grid, BTCUSDT on main: /,
    );
    await send("/pause@burrow_bot MY GRID", /Paused "my grid"/);
    expect([(await botOf(server, NAME)).is_runing, await ordersOn(server, "main", "BTCUSDT")]).toEqual([false, []]);
    await send("/play all", /Strategies started: 1/);
    expect((await botOf(server, NAME)).is_runing).toBe(true);
    const rows = JSON.stringify(await audited());
    expect(rows).toMatch(/"telegram:ana"[^}]*"pause_bot"/);
    expect(rows.match(/"via":"telegram"/g)).toHaveLength(2);
  });

  test("nothing is done for another chat, a forward, an old message or a name that is missing", async () => {
    telegram.type("/pause all", 999);
    telegram.type("/pause all", telegram.chatId, { forward_origin: { type: "hidden_user" } });
    await send("/pause all", /came too late/, { date: Math.floor(Date.now() / 1000) - 600 });
    await send("/pause", /Add "all" or a strategy's name:\nmy grid/);
    await send("/pause my", /Add "all"/);
    await send("/start", /^\/status/);
    expect((await botOf(server, NAME)).is_runing).toBe(true);
    expect(telegram.messages.filter(({ chatId }) => chatId !== telegram.chatId)).toEqual([]);
  });

  test("a close waits for its button, and closes no more than its message showed", async () => {
    await send("/close my grid", /No open positions/);
    const size = await buy(server, NAME);
    await send("/positions", new RegExp(`my grid on main: long ${size} BTCUSDT`));
    const ask = (name: string) => send(`/close ${name}`, new RegExp(`[Cc]lose.*${size}`, "s"));

    const [cancelled, expired] = [await ask(NAME), await ask("btcusdt")];
    expiries.at(-1)();
    telegram.press(cancelled, "Close", 999);
    telegram.press(cancelled, "Cancel");
    await until(() => /Cancelled/.test(cancelled.text) && /Not confirmed in time/.test(expired.text));
    expect(await held()).toBe(size);

    const outgrown = await ask(NAME);
    await server.tool("market_order", { account: "main", symbol: "BTCUSDT", side: "Buy", size });
    telegram.press(outgrown, "Close");
    await until(() => /That failed/.test(outgrown.text));
    expect(await held()).toBe(2 * size);

    const confirmed = await send("/close main", /[Cc]lose/);
    telegram.press(confirmed, "Close");
    await until(() => /Closed/.test(confirmed.text));
    expect([await held(), confirmed.buttons]).toEqual([undefined, []]);
  });

  test.each([{ use_commands: false }, { id_chat: -100_123 }])("with %j, nothing listens", async (change) => {
    await until(() => telegram.openPolls() === 1);
    await server.tool("update_config", { config: { telegram: change } });
    await until(() => telegram.openPolls() === 0);
    server.services.settings.program.set({ telegram: { ...telegram.config, use_commands: true } });
    await send("/status", /wallet/);
  });

  test("a scoped token cannot switch them on or off", async () => {
    const { token } = (await server.rest("create_token", { name: "agent", scope: "owner", approval: false })).body;
    const { status } = await server.as(token).rest("update_config", { config: { telegram: { use_commands: false } } });
    expect(status).toBe(403);
  });
});

test("Slack and Discord get alerts as plain text, after a busy answer too, and their addresses stay secret", async () => {
  const posts: Record<string, unknown[]> = { "/slack/T0-secret": [], "/discord/1-secret": [] };
  let refusals = 1;
  const hooks = createServer(async (request, response) => {
    const body = await json(request);
    const isBusy = request.url.includes("discord") && refusals-- > 0;
    if (!isBusy) posts[request.url].push(body);
    response.writeHead(isBusy ? 429 : 204, { "retry-after": "1" }).end();
  });
  await once(hooks.listen(0, "127.0.0.1"), "listening");
  const [slack_webhook_url, discord_webhook_url] = Object.keys(posts).map(
    (path) => `http://127.0.0.1:${hooks.address().port}${path}`,
  );
  try {
    server.services.settings.program.set({ slack_webhook_url, discord_webhook_url, telegram: { id_chat: 0 } });
    const name = "@everyone & [a](b) _c_";
    await addBot(
      server,
      restingStrategy(name, "main", "ETHUSDT", { tg_notification: { notification_position: true } }),
    );
    await buy(server, name);
    const [[slack], [discord]] = await until(
      () => Object.values(posts).every(({ length }) => length > 0) && Object.values(posts),
    );
    expect(slack).toMatchObject({ text: expect.stringContaining("@everyone &amp; [a](b) _c_"), mrkdwn: false });
    expect(discord).toMatchObject({
      content: expect.stringContaining(String.raw`\@everyone & \[a\]\(b\) \_c\_`),
      allowed_mentions: { parse: [] },
    });

    const { warnings } = await server.tool("update_config", { config: { slack_webhook_url: `${slack_webhook_url}2` } });
    expect(warnings).toContainEqual(expect.stringMatching(/^Ignored.*slack_webhook_url/));
    expect(await server.tool("get_config")).toMatchObject({ slack_webhook_url: "****", discord_webhook_url: "****" });
    expect(server.services.settings.program.get().slack_webhook_url).toBe(slack_webhook_url);
  } finally {
    hooks.closeAllConnections();
    hooks.close();
  }
});
