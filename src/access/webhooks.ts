import { webhookSection } from "../core/strategies/webhook.ts";
import type { AlertLog } from "../data/alerts.ts";
import { readAlertMessage } from "../live/alert-message.ts";
import type { Fleet } from "../live/fleet.ts";
import { migrate } from "../platform/database.ts";
import { AppError, messageOf } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import { nameKey, type SettingsStore, type StrategySettings, symbolsOf } from "../settings/index.ts";
import { digest, newSecret } from "./digest.ts";

const STEPS = ["CREATE TABLE webhooks (strategy_key TEXT PRIMARY KEY, secret_hash TEXT NOT NULL UNIQUE) WITHOUT ROWID"];

interface Parts extends Pick<Platform, "database" | "clock" | "logs" | "changes"> {
  settings: Pick<SettingsStore, "strategies" | "accounts">;
  fleet: Pick<Fleet, "decideNow">;
  alerts: AlertLog;
}

/** Each webhook strategy's secret URL, and what arrives at it. Only a hash of the secret is kept. */
export class Webhooks {
  private readonly parts: Parts;

  constructor(parts: Parts) {
    const { database, settings, alerts } = parts;
    migrate(database, "webhooks", STEPS);
    this.parts = parts;
    settings.strategies.onChange((changes) => {
      for (const { name, oldName, state, source } of changes) {
        // A file that vanishes from the disk may only be an editor's way of saving it.
        if (state === "deleted" && source === "save") this.remove(name);
        if (oldName === undefined) continue;
        database
          .prepare("UPDATE OR REPLACE webhooks SET strategy_key = ? WHERE strategy_key = ?")
          .run(nameKey(name), nameKey(oldName));
        alerts.rename(oldName, name);
      }
    });
    settings.accounts.onChange((changes) => {
      for (const { name, oldName } of changes) if (oldName !== undefined) alerts.renameAccount(oldName, name);
    });
  }

  /** Answers the URL's path. Any earlier one stops working. */
  create(strategy: string): string {
    const { name } = this.listening(this.parts.settings.strategies.get(strategy));
    const secret = newSecret();
    this.parts.database.prepare("INSERT OR REPLACE INTO webhooks VALUES (?, ?)").run(nameKey(name), digest(secret));
    return `/webhook/${secret}`;
  }

  has(strategy: string): boolean {
    return (
      this.parts.database.prepare("SELECT 1 FROM webhooks WHERE strategy_key = ?").get(nameKey(strategy)) !== undefined
    );
  }

  remove(strategy: string): void {
    this.parts.database.prepare("DELETE FROM webhooks WHERE strategy_key = ?").run(nameKey(strategy));
  }

  /** The strategy behind a URL's secret. */
  find(secret: string): StrategySettings {
    const row = this.parts.database
      .prepare("SELECT strategy_key FROM webhooks WHERE secret_hash = ?")
      .get(digest(secret));
    const settings = row && this.parts.settings.strategies.find(String(row.strategy_key));
    if (!settings) throw new AppError(404, "No strategy listens at this URL. Make a new one on the bot's page");
    return this.listening(settings);
  }

  /** Stores the alert and wakes the bot, without waiting for it: TradingView gives up after three seconds. */
  receive(settings: StrategySettings, text: string): { repeat: boolean } {
    const { alerts, clock, fleet, logs, changes } = this.parts;
    const log = logs.account(settings.exchange.account);
    try {
      const alert = { ...readAlertMessage(text, symbolsOf(settings)), timeMs: clock.now() };
      const isNew = alerts.add(settings.name, settings.exchange.account, alert);
      log.info(
        `${settings.name} got the alert "${alert.action}" for ${alert.symbol}${isNew ? "" : " again, and ignores it"}`,
      );
      if (isNew) fleet.decideNow(settings.name);
      changes.announce("bots");
      return { repeat: !isNew };
    } catch (error) {
      // TradingView shows no reply, so the log is the only place where the owner can learn of it.
      if (!(error instanceof AppError && error.status === 429))
        log.warn(`${settings.name} refused an alert: ${messageOf(error)}`);
      throw error;
    }
  }

  private listening(settings: StrategySettings): StrategySettings {
    if (webhookSection(settings)) return settings;
    throw new AppError(409, `"${settings.name}" takes no alerts. Set its basic.strategy to webhook`);
  }
}
