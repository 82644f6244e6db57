import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import type { SettingsStore } from "../settings/store.ts";
import { Allowance } from "./allowance.ts";
import { type Caller, LOCAL, OWNER } from "./caller.ts";
import { sameSecret } from "./digest.ts";
import type { Logins } from "./logins.ts";
import { isLoopback } from "./loopback.ts";
import { say } from "./messages.ts";
import { callerOf, type Token, type Tokens } from "./tokens.ts";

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

/** The refusal of a token that has expired or was revoked. The audit log names it. */
export class EndedToken extends AppError {
  readonly caller: Caller;

  constructor(token: Token) {
    super(401, (token.state === "revoked" ? say.token_revoked : say.token_expired)({ name: token.name }));
    this.caller = callerOf(token);
  }
}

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
    const caller = this.withoutToken(evidence);
    if (caller) return caller;
    const ended = evidence.cookie === undefined ? undefined : this.parts.logins.tokenOf(evidence.cookie);
    throw ended ? new EndedToken(ended) : new AppError(401, say.credential_needed());
  }

  /** Who a request is by its login or by being local. Nothing here can be guessed, so nothing is counted. */
  withoutToken(evidence: Evidence): Caller | undefined {
    // A browser sends its cookie to every port of a host, so one that is not ours counts as no credential.
    const loggedIn = evidence.cookie === undefined ? undefined : this.parts.logins.callerOf(evidence.cookie);
    return loggedIn ?? (this.trustsLocal() && isDirectAndLocal(evidence) ? LOCAL : undefined);
  }

  byToken(secret: string, peer: string): Caller {
    if (secret.length < UNGUESSABLE_LENGTH && this.mistakes.left(peer) < 1) throw slowDown();
    if (secret !== "" && sameSecret(secret, this.parts.settings.program.get().api_token)) return OWNER;
    const token = this.parts.tokens.bySecret(secret);
    if (token?.state === "active") return callerOf(token);
    throw this.wrong(peer, token ? new EndedToken(token) : new AppError(401, say.token_wrong()));
  }

  /** Trades a Telegram login code for a cookie's value. */
  byCode(code: string, peer: string): string {
    if (this.mistakes.left(peer) < 1) throw slowDown();
    const cookie = this.parts.logins.verifyCode(code);
    if (cookie === undefined) throw this.wrong(peer, new AppError(401, say.code_wrong()));
    return cookie;
  }

  /** Once there has been a scoped token, its holder must not gain by leaving it out, whatever the file says. */
  trustsLocal(): boolean {
    const program = this.parts.settings.program.get();
    return program.local_no_token && !program.auth_telegram && !this.parts.tokens.everCreated();
  }

  private wrong(peer: string, refusal: AppError): AppError {
    return this.mistakes.take(peer) ? refusal : slowDown();
  }
}

function slowDown(): AppError {
  return new AppError(429, say.too_many_wrong());
}

/** A loopback `Host` rules out DNS rebinding, and the absent headers rule out a proxy that says what it is. */
function isDirectAndLocal({ peer, headers }: Evidence): boolean {
  const hostName = (headers.get("host") ?? "").replace(/:\d+$/, "");
  const forwarded = [...headers.keys()].some((name) => /^(forwarded|x-forwarded-.*|x-real-ip)$/.test(name));
  return isLoopback(peer) && isLoopback(hostName) && !forwarded;
}
