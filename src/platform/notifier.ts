import { ChatWebhook } from "./chat/webhook.ts";
import type { Platform } from "./platform.ts";
import type { Destination, Telegram } from "./telegram.ts";

interface Parts extends Pick<Platform, "clock" | "logs" | "secrets"> {
  telegram: Telegram;
  settings: { program: { get(): { slack_webhook_url: string; discord_webhook_url: string } } };
}

/** Sends each notification to Telegram, Slack and Discord, as far as they are set up. None waits for another. */
export class Notifier {
  private readonly telegram: Telegram;
  private readonly webhooks: ChatWebhook[];

  constructor(parts: Parts) {
    const { program } = parts.settings;
    this.telegram = parts.telegram;
    this.webhooks = [
      new ChatWebhook(parts, "Slack", () => program.get().slack_webhook_url),
      new ChatWebhook(parts, "Discord", () => program.get().discord_webhook_url),
    ];
  }

  reaches(to: Destination = {}): boolean {
    return this.telegram.reaches(to) || this.webhooks.some((webhook) => webhook.isOn);
  }

  /** `to` picks the Telegram chat. The webhooks are the owner's, and get everything. */
  notify(text: string, to: Destination = {}): void {
    this.telegram.notify(text, to);
    for (const webhook of this.webhooks) webhook.notify(text);
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await Promise.all(this.webhooks.map((webhook) => webhook.stop()));
  }
}
