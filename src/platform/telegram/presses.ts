import type { CallbackQuery } from "grammy/types";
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

/** Hears inline buttons. It polls Telegram only while a question is open. */
export class Presses {
  private readonly parts: Pick<Platform, "clock" | "logs">;
  private readonly connection: Connection;
  private readonly listeners = new Map<string, PressListener>();
  private polling: AbortController | undefined;

  constructor(parts: Pick<Platform, "clock" | "logs">, connection: Connection) {
    this.parts = parts;
    this.connection = connection;
  }

  /** A button's data is `<questionId>:<index of the choice>`. */
  listen(questionId: string, listener: PressListener): void {
    this.listeners.set(questionId, listener);
    if (this.polling) return;
    this.polling = new AbortController();
    void this.poll(this.polling.signal);
  }

  forget(questionId: string): void {
    this.listeners.delete(questionId);
    if (this.listeners.size === 0) this.stop();
  }

  stop(): void {
    this.polling?.abort();
    this.polling = undefined;
  }

  private async poll(ended: AbortSignal): Promise<void> {
    let offset = 0;
    while (!ended.aborted && !this.connection.closed.aborted) {
      try {
        const updates = await this.connection.call(
          (api, signal) =>
            api.getUpdates({ offset, timeout: LONG_POLL_SECONDS, allowed_updates: ["callback_query"] }, signal),
          { timeoutSeconds: LONG_POLL_SECONDS + 10, signal: ended },
        );
        for (const update of updates) {
          offset = update.update_id + 1;
          if (update.callback_query) this.hear(update.callback_query);
        }
      } catch (error) {
        if (!ended.aborted) this.parts.logs.general.warn("Telegram's buttons cannot be heard", error);
        await sleep(this.parts.clock, RETRY_MS, ended);
      }
    }
  }

  private hear(query: CallbackQuery): void {
    const [questionId = "", choice] = (query.data ?? "").split(":");
    const listener = this.listeners.get(questionId);
    const accepted = listener !== undefined && listener.chatId() === query.message?.chat.id;
    const text = accepted ? "Received" : "This question is not open here";
    // The answer only stops the button's spinner, and Telegram refuses it for an old press.
    this.connection.call((api, signal) => api.answerCallbackQuery(query.id, { text }, signal)).catch(() => {});
    if (accepted) listener.onPress(Number(choice), query.from.username ?? String(query.from.id));
  }
}
