import { randomUUID } from "node:crypto";
import type { Message } from "grammy/types";
import { Outbox, PATIENCE_MS } from "./chat/outbox.ts";
import { splitText } from "./chat/text.ts";
import type { Cancel } from "./clock.ts";
import { AppError } from "./errors.ts";
import type { Platform } from "./platform.ts";
import { refuse } from "./refusals.ts";
import { type CallOptions, Connection, type Request } from "./telegram/connection.ts";
import { nameOf, Updates } from "./telegram/updates.ts";

export interface TelegramConfig {
  botToken: string;
  /** The owner's chat; 0 is none. */
  chatId: number;
  useCommands?: boolean;
}

/** `/pause my strategy` has the name `pause` and the argument `my strategy`. */
export interface Command {
  name: string;
  argument: string;
  who: string;
  sentMs: number;
}

export interface Destination {
  /** Absent or 0 means the owner's chat. */
  chatId?: number;
}

export interface Attachment extends Destination {
  fileName: string;
  /** The bytes, or the path of a file to stream. */
  content: Uint8Array | { path: string };
  caption?: string;
}

export interface Question<Choice extends string> {
  text: string;
  /** The buttons' labels. */
  choices: readonly Choice[];
  /** Called at most once, and only for a press in the owner's chat. `who` is the presser's user name or id. */
  onAnswer(choice: Choice, who: string): void;
}

export interface OpenQuestion {
  /** Stops listening and replaces the buttons with the outcome. Call it however the matter ends. */
  close(outcome: string): void;
}

type Parts = Pick<Platform, "clock" | "env" | "logs" | "secrets">;

const MAX_MESSAGE_LENGTH = 4096;
const MAX_CAPTION_LENGTH = 1024;
const MAX_AWAITED_CALLS = 20;
const UPLOAD: CallOptions = { timeoutSeconds: 120 };
const STOP_GRACE_MS = 2000;
const OUTCOME_ROOM = 300;

/** Messages to the owner. All go as plain text, so no name can be read as markup, and all are scrubbed of secrets. */
export class Telegram {
  private readonly parts: Parts;
  private readonly connection: Connection;
  private readonly outbox: Outbox;
  private readonly updates: Updates;
  private readonly closingQuestions = new Set<Promise<void>>();
  private ownerChatId = 0;
  private useCommands = false;
  private commandListener: ((command: Command) => void) | undefined;
  private awaitedCalls = 0;

  constructor(parts: Parts) {
    this.parts = parts;
    this.connection = new Connection(parts);
    this.outbox = new Outbox(parts, {
      service: "Telegram",
      maxLength: MAX_MESSAGE_LENGTH,
      closed: this.connection.closed,
      send: ({ chatId, text }) =>
        this.connection.call((api, signal) => api.sendMessage(chatId, text, {}, signal), { patienceMs: PATIENCE_MS }),
    });
    this.updates = new Updates(parts, this.connection);
  }

  configure(config: TelegramConfig): void {
    const before = this.connection.token;
    this.connection.token = config.botToken.trim();
    this.parts.secrets.add(this.connection.token);
    this.ownerChatId = config.chatId;
    this.useCommands = config.useCommands ?? false;
    this.listenIfWanted();
    if (this.connection.token !== before) this.updates.restart();
  }

  /** Never in a group, whose id is negative: every member could trade there. */
  takesCommands(): boolean {
    return this.useCommands && this.reaches() && this.ownerChatId > 0;
  }

  /** Hears the commands that are typed in the owner's chat, for as long as `takesCommands`. */
  onCommand(listener: (command: Command) => void): Cancel {
    this.commandListener = listener;
    this.listenIfWanted();
    return () => {
      this.commandListener = undefined;
      this.listenIfWanted();
    };
  }

  /** Whether there is a token and a chat to send to. */
  reaches(to: Destination = {}): boolean {
    return this.connection.token !== "" && this.chatOf(to) !== 0;
  }

  /** Throws the 409 that a send would, for a caller with costly work to do first. */
  requireSetUp(to: Destination = {}): void {
    if (this.reaches(to)) return;
    throw new AppError(409, refuse.telegram_is_off());
  }

  /** Queues a message and returns at once. It never throws, and does nothing while Telegram is off. */
  notify(text: string, to: Destination = {}): void {
    if (!this.reaches(to)) return;
    for (const piece of this.pieces(text)) this.outbox.add({ chatId: this.chatOf(to), text: piece });
  }

  /** Resolves once Telegram has the message. Like the other sends: 409 while it is off, 502 when it fails. */
  async send(text: string, to: Destination = {}): Promise<void> {
    for (const piece of this.pieces(text)) {
      await this.call(to, (api, signal) => api.sendMessage(this.chatOf(to), piece, {}, signal));
    }
  }

  sendPhoto(photo: Attachment): Promise<void> {
    return this.upload("sendPhoto", photo);
  }

  sendDocument(document: Attachment): Promise<void> {
    return this.upload("sendDocument", document);
  }

  /** Puts a question with buttons to the owner, in the background. It never throws; a failure is logged. */
  ask<Choice extends string>(question: Question<Choice>): OpenQuestion {
    if (!this.reaches()) return { close: () => {} };
    const id = randomUUID();
    const chatId = this.ownerChatId;
    const pieces = this.pieces(question.text, MAX_MESSAGE_LENGTH - OUTCOME_ROOM);
    const last = pieces.pop() ?? "?";
    const buttons = question.choices.map((text, index) => ({ text, callback_data: `${id}:${index}` }));
    const post = async (): Promise<number> => {
      for (const piece of pieces) await this.send(piece);
      const keyboard = { reply_markup: { inline_keyboard: [buttons] } };
      return (await this.call({}, (api, signal) => api.sendMessage(chatId, last, keyboard, signal))).message_id;
    };
    const posted = post().catch((error) => this.parts.logs.general.warn("A question did not reach Telegram", error));
    this.updates.listen(id, {
      chatId: () => this.ownerChatId,
      onPress: (index, who) => {
        const choice = question.choices[index];
        if (choice === undefined) return;
        this.updates.forget(id);
        question.onAnswer(choice, who);
      },
    });
    const conclude = async (outcome: string): Promise<void> => {
      const messageId = await posted;
      if (typeof messageId !== "number") return;
      const text = `${last}\n\n${this.pieces(outcome, OUTCOME_ROOM - 2)[0] ?? ""}`;
      await this.call({}, (api, signal) => api.editMessageText(chatId, messageId, text, {}, signal));
    };
    return {
      close: (outcome) => {
        this.updates.forget(id);
        const closing = conclude(outcome)
          .catch((error) => this.parts.logs.general.warn("Telegram's buttons were not removed", error))
          .finally(() => this.closingQuestions.delete(closing));
        this.closingQuestions.add(closing);
      },
    };
  }

  /** Nothing connects until there is something to send. */
  async start(): Promise<void> {}

  /** Gives what is waiting a moment, by the real clock, since a stop must end whatever Telegram does. */
  async stop(): Promise<void> {
    this.updates.stop();
    const timer = setTimeout(() => this.connection.close(), STOP_GRACE_MS);
    await Promise.all([this.outbox.emptied(), ...this.closingQuestions]);
    clearTimeout(timer);
    this.connection.close();
  }

  private listenIfWanted(): void {
    const isWanted = this.commandListener && this.takesCommands();
    this.updates.hearMessages(isWanted ? (message) => this.hear(message) : undefined);
  }

  /** Other chats get no answer, and a forwarded message is somebody else's words. */
  private hear({ chat, from, date, text = "", forward_origin }: Message): void {
    const [, name, argument = ""] = /^\/(\w+)(?:@\w+)?(?:\s(.*))?$/s.exec(text) ?? [];
    if (name === undefined || chat.id !== this.ownerChatId || forward_origin) return;
    this.commandListener?.({
      name: name.toLowerCase(),
      argument: argument.trim(),
      who: nameOf(from ?? chat),
      sentMs: date * 1000,
    });
  }

  private async upload(method: "sendPhoto" | "sendDocument", file: Attachment): Promise<void> {
    const [caption, ...overflow] = this.pieces(file.caption ?? "", MAX_CAPTION_LENGTH);
    const source = file.content instanceof Uint8Array ? file.content : file.content.path;
    // The name goes into a multipart header.
    const fileName = file.fileName.replace(/[\p{Cc}";\\]/gu, "_");
    const request: Request<unknown> = (api, signal, { InputFile }) =>
      api[method](this.chatOf(file), new InputFile(source, fileName), { caption }, signal);
    await this.call(file, request, UPLOAD);
    await this.send(overflow.join("\n"), file);
  }

  private async call<Result>(to: Destination, request: Request<Result>, options?: CallOptions): Promise<Result> {
    this.requireSetUp(to);
    if (this.awaitedCalls >= MAX_AWAITED_CALLS) {
      throw new AppError(429, `${MAX_AWAITED_CALLS} messages are already waiting for Telegram. Try again in a minute`);
    }
    this.awaitedCalls++;
    try {
      return await this.connection.call(request, options);
    } finally {
      this.awaitedCalls--;
    }
  }

  private chatOf(to: Destination): number {
    return to.chatId || this.ownerChatId;
  }

  private pieces(text: string, maxLength = MAX_MESSAGE_LENGTH): string[] {
    return splitText(this.parts.secrets.scrub(text), maxLength);
  }
}
