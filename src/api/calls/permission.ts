import { type Caller, hasScope, maySee } from "../../access/caller.ts";
import { AppError } from "../../platform/errors.ts";
import type { Message } from "../../platform/messages.ts";
import { say } from "../messages.ts";
import type { Context, Operation } from "../operation.ts";
import type { Arguments } from "./input.ts";

/** Why a caller may never use an operation, whatever the arguments; undefined when it may. */
export function refusalOf(operation: Operation, caller: Caller): Message | undefined {
  const { name, scope } = operation;
  if (operation.ownerOnly && caller.credential !== "owner") {
    return say.needs_owner({ operation: name });
  }
  if (!hasScope(caller, scope)) {
    return say.needs_scope({ operation: name, token: caller.name, needed: scope, has: caller.scope });
  }
  const namesAccounts = operation.accounts !== undefined || "account" in operation.input.shape;
  if (scope === "owner" && operation.effect !== "read" && caller.accounts && !namesAccounts) {
    return say.needs_every_account({ operation: name, token: caller.name });
  }
  return undefined;
}

export function accountsTouched(operation: Operation, input: Arguments, context: Context): string[] {
  const named = typeof input.account === "string" && input.account !== "" ? [input.account] : [];
  return [...new Set([...named, ...(operation.accounts?.(input, context) ?? [])])];
}

export function checkAccounts(caller: Caller, accounts: readonly string[]): void {
  if (accounts.every((account) => maySee(caller, account))) return;
  // The other account is not named: it may be that of a strategy which this token is not to know about.
  throw new AppError(403, say.beyond_accounts({ token: caller.name, accounts: caller.accounts ?? [] }));
}

/** Whether a token with `approval` must wait for the owner before this operation runs. */
export function isHeldForApproval(operation: Operation): boolean {
  const { effect, scope, ownerOnly } = operation;
  return effect === "destructive" && (scope === "trade" || scope === "owner") && !ownerOnly;
}
