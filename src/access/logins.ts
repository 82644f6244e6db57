import { randomInt } from "node:crypto";
import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import type { Telegram } from "../platform/telegram.ts";
import type { SettingsStore } from "../settings/store.ts";
import { Allowance } from "./allowance.ts";
import { type Caller, OWNER } from "./caller.ts";
import { digest, newSecret, sameSecret } from "./digest.ts";
import { say } from "./messages.ts";
import { callerOf, type Token, type Tokens } from "./tokens.ts";

type Parts = Pick<Platform, "database" | "clock"> & { settings: SettingsStore; telegram: Telegram; tokens: Tokens };
type Kind = "api_token" | "token" | "telegram";

export const LOGIN_LIFETIME_MS = 10 * 86_400_000;
const MAX_LOGINS_PER_TOKEN = 50;
const CODE = { digits: 8, lifetimeMs: 5 * 60_000, attempts: 5 };
const CODES_SENT = { burst: 5, perSecond: 1 / 120 };

/** Browser logins. Each rests on what it was traded for, and ends when that token or Telegram chat does. */
export class Logins {
  private readonly parts: Parts;
  private readonly codesSent: Allowance;
  private code: { text: string; chatId: number; expiresMs: number; attemptsLeft: number } | undefined;

  constructor(parts: Parts) {
    this.parts = parts;
    this.codesSent = new Allowance(parts.clock, CODES_SENT);
  }

  /** Returns the cookie's value for a caller that has shown a token. */
  open(caller: Caller): string {
    if (caller.tokenId !== undefined) return this.insert("token", String(caller.tokenId));
    return this.insert("api_token", digest(this.parts.settings.program.get().api_token));
  }

  close(cookie: string): void {
    this.parts.database.prepare("DELETE FROM logins WHERE digest = ?").run(digest(cookie));
  }

  callerOf(cookie: string): Caller | undefined {
    const login = this.find(cookie);
    if (!login) return undefined;
    if (login.kind === "token") {
      const token = this.tokenOf(cookie);
      return token?.state === "active" ? callerOf(token) : undefined;
    }
    const { api_token, auth_telegram, telegram } = this.parts.settings.program.get();
    const basis = login.kind === "api_token" ? digest(api_token) : auth_telegram && String(telegram.id_chat);
    return login.basis === basis ? { ...OWNER, login: digest(cookie) } : undefined;
  }

  /** The scoped token behind a login, also once it has ended. */
  tokenOf(cookie: string): Token | undefined {
    const login = this.find(cookie);
    return login?.kind === "token" ? this.parts.tokens.byId(Number(login.basis)) : undefined;
  }

  /** Keeps the one login that has just replaced `api_token`, so that its page stays to show the new one. */
  carryOver({ login }: Caller): void {
    this.parts.database
      .prepare("UPDATE logins SET basis = ? WHERE digest = ? AND kind = 'api_token'")
      .run(digest(this.parts.settings.program.get().api_token), login ?? "");
  }

  async sendCode(): Promise<void> {
    const { clock, telegram } = this.parts;
    const chatId = this.ownerChat();
    telegram.requireSetUp();
    if (!this.codesSent.take("codes")) throw new AppError(429, say.too_many_codes());
    const text = String(randomInt(10 ** CODE.digits)).padStart(CODE.digits, "0");
    this.code = { text, chatId, expiresMs: clock.now() + CODE.lifetimeMs, attemptsLeft: CODE.attempts };
    await telegram.send(`${text} is your burrow login code. It works once, for 5 minutes. Give it to nobody.`);
  }

  /** Returns the cookie's value, or undefined for a wrong code. The previous login by code ends. */
  verifyCode(given: string): string | undefined {
    const { code } = this;
    const chatId = this.ownerChat();
    if (!code || code.chatId !== chatId || code.expiresMs <= this.parts.clock.now()) return undefined;
    const right = sameSecret(given.trim(), code.text);
    if (right || --code.attemptsLeft === 0) this.code = undefined;
    if (!right) return undefined;
    this.parts.database.exec("DELETE FROM logins WHERE kind = 'telegram'");
    return this.insert("telegram", String(chatId));
  }

  private find(cookie: string): { kind: Kind; basis: string } | undefined {
    return this.parts.database
      .prepare("SELECT kind, basis FROM logins WHERE digest = ? AND expires_ms > ?")
      .get(digest(cookie), this.parts.clock.now());
  }

  private ownerChat(): number {
    const program = this.parts.settings.program.get();
    if (!program.auth_telegram) throw new AppError(409, "Login by Telegram is off (auth_telegram). Use a token");
    return program.telegram.id_chat;
  }

  private insert(kind: Kind, basis: string): string {
    const { database, clock } = this.parts;
    const cookie = newSecret();
    database
      .prepare(
        `DELETE FROM logins WHERE expires_ms <= ? OR digest IN (
           SELECT digest FROM logins WHERE kind = ? AND basis = ? ORDER BY expires_ms DESC LIMIT -1 OFFSET ?)`,
      )
      .run(clock.now(), kind, basis, MAX_LOGINS_PER_TOKEN - 1);
    database
      .prepare("INSERT INTO logins VALUES (?, ?, ?, ?)")
      .run(digest(cookie), kind, basis, clock.now() + LOGIN_LIFETIME_MS);
    return cookie;
  }
}
