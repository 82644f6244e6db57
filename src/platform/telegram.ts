import { randomUUID } from "node:crypto";
import { AppError } from "./errors.ts";
import type { Platform } from "./platform.ts";
import { refuse } from "./refusals.ts";
import { type CallOptions, Connection, type Request } from "./telegram/connection.ts";
import { Outbox } from "./telegram/outbox.ts";
import { Presses } from "./telegram/presses.ts";
import { MAX_CAPTION_LENGTH, MAX_MESSAGE_LENGTH, splitText } from "./telegram/text.ts";

export interface TelegramConfig {
  botToken: string;
  /** The owner's chat; 0 is none. */
  chatId: number;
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

const MAX_AWAITED_CALLS = 20;
const UPLOAD: CallOptions = { timeoutSeconds: 120 };
const STOP_GRACE_MS = 2000;
const OUTCOME_ROOM = 300;

/** Messages to the owner. All go as plain text, so no name can be read as markup, and all are scrubbed of secrets. */
export class Telegram {
  private readonly parts: Parts;
  private readonly connection: Connection;
  private readonly outbox: Outbox;
  private readonly presses: Presses;
  private readonly closingQuestions = new Set<Promise<void>>();
  private ownerChatId = 0;
  private awaitedCalls = 0;

  constructor(parts: Parts) {
    this.parts = parts;
    this.connection = new Connection(parts);
    this.outbox = new Outbox(parts, this.connection);
    this.presses = new Presses(parts, this.connection);
  }

  configure(config: TelegramConfig): void {
    this.connection.token = config.botToken.trim();
    this.parts.secrets.add(this.connection.token);
    this.ownerChatId = config.chatId;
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
    this.presses.listen(id, {
      chatId: () => this.ownerChatId,
      onPress: (index, who) => {
        const choice = question.choices[index];
        if (choice === undefined) return;
        this.presses.forget(id);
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
        this.presses.forget(id);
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
    this.presses.stop();
    const timer = setTimeout(() => this.connection.close(), STOP_GRACE_MS);
    await Promise.all([this.outbox.emptied(), ...this.closingQuestions]);
    clearTimeout(timer);
    this.connection.close();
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
