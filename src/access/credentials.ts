import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import type { SettingsStore } from "../settings/store.ts";
import { Allowance } from "./allowance.ts";
import { type Caller, LOCAL, OWNER } from "./caller.ts";
import { sameSecret } from "./digest.ts";
import type { Logins } from "./logins.ts";
import { isLoopback } from "./loopback.ts";
import { callerOf, type Tokens } from "./tokens.ts";

type Parts = Pick<Platform, "clock"> & { settings: SettingsStore; tokens: Tokens; logins: Logins };

/** What a request shows of its sender. */
export interface Evidence {
  /** The socket's address. Headers that claim another are not believed. */
  peer: string;
  headers: Headers;
  cookie: string | undefined;
}

const WRONG_CREDENTIALS = { burst: 10, perSecond: 1 / 6 };
/** A token as long as this cannot be guessed, so it keeps working while its address is being slowed down. */
const UNGUESSABLE_LENGTH = 32;

/** Turns a request's credential into a caller, or refuses it. */
export class Credentials {
  private readonly parts: Parts;
  private readonly mistakes: Allowance;

  constructor(parts: Parts) {
    this.parts = parts;
    this.mistakes = new Allowance(parts.clock, WRONG_CREDENTIALS);
  }

  identify(evidence: Evidence): Caller {
    const authorization = evidence.headers.get("authorization");
    if (authorization !== null) return this.byToken(/^Bearer +(.*)$/i.exec(authorization)?.[1] ?? "", evidence.peer);
    // A browser sends its cookie to every port of a host, so one that is not ours counts as no credential.
    const loggedIn = evidence.cookie === undefined ? undefined : this.parts.logins.callerOf(evidence.cookie);
    if (loggedIn) return loggedIn;
    if (this.trustsLocal() && isDirectAndLocal(evidence)) return LOCAL;
    throw new AppError(401, 'A token is needed. Send "Authorization: Bearer <token>", or sign in');
  }

  byToken(secret: string, peer: string): Caller {
    if (secret.length < UNGUESSABLE_LENGTH && this.mistakes.left(peer) < 1) throw slowDown();
    if (secret !== "" && sameSecret(secret, this.parts.settings.program.get().api_token)) return OWNER;
    const token = this.parts.tokens.bySecret(secret);
    if (token?.state === "active") return callerOf(token);
    if (token) throw this.wrong(peer, `The token "${token.name}" is ${token.state}. Ask the owner for a new one`);
    throw this.wrong(peer, 'The token is wrong. Send "Authorization: Bearer <token>" with api_token or a scoped token');
  }

  /** Trades a Telegram login code for a cookie's value. */
  byCode(code: string, peer: string): string {
    if (this.mistakes.left(peer) < 1) throw slowDown();
    const cookie = this.parts.logins.verifyCode(code);
    if (cookie === undefined)
      throw this.wrong(peer, "The code is wrong or no longer valid. Check it, or ask for a new one");
    return cookie;
  }

  /** Once there has been a scoped token, its holder must not gain by leaving it out, whatever the file says. */
  trustsLocal(): boolean {
    const program = this.parts.settings.program.get();
    return program.local_no_token && !program.auth_telegram && !this.parts.tokens.everCreated();
  }

  private wrong(peer: string, message: string): AppError {
    return this.mistakes.take(peer) ? new AppError(401, message) : slowDown();
  }
}

function slowDown(): AppError {
  return new AppError(429, "Too many wrong credentials from this address. Check the token, and wait a minute");
}

/** A loopback `Host` rules out DNS rebinding, and the absent headers rule out a proxy that says what it is. */
function isDirectAndLocal({ peer, headers }: Evidence): boolean {
  const hostName = (headers.get("host") ?? "").replace(/:\d+$/, "");
  const forwarded = [...headers.keys()].some((name) => /^(forwarded|x-forwarded-.*|x-real-ip)$/.test(name));
  return isLoopback(peer) && isLoopback(hostName) && !forwarded;
}
