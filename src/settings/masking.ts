import { maskSecret, maskUrlPassword } from "../platform/secrets.ts";
import type { AccountSettings } from "./schema/account.ts";
import type { ProgramSettings } from "./schema/program.ts";

export function maskProgram(program: ProgramSettings): ProgramSettings {
  return {
    ...program,
    api_token: maskSecret(program.api_token, "end"),
    telegram: { ...program.telegram, bot_token: maskSecret(program.telegram.bot_token) },
    redis_url: maskUrlPassword(program.redis_url),
    watchdog_url: maskSecret(program.watchdog_url, "none"),
    slack_webhook_url: maskSecret(program.slack_webhook_url, "none"),
    discord_webhook_url: maskSecret(program.discord_webhook_url, "none"),
  };
}

/** The account's three keys, and any unknown text that is named like a credential, such as a misspelt `apiSecret`. */
export function secretsOf(account: AccountSettings): [key: string, secret: string][] {
  return Object.entries(account).flatMap(([key, value]) =>
    typeof value === "string" && /key|secret|pass|token/i.test(key) ? [[key, value]] : [],
  );
}

export function maskAccount(account: AccountSettings): AccountSettings {
  const masks = secretsOf(account).map(([key, secret]) => [
    key,
    maskSecret(secret, key === "api_key" ? "start" : "none"),
  ]);
  return { ...account, ...Object.fromEntries(masks) };
}
