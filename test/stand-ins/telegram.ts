import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { vi } from "vitest";

export interface SentMessage {
  id: number;
  method: string;
  chatId: number;
  /** The text, or a file's caption. An edit replaces it. */
  text: string;
  file?: { name: string; content: Buffer };
  buttons: { text: string; callback_data: string }[];
}

type Fault = "hang" | "drop" | { status: number; description: string; retryAfter?: number };

/** grammY writes `name=x` without quotes, which the platform's own form parser refuses. */
function parseMultipart(body: Buffer, boundary: string) {
  const fields = {};
  let file: SentMessage["file"];
  for (const part of body.toString("latin1").split(`--${boundary}`).slice(1, -1)) {
    const split = part.indexOf("\r\n\r\n");
    const head = Buffer.from(part.slice(0, split), "latin1").toString();
    const content = Buffer.from(part.slice(split + 4, -2), "latin1");
    const name = /filename="?([^"\r\n]*)/.exec(head)?.[1];
    if (name === undefined) fields[/name="?([^";\r\n]*)/.exec(head)![1]] = content.toString();
    else file = { name, content };
  }
  return { ...fields, file };
}

async function readParameters(request: IncomingMessage) {
  const body = await buffer(request);
  const boundary = /boundary=(.+)$/.exec(request.headers["content-type"] ?? "")?.[1];
  return boundary ? parseMultipart(body, boundary) : JSON.parse(body.toString() || "{}");
}

/** The Bot API on loopback: checks the token and Telegram's length limits, and records what was sent. */
export async function startTelegram() {
  const token = "7001002003:stand-in-token_0123456789abcdefghijk";
  const chatId = 4242;
  const messages: SentMessage[] = [];
  const calls: string[] = [];
  const faults: Fault[] = [];
  const polls = new Set<ServerResponse>();
  let updates: { update_id: number }[] = [];
  let lastUpdateId = 0;

  const reply = (response: ServerResponse, status: number, body: object) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  const accept = (response: ServerResponse, result: unknown) => reply(response, 200, { ok: true, result });
  const refuse = (response: ServerResponse, status: number, description: string, retry_after?: number) =>
    reply(response, status, { ok: false, error_code: status, description, parameters: { retry_after } });

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const [, given, method] = /^\/bot([^/]*)\/(\w+)/.exec(request.url!) ?? [];
    const parameters = await readParameters(request);
    calls.push(method);
    if (given !== token) return refuse(response, 401, "Unauthorized");
    if (method === "answerCallbackQuery") return accept(response, true);
    if (method === "getUpdates") {
      updates = updates.filter((update) => update.update_id >= (parameters.offset ?? 0));
      if (updates.length > 0) return accept(response, updates);
      polls.add(response);
      return response.on("close", () => polls.delete(response));
    }

    const fault = faults.shift();
    if (fault === "hang") return;
    if (fault === "drop") return request.socket.destroy();
    if (fault) return refuse(response, fault.status, fault.description, fault.retryAfter);

    const text = parameters.text ?? parameters.caption ?? "";
    const isUpload = method === "sendPhoto" || method === "sendDocument";
    if (text.length > (isUpload ? 1024 : 4096)) return refuse(response, 400, "Bad Request: message is too long");
    if (isUpload ? !parameters.file : text.trim() === "") return refuse(response, 400, "Bad Request: nothing to send");
    if (parameters.parse_mode && /[_<]/.test(text)) return refuse(response, 400, "Bad Request: can't parse entities");
    const buttons = parameters.reply_markup?.inline_keyboard.flat() ?? [];
    if (buttons.some((button) => Buffer.byteLength(button.callback_data) > 64)) {
      return refuse(response, 400, "Bad Request: BUTTON_DATA_INVALID");
    }
    if (method === "editMessageText") {
      Object.assign(messages[parameters.message_id - 1], { text, buttons });
      return accept(response, true);
    }
    if (!isUpload && method !== "sendMessage") return refuse(response, 404, "Not Found");
    const id = messages.length + 1;
    messages.push({ id, method, chatId: Number(parameters.chat_id), text, file: parameters.file, buttons });
    return accept(response, { message_id: id, date: 0, chat: { id: Number(parameters.chat_id), type: "private" } });
  }

  function deliver(update: { update_id: number; [kind: string]: unknown }) {
    updates.push(update);
    for (const poll of polls) accept(poll, updates);
    polls.clear();
  }

  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    token,
    chatId,
    /** For the program's environment. */
    env: { BURROW_TELEGRAM_URL: url },
    /** For `telegram` in settings_program.json. */
    config: { bot_token: token, id_chat: chatId },
    messages,
    /** The name of every method called, failed ones included. */
    calls,
    openPolls: () => polls.size,
    /** Each fault spoils one send. */
    failNext: (...next: Fault[]) => void faults.push(...next),
    waitForMessage: (pattern: string | RegExp): Promise<SentMessage> =>
      vi.waitUntil(
        () =>
          messages.findLast(({ text }) => (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text))),
        { timeout: 60_000, interval: 10 },
      ) as Promise<SentMessage>,
    press(message: SentMessage, label: string, fromChatId = message.chatId) {
      const callback_query = {
        id: String(++lastUpdateId),
        from: { id: fromChatId, is_bot: false, first_name: "Owner" },
        message: { message_id: message.id, date: 1, chat: { id: fromChatId, type: "private" } },
        chat_instance: "1",
        data: message.buttons.find((button) => button.text === label)!.callback_data,
      };
      deliver({ update_id: lastUpdateId, callback_query });
    },
    /** A user writes to the bot. `more` is laid over the message. */
    type(text: string, fromChatId = chatId, more = {}) {
      const from = { id: fromChatId, is_bot: false, first_name: "Owner", username: "ana" };
      const message = {
        message_id: 0,
        date: Math.floor(Date.now() / 1000),
        from,
        chat: { id: fromChatId },
        text,
        ...more,
      };
      deliver({ update_id: ++lastUpdateId, message });
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export type TelegramStandIn = Awaited<ReturnType<typeof startTelegram>>;
