import { setTimeout as realSleep } from "node:timers/promises";
import type { Platform } from "../platform.ts";
import { ChatError, Outbox } from "./outbox.ts";
import { splitText } from "./text.ts";

const TIMEOUT_MS = 20_000;
const STOP_GRACE_MS = 2000;
const SLACK_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const DISCORD_SUPPRESS_EMBEDS = 4;

/** Each body shows a text as it is, with no markup, mention or preview. The lengths leave room for the escapes. */
const SERVICES = {
  Slack: {
    maxLength: 3000,
    body: (text: string) => ({
      text: text.replace(/[&<>]/g, (sign) => SLACK_ESCAPES[sign] ?? sign),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  },
  Discord: {
    maxLength: 1000,
    body: (text: string) => ({
      content: text.replace(/[\\*_~`|<>#@:[\]()-]/g, "\\$&"),
      allowed_mentions: { parse: [] },
      flags: DISCORD_SUPPRESS_EMBEDS,
    }),
  },
};

type Parts = Pick<Platform, "clock" | "logs" | "secrets">;

/** Notifications to a channel of Slack or Discord, through its incoming webhook. */
export class ChatWebhook {
  private readonly parts: Parts;
  private readonly service: keyof typeof SERVICES;
  private readonly url: () => string;
  private readonly outbox: Outbox;
  private readonly closing = new AbortController();

  /** An empty `url` is off. */
  constructor(parts: Parts, service: keyof typeof SERVICES, url: () => string) {
    this.parts = parts;
    this.service = service;
    this.url = url;
    const { maxLength } = SERVICES[service];
    this.outbox = new Outbox(parts, {
      service,
      maxLength,
      closed: this.closing.signal,
      send: ({ text }) => this.post(text),
    });
  }

  get isOn(): boolean {
    return this.url() !== "";
  }

  notify(text: string): void {
    if (!this.isOn) return;
    const pieces = splitText(this.parts.secrets.scrub(text), SERVICES[this.service].maxLength);
    for (const piece of pieces) this.outbox.add({ chatId: 0, text: piece });
  }

  /** Gives what is waiting a moment, by the real clock, since a stop must end whatever the service does. */
  async stop(): Promise<void> {
    const grace = realSleep(STOP_GRACE_MS, undefined, { signal: this.closing.signal }).catch(() => {});
    await Promise.race([this.outbox.emptied(), grace]);
    this.closing.abort();
  }

  /** The address is a secret, so no error that could quote it is passed on. */
  private async post(text: string): Promise<void> {
    if (!this.isOn) return;
    const response = await fetch(this.url(), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(SERVICES[this.service].body(text)),
      redirect: "manual",
      signal: AbortSignal.any([this.closing.signal, AbortSignal.timeout(TIMEOUT_MS)]),
    }).catch(() => Promise.reject(new ChatError(`${this.service} could not be reached`, true)));
    await response.body?.cancel();
    if (response.ok) return;
    const passing = response.status === 429 || response.status >= 500;
    const advice = passing ? "" : `. Check ${this.service.toLowerCase()}_webhook_url`;
    const waitMs = Number(response.headers.get("retry-after")) * 1000 || 0;
    throw new ChatError(`${this.service} answered HTTP ${response.status}${advice}`, passing, waitMs);
  }
}
