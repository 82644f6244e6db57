import { type Caller, hasScope, maySee } from "../../access/caller.ts";
import { AppError } from "../../platform/errors.ts";
import type { Context, Operation } from "../operation.ts";
import type { Arguments } from "./input.ts";

/** Why a caller may never use an operation, whatever the arguments; undefined when it may. */
export function refusalOf(operation: Operation, caller: Caller): string | undefined {
  const { name, scope } = operation;
  if (operation.ownerOnly && caller.credential !== "owner") {
    return `${name} needs api_token (in settings_program.json), the owner's login or the burrow command`;
  }
  if (!hasScope(caller, scope)) {
    return `${name} needs scope ${scope}, and the token "${caller.name}" has ${caller.scope}. Ask the owner to do it`;
  }
  const namesAccounts = operation.accounts !== undefined || "account" in operation.input.shape;
  if (scope === "owner" && operation.effect !== "read" && caller.accounts && !namesAccounts) {
    return `${name} affects every account, and the token "${caller.name}" is limited to some. Ask the owner to do it`;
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
  const own = caller.accounts?.join(", ");
  throw new AppError(403, `This call reaches beyond the accounts of the token "${caller.name}". It may use: ${own}`);
}

/** Whether a token with `approval` must wait for the owner before this operation runs. */
export function isHeldForApproval(operation: Operation): boolean {
  const { effect, scope, ownerOnly } = operation;
  return effect === "destructive" && (scope === "trade" || scope === "owner") && !ownerOnly;
}
