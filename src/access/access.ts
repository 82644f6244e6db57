import { AppError } from "../platform/errors.ts";
import type { Message } from "../platform/messages.ts";
import type { Platform } from "../platform/platform.ts";
import type { Telegram } from "../platform/telegram.ts";
import type { SettingsStore } from "../settings/store.ts";
import { Allowance } from "./allowance.ts";
import { Approvals } from "./approvals.ts";
import { AuditLog } from "./audit.ts";
import { type Caller, identityOf } from "./caller.ts";
import { ShownPreviews } from "./consent.ts";
import { Credentials } from "./credentials.ts";
import { Idempotency } from "./idempotency.ts";
import { Logins } from "./logins.ts";
import { say } from "./messages.ts";
import { migrateAccess } from "./tables.ts";
import { type TokenRequest, Tokens } from "./tokens.ts";

type Parts = Platform & { settings: SettingsStore; telegram: Telegram };

/** For each caller. Far above real use. */
export const REQUEST_RATE = { burst: 10_000, perSecond: 1000 };

/** Who may do what. */
export class Access {
  readonly tokens: Tokens;
  readonly logins: Logins;
  readonly credentials: Credentials;
  readonly audit: AuditLog;
  readonly idempotency: Idempotency;
  readonly approvals: Approvals;
  readonly previews = new ShownPreviews();
  private readonly settings: SettingsStore;
  private readonly requests: Allowance;

  constructor(parts: Parts) {
    migrateAccess(parts.database);
    this.settings = parts.settings;
    this.requests = new Allowance(parts.clock, REQUEST_RATE);
    this.tokens = new Tokens(parts);
    this.logins = new Logins({ ...parts, tokens: this.tokens });
    this.credentials = new Credentials({ ...parts, tokens: this.tokens, logins: this.logins });
    this.audit = new AuditLog(parts);
    this.idempotency = new Idempotency(parts);
    this.approvals = new Approvals({ ...parts, tokens: this.tokens, audit: this.audit });
  }

  async start(): Promise<void> {
    this.approvals.start();
  }

  async stop(): Promise<void> {
    await this.approvals.stop();
  }

  /** Counts one request against the caller's rate. */
  admit(caller: Caller): void {
    if (this.requests.take(identityOf(caller))) return;
    throw new AppError(429, `Too many requests: the limit is ${REQUEST_RATE.perSecond} a second. Wait and try again`);
  }

  /** Returns the token's secret, and what the owner should know. Calls without a credential end here, for good. */
  createToken(request: TokenRequest): { token: string; warnings: Message[] } {
    const { program, accounts } = this.settings;
    const trustedLocal = this.credentials.trustsLocal();
    const token = this.tokens.create(request);
    if (program.get().local_no_token && !program.fault()) program.set({ local_no_token: false });
    const warnings = (request.accounts ?? [])
      .filter((name) => !accounts.has(name))
      .map((name) => say.token_account_unknown({ name }));
    if (trustedLocal) warnings.push(say.local_trust_ended());
    return { token, warnings };
  }
}
