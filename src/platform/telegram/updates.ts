import type { CallbackQuery, Message } from "grammy/types";
import { sleep } from "../clock.ts";
import type { Platform } from "../platform.ts";
import type { Connection } from "./connection.ts";

export interface PressListener {
  /** Presses from any other chat are turned away. */
  chatId(): number;
  onPress(choice: number, who: string): void;
}

const LONG_POLL_SECONDS = 25;
const RETRY_MS = 5000;

export const nameOf = (user: { id: number; username?: string }): string => user.username ?? String(user.id);

/** Hears buttons and messages. It polls Telegram only while something listens. */
export class Updates {
  private readonly parts: Pick<Platform, "clock" | "logs">;
  private readonly connection: Connection;
  private readonly listeners = new Map<string, PressListener>();
  private onMessage: ((message: Message) => void) | undefined;
  private polling: AbortController | undefined;
  private offset = 0;

  constructor(parts: Pick<Platform, "clock" | "logs">, connection: Connection) {
    this.parts = parts;
    this.connection = connection;
  }

  /** A button's data is `<questionId>:<index of the choice>`. */
  listen(questionId: string, listener: PressListener): void {
    this.listeners.set(questionId, listener);
    this.pollIfNeeded();
  }

  forget(questionId: string): void {
    this.listeners.delete(questionId);
    this.pollIfNeeded();
  }

  /** Undefined stops it. */
  hearMessages(onMessage: ((message: Message) => void) | undefined): void {
    this.onMessage = onMessage;
    this.pollIfNeeded();
  }

  /** For a new token: each bot numbers its own updates. */
  restart(): void {
    this.stop();
    this.offset = 0;
    this.pollIfNeeded();
  }

  stop(): void {
    this.polling?.abort();
    this.polling = undefined;
  }

  private pollIfNeeded(): void {
    if (this.listeners.size === 0 && !this.onMessage) this.stop();
    else if (!this.polling) {
      this.polling = new AbortController();
      void this.poll(this.polling.signal);
    }
  }

  private async poll(ended: AbortSignal): Promise<void> {
    let failing = false;
    while (!ended.aborted && !this.connection.closed.aborted) {
      try {
        const wanted = { offset: this.offset, timeout: LONG_POLL_SECONDS };
        const updates = await this.connection.call(
          (api, signal) => api.getUpdates({ ...wanted, allowed_updates: ["callback_query", "message"] }, signal),
          { timeoutSeconds: LONG_POLL_SECONDS + 10, signal: ended },
        );
        failing = false;
        for (const update of updates) {
          if (ended.aborted) return;
          this.offset = update.update_id + 1;
          if (update.callback_query) this.hearPress(update.callback_query);
          if (update.message) this.onMessage?.(update.message);
        }
      } catch (error) {
        const warning = "Telegram's buttons and commands cannot be heard. Does another program use the same bot?";
        if (!ended.aborted && !failing) this.parts.logs.general.warn(warning, error);
        failing = true;
        await sleep(this.parts.clock, RETRY_MS, ended);
      }
    }
  }

  private hearPress(query: CallbackQuery): void {
    const [questionId = "", choice] = (query.data ?? "").split(":");
    const listener = this.listeners.get(questionId);
    const accepted = listener !== undefined && listener.chatId() === query.message?.chat.id;
    const text = accepted ? "Received" : "This question is not open here";
    // The answer only stops the button's spinner, and Telegram refuses it for an old press.
    this.connection.call((api, signal) => api.answerCallbackQuery(query.id, { text }, signal)).catch(() => {});
    if (accepted) listener.onPress(Number(choice), nameOf(query.from));
  }
}
