import { transaction } from "../platform/database.ts";
import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import { type Caller, LOCAL, OWNER, type Scope } from "./caller.ts";
import { digest, newSecret } from "./digest.ts";
import { say } from "./messages.ts";

export interface TokenRequest {
  name: string;
  scope: Scope;
  accounts?: readonly string[];
  expiresMs?: number;
  approval?: boolean;
}

export interface Token {
  id: number;
  name: string;
  scope: Scope;
  accounts: string[] | null;
  approval: boolean;
  createdMs: number;
  expiresMs: number | null;
  state: "active" | "expired" | "revoked";
}

interface Row {
  id: number;
  name: string;
  scope: Scope;
  accounts: string | null;
  approval: number;
  created_ms: number;
  expires_ms: number | null;
  revoked_ms: number | null;
}

export const ANONYMOUS = "anonymous";
/** The audit log uses these names for callers that are not scoped tokens. */
const RESERVED_NAMES = [OWNER.name, LOCAL.name, ANONYMOUS];
const NAME_PATTERN = /^[\p{L}\p{N}][\p{L}\p{N}._@ -]{0,63}$/u;

export function callerOf(token: Token): Caller {
  const { name, scope, accounts } = token;
  return { name, scope, accounts, credential: "token", needsApproval: token.approval, tokenId: token.id };
}

/** Scoped tokens. Every look-up reads the database, so what the CLI does beside a running server acts at once. */
export class Tokens {
  private readonly parts: Pick<Platform, "database" | "clock" | "secrets">;

  constructor(parts: Pick<Platform, "database" | "clock" | "secrets">) {
    this.parts = parts;
  }

  /** Returns the token's secret, which is not kept. */
  create(request: TokenRequest): string {
    const { database, clock, secrets } = this.parts;
    const secret = `burrow_${newSecret()}`;
    transaction(database, () => {
      this.check(request);
      database
        .prepare(
          "INSERT INTO tokens (name, digest, scope, accounts, approval, created_ms, expires_ms) VALUES (?,?,?,?,?,?,?)",
        )
        .run(
          request.name,
          digest(secret),
          request.scope,
          request.accounts ? JSON.stringify(request.accounts) : null,
          Number(request.approval ?? false),
          clock.now(),
          request.expiresMs ?? null,
        );
    });
    secrets.add(secret);
    return secret;
  }

  revoke(name: string): void {
    const token = this.activeNamed(name);
    if (!token) throw new AppError(404, say.token_not_found({ name }));
    this.parts.database.prepare("UPDATE tokens SET revoked_ms = ? WHERE id = ?").run(this.parts.clock.now(), token.id);
  }

  list(): Token[] {
    return this.select("ORDER BY id DESC");
  }

  byId(id: number): Token | undefined {
    return this.select("WHERE id = ?", id)[0];
  }

  /** Looks up by digest, so the time that it takes says nothing about any stored secret. */
  bySecret(secret: string): Token | undefined {
    const [token] = this.select("WHERE digest = ?", digest(secret));
    if (token) this.parts.secrets.add(secret);
    return token;
  }

  everCreated(): boolean {
    return this.select("LIMIT 1").length > 0;
  }

  private check({ name, accounts, expiresMs }: TokenRequest): void {
    if (!NAME_PATTERN.test(name)) throw new AppError(400, say.token_name_invalid({ name }));
    if (RESERVED_NAMES.includes(name.trim().toLowerCase())) throw new AppError(400, say.token_name_reserved({ name }));
    if (accounts?.length === 0) throw new AppError(400, say.token_accounts_empty());
    if (expiresMs !== undefined && expiresMs <= this.parts.clock.now())
      throw new AppError(400, say.token_expiry_past());
    if (this.activeNamed(name)) throw new AppError(409, say.token_name_taken({ name }));
  }

  private activeNamed(name: string): Token | undefined {
    return this.list().find((token) => token.state === "active" && token.name.toLowerCase() === name.toLowerCase());
  }

  private select(clause: string, ...values: (string | number)[]): Token[] {
    const rows: Row[] = this.parts.database.prepare(`SELECT * FROM tokens ${clause}`).all(...values);
    return rows.map((row) => {
      const expired = row.expires_ms !== null && row.expires_ms <= this.parts.clock.now();
      return {
        id: row.id,
        name: row.name,
        scope: row.scope,
        accounts: row.accounts === null ? null : JSON.parse(row.accounts),
        approval: row.approval === 1,
        createdMs: row.created_ms,
        expiresMs: row.expires_ms,
        state: row.revoked_ms !== null ? "revoked" : expired ? "expired" : "active",
      };
    });
  }
}
