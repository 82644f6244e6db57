import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import type { StoredReply } from "./idempotency.ts";

/** `granted` has the owner's yes and waits for the server; `running` is the one attempt to carry it out. */
export type ApprovalState = "pending" | "granted" | "running" | "approved" | "denied" | "expired";

export interface Approval {
  id: string;
  tokenId: number;
  tokenName: string;
  operation: string;
  /** With secrets masked. `masked` says whether there were any. */
  arguments: Record<string, unknown>;
  masked: boolean;
  preview: string;
  /** A fingerprint of the settings behind the preview. */
  basis: string;
  createdMs: number;
  expiresMs: number;
  state: ApprovalState;
  reason: string | null;
  result: StoredReply | null;
}

type Row = Omit<Approval, "arguments" | "masked" | "result"> & {
  arguments: string;
  masked: number;
  result: string | null;
};

const KEPT_MS = 30 * 86_400_000;

export function hasEnded({ state }: Approval): boolean {
  return state === "approved" || state === "denied" || state === "expired";
}

export function describeEnd({ state, reason, result }: Approval): string {
  if (state === "denied") return "Denied. Nothing was done.";
  if (state === "expired") return `Void: ${reason}. Nothing was done.`;
  return result && result.status >= 400
    ? `Approved, but it failed: ${JSON.stringify(result.value)}`
    : "Approved and done.";
}

/** Approvals on disk. A state moves only from the one that the mover saw, so each step happens once across processes. */
export class ApprovalStore {
  private readonly parts: Pick<Platform, "database" | "clock">;

  constructor(parts: Pick<Platform, "database" | "clock">) {
    this.parts = parts;
  }

  add(approval: Omit<Approval, "tokenName" | "state" | "reason" | "result">): void {
    const { database, clock } = this.parts;
    database.prepare("DELETE FROM approvals WHERE expires_ms < ?").run(clock.now() - KEPT_MS);
    database
      .prepare(
        `INSERT INTO approvals VALUES
         (:id, :tokenId, :operation, :arguments, :masked, :preview, :basis, :createdMs, :expiresMs, 'pending', NULL, NULL)`,
      )
      .run({ ...approval, arguments: JSON.stringify(approval.arguments), masked: Number(approval.masked) });
  }

  /** With `tokenId`, another token's approval is not found. */
  get(id: string, tokenId?: number): Approval {
    const [approval] = this.select("WHERE a.id = ?", id.toLowerCase());
    if (approval && (tokenId === undefined || tokenId === approval.tokenId)) return approval;
    throw new AppError(404, "Approval not found. Use the approval_id from the reply that said pending");
  }

  /** Those that have not come to an end, oldest first. */
  open(): Approval[] {
    return this.select("WHERE state IN ('pending', 'granted', 'running') ORDER BY a.rowid");
  }

  latestEnded(count: number): Approval[] {
    return this.select("WHERE state IN ('approved', 'denied', 'expired') ORDER BY a.rowid DESC LIMIT ?", count);
  }

  move(
    id: string,
    from: ApprovalState,
    to: ApprovalState,
    end: { reason?: string; result?: StoredReply } = {},
  ): boolean {
    const { changes } = this.parts.database
      .prepare("UPDATE approvals SET state = ?, reason = ?, result = ? WHERE id = ? AND state = ?")
      .run(to, end.reason ?? null, end.result ? JSON.stringify(end.result) : null, id, from);
    return Number(changes) === 1;
  }

  private select(clause: string, ...values: (string | number)[]): Approval[] {
    const rows: Row[] = this.parts.database
      .prepare(
        `SELECT a.id, token_id AS tokenId, name AS tokenName, operation, arguments, masked, preview, basis,
           a.created_ms AS createdMs, a.expires_ms AS expiresMs, state, reason, result
         FROM approvals a JOIN tokens ON tokens.id = token_id ${clause}`,
      )
      .all(...values);
    return rows.map((row) => ({
      ...row,
      arguments: JSON.parse(row.arguments),
      masked: row.masked === 1,
      result: row.result === null ? null : JSON.parse(row.result),
    }));
  }
}
