export const SCOPES = ["read", "research", "trade", "owner"] as const;
export type Scope = (typeof SCOPES)[number];

/** Who is calling, once the credential has been checked. */
export interface Caller {
  /** The token's name, as the audit log shows it. */
  name: string;
  scope: Scope;
  /** `local` passed without a credential; `owner` is `api_token` or the owner's login. */
  credential: "local" | "owner" | "token";
  /** The accounts that it may see and touch; null is all of them. */
  accounts: readonly string[] | null;
  needsApproval: boolean;
}

export function maySee(caller: Caller, account: string): boolean {
  return caller.accounts?.some((name) => name.toLowerCase() === account.toLowerCase()) ?? true;
}
