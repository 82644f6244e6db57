import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTelegram } from "../../test/stand-ins/telegram.ts";
import { ManualClock } from "../../test/support/clock.ts";
import { tempFolder } from "../../test/support/temp.ts";
import { Changes } from "./changes.ts";
import { MAX_WAITING_NOTES } from "./chat/outbox.ts";
import { dataFolder } from "./data-folder.ts";
import { Logs } from "./logs.ts";
import { Secrets } from "./secrets.ts";
import { Telegram } from "./telegram.ts";

const until = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

async function setUp() {
  const api = await startTelegram();
  const parts = { folder: dataFolder(tempFolder()), clock: new ManualClock(), secrets: new Secrets() };
  const logs = new Logs({ ...parts, changes: new Changes() });
  const telegram = new Telegram({ ...parts, logs, env: api.env });
  telegram.configure({ botToken: api.token, chatId: api.chatId });
  onTestFinished(async () => {
    await telegram.stop();
    await api.stop();
    await logs.stop();
  });
  return { ...parts, api, logs, telegram };
}

test("long text is split at line ends and whole characters, and names stay as written", async () => {
  const { api, telegram } = await setUp();
  const lines = Array.from({ length: 300 }, (_, index) => `T_<b>_${index} filled *10* & more`).join("\n");
  await telegram.send(lines);
  expect(api.messages.length).toBe(3);
  expect(api.messages.map(({ text }) => text).join("\n")).toBe(lines);
  await telegram.send(`x${"😀".repeat(2500)}`, { chatId: 7 });
  expect(api.messages.slice(3)).toMatchObject([
    { chatId: 7, text: `x${"😀".repeat(2047)}` },
    { chatId: 7, text: "😀".repeat(453) },
  ]);
});

test("while Telegram hangs, the queue is bounded, a login code still goes, and a stop ends", async () => {
  const { api, telegram, logs } = await setUp();
  api.failNext("hang");
  for (let index = 0; index < MAX_WAITING_NOTES + 101; index++) telegram.notify(`fill ${index}`);
  await until(() => api.calls.length === 1);
  expect(logs.problemsSince(0)).toMatchObject([{ message: expect.stringContaining("dropped"), count: 100 }]);
  await telegram.send("code 123456");
  await telegram.stop();
  expect(api.messages.map(({ text }) => text)).toEqual(["code 123456"]);
});

test("a backlog waits out a 429, then arrives in order and in bundles", async () => {
  const { api, telegram, clock } = await setUp();
  api.failNext({ status: 429, description: "Too Many Requests", retryAfter: 30 });
  const notes = Array.from({ length: 200 }, (_, index) => `fill ${index}.`);
  for (const note of notes) telegram.notify(note);
  await until(() => clock.pendingTimers === 1);
  await expect(telegram.send("now")).rejects.toThrow("Try again in 30 s");
  await clock.advance(29_999);
  expect(api.calls).toHaveLength(1);
  await clock.advance(1);
  await api.waitForMessage("fill 199.");
  expect(api.messages.flatMap(({ text }) => text.split("\n\n"))).toEqual(notes);
  expect(api.messages).toHaveLength(2);
});

test("a notification is retried after a network fault, but not after a refusal", async () => {
  const { api, telegram, clock, logs } = await setUp();
  api.failNext({ status: 400, description: "Bad Request: chat not found" }, "drop");
  telegram.notify("refused");
  telegram.notify("retried");
  await until(() => clock.pendingTimers === 1);
  await clock.advance(2000);
  await api.waitForMessage("retried");
  expect(api.messages).toHaveLength(1);
  expect(logs.problemsSince(0)).toMatchObject([{ message: expect.stringContaining("chat not found") }]);
});

test("neither an error nor a message holds a secret", async () => {
  const { api, telegram, secrets } = await setUp();
  api.failNext("drop");
  const error = await telegram.send("hello").catch((failure) => failure);
  expect(error).toMatchObject({ status: 502, message: expect.stringContaining("/bot***/sendMessage") });
  expect(error.stack + JSON.stringify(error)).not.toContain(api.token.split(":")[1]);
  secrets.add("exchange-secret");
  telegram.notify("Refused: exchange-secret in /order?signature=abc123");
  expect((await api.waitForMessage("Refused")).text).toBe("Refused: *** in /order?signature=***");
});

test("while off, a notification is nothing and a send says what to set", async () => {
  const { api, telegram } = await setUp();
  telegram.configure({ botToken: api.token, chatId: 0 });
  telegram.notify("nobody");
  await expect(telegram.send("nobody")).rejects.toMatchObject({ status: 409, message: /telegram\.id_chat/ });
  telegram.notify("own chat", { chatId: 9 });
  await api.waitForMessage("own chat");
  expect(api.messages).toMatchObject([{ chatId: 9 }]);
});

test("files arrive whole, and a long caption goes on in a message", async () => {
  const { api, telegram, folder } = await setUp();
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, index) => index));
  const path = join(folder.root, "report.html");
  writeFileSync(path, bytes);
  await telegram.sendPhoto({ fileName: 'a";\r\nb.png', content: bytes });
  await telegram.sendDocument({ fileName: "отчёт 1.html", content: { path }, caption: "c".repeat(1030) });
  expect(api.messages).toMatchObject([
    { method: "sendPhoto", file: { name: "a____b.png", content: bytes } },
    { method: "sendDocument", file: { name: "отчёт 1.html", content: bytes }, text: "c".repeat(1024) },
    { method: "sendMessage", text: "cccccc" },
  ]);
});

test("a question that is closed just before a stop still loses its buttons", async () => {
  const { api, telegram } = await setUp();
  const question = telegram.ask({ text: "Close 0.01 BTC?", choices: ["Approve", "Deny"], onAnswer: vi.fn() });
  await api.waitForMessage("Close 0.01 BTC?");
  question.close("Stopped");
  await telegram.stop();
  expect(api.messages).toMatchObject([{ text: "Close 0.01 BTC?\n\nStopped", buttons: [] }]);
});

test("a question takes one answer, from the owner's chat only, and polls only while open", async () => {
  const { api, telegram } = await setUp();
  const onAnswer = vi.fn();
  const question = telegram.ask({ text: "Close 0.01 BTC?", choices: ["Approve", "Deny"], onAnswer });
  const message = await api.waitForMessage("Close 0.01 BTC?");
  api.press(message, "Approve", 666);
  await until(() => api.calls.includes("answerCallbackQuery"));
  expect(onAnswer).not.toHaveBeenCalled();
  api.press(message, "Deny");
  api.press(message, "Approve");
  await until(() => onAnswer.mock.calls.length > 0);
  question.close("Denied");
  expect(await api.waitForMessage("Denied")).toMatchObject({ text: "Close 0.01 BTC?\n\nDenied", buttons: [] });
  expect(onAnswer.mock.calls).toEqual([["Deny", String(api.chatId)]]);
  await until(() => api.openPolls() === 0);
});
