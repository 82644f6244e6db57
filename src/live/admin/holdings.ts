import { messageOf } from "../../platform/errors.ts";
import type { Holding, Selection } from "../views.ts";
import type { AdminParts } from "./parts.ts";

/** The selected pairs that have a position or an order, as last known. */
export function heldNow({ fleet }: AdminParts, selection: Selection): Holding[] {
  return fleet.holdings(selection).filter((holding) => holding.position !== null || holding.orders.length > 0);
}

/**
 * Reads an account from its exchange before a decision that rests on what it holds. When that fails, the decision
 * rests on what was last known, with a warning: otherwise an account with wrong keys could never be mended or deleted.
 */
export async function lookAtExchange({ fleet, settings }: AdminParts, account: string): Promise<string[]> {
  if (!settings.accounts.has(account)) return [];
  try {
    await fleet.refresh(account);
    return [];
  } catch (error) {
    return [
      `The account "${account}" could not be read (${messageOf(error)}). Check on the exchange what is open there`,
    ];
  }
}
