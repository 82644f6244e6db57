import { sleep } from "../clock.ts";
import { AppError } from "../errors.ts";
import type { Platform } from "../platform.ts";

interface Note {
  chatId: number;
  text: string;
}

/** A chat service, as its outbox sees it. */
export interface Channel {
  service: string;
  maxLength: number;
  closed: AbortSignal;
  send(note: Note): Promise<unknown>;
}

export class ChatError extends AppError {
  /** False when the service refused the request itself, so that a repeat would be refused too. */
  readonly passing: boolean;
  /** How long the service asked to be left alone. */
  readonly waitMs: number;

  constructor(message: string, passing: boolean, waitMs = 0) {
    super(502, message);
    this.passing = passing;
    this.waitMs = waitMs;
  }
}

export const MAX_WAITING_NOTES = 500;
/** The services take about a message a second, so a backlog longer than this is sent in bundles. */
const BUNDLE_FROM = 10;
const RETRY_DELAYS_MS = [2000, 15_000, 60_000];
export const PATIENCE_MS = 3_600_000;

/** Notifications that nobody waits for: sent in order, retried a few times, and dropped oldest first. */
export class Outbox {
  private readonly parts: Pick<Platform, "clock" | "logs">;
  private readonly channel: Channel;
  private readonly waiting: Note[] = [];
  private sending: Promise<void> | undefined;

  constructor(parts: Pick<Platform, "clock" | "logs">, channel: Channel) {
    this.parts = parts;
    this.channel = channel;
  }

  add(note: Note): void {
    if (this.waiting.push(note) > MAX_WAITING_NOTES) {
      this.waiting.shift();
      this.parts.logs.general.warn(
        `${this.channel.service} is not keeping up: the oldest waiting notification was dropped`,
      );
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
      if (text.length + other.text.length + 2 > this.channel.maxLength) break;
      text += `\n\n${other.text}`;
      this.waiting.splice(this.waiting.indexOf(other), 1);
    }
    return { ...note, text };
  }

  private async deliver(note: Note): Promise<void> {
    const { closed, service } = this.channel;
    for (const delayMs of [...RETRY_DELAYS_MS, undefined]) {
      if (closed.aborted) return;
      try {
        await this.channel.send(note);
        return;
      } catch (error) {
        if (delayMs === undefined || !(error instanceof ChatError && error.passing)) {
          this.parts.logs.general.warn(`A ${service} notification was not delivered`, error);
          return;
        }
        await sleep(this.parts.clock, Math.min(Math.max(delayMs, error.waitMs), PATIENCE_MS), closed);
      }
    }
  }
}
