import { sleep } from "../clock.ts";
import type { Platform } from "../platform.ts";
import { type Connection, TelegramError } from "./connection.ts";
import { MAX_MESSAGE_LENGTH } from "./text.ts";

interface Note {
  chatId: number;
  text: string;
}

export const MAX_WAITING_NOTES = 500;
/** Telegram takes about a message a second, so a backlog longer than this is sent in bundles. */
const BUNDLE_FROM = 10;
const RETRY_DELAYS_MS = [2000, 15_000, 60_000];
const PATIENCE_MS = 3_600_000;

/** Notifications that nobody waits for: sent in order, retried a few times, and dropped oldest first. */
export class Outbox {
  private readonly parts: Pick<Platform, "clock" | "logs">;
  private readonly connection: Connection;
  private readonly waiting: Note[] = [];
  private sending: Promise<void> | undefined;

  constructor(parts: Pick<Platform, "clock" | "logs">, connection: Connection) {
    this.parts = parts;
    this.connection = connection;
  }

  add(note: Note): void {
    if (this.waiting.push(note) > MAX_WAITING_NOTES) {
      this.waiting.shift();
      this.parts.logs.general.warn("Telegram is not keeping up: the oldest waiting notification was dropped");
    }
    this.sending ??= this.sendAll();
  }

  async emptied(): Promise<void> {
    await this.sending;
  }

  private async sendAll(): Promise<void> {
    for (let note = this.next(); note; note = this.next()) await this.deliver(note);
    this.sending = undefined;
  }

  private next(): Note | undefined {
    const note = this.waiting.shift();
    if (!note || this.waiting.length < BUNDLE_FROM) return note;
    let { text } = note;
    for (const other of this.waiting.filter(({ chatId }) => chatId === note.chatId)) {
      if (text.length + other.text.length + 2 > MAX_MESSAGE_LENGTH) break;
      text += `\n\n${other.text}`;
      this.waiting.splice(this.waiting.indexOf(other), 1);
    }
    return { ...note, text };
  }

  private async deliver({ chatId, text }: Note): Promise<void> {
    const { closed } = this.connection;
    for (const delayMs of [...RETRY_DELAYS_MS, undefined]) {
      if (closed.aborted) return;
      try {
        await this.connection.call((api, signal) => api.sendMessage(chatId, text, {}, signal), {
          patienceMs: PATIENCE_MS,
        });
        return;
      } catch (error) {
        if (delayMs === undefined || !(error instanceof TelegramError && error.passing)) {
          this.parts.logs.general.warn("A Telegram notification was not delivered", error);
          return;
        }
        await sleep(this.parts.clock, delayMs, closed);
      }
    }
  }
}
