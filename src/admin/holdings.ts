import type { Holding, Selection } from "../live/views.ts";
import { sleep } from "../platform/clock.ts";
import { causeOf } from "../platform/errors.ts";
import type { Message } from "../platform/messages.ts";
import { sameName } from "../settings/index.ts";
import { say } from "./messages.ts";
import type { AdminParts } from "./parts.ts";

const FRESH_MS = 10_000;
const PATIENCE_MS = 2000;

/** The selected pairs that have a position or an order, as last known. */
export function heldNow({ fleet }: AdminParts, selection: Selection): Holding[] {
  return fleet.holdings(selection).filter((holding) => holding.position !== null || holding.orders.length > 0);
}

/**
 * Reads an account from its exchange before a decision that rests on what it holds. When that fails, the decision
 * rests on what was last known, with a warning: otherwise an account with wrong keys could never be mended or deleted.
 */
export async function lookAtExchange({ fleet, settings }: AdminParts, account: string): Promise<Message[]> {
  if (!settings.accounts.has(account)) return [];
  try {
    await fleet.refresh(account);
    return [];
  } catch (error) {
    return [say.account_unread({ name: account, reason: causeOf(error) })];
  }
}

/**
 * As `lookAtExchange`, for a preview. An open dialog asks every few seconds, so a recent reading will do, and a slow
 * exchange is not waited for: the owner may be trying to close a position.
 */
export async function freshen(parts: AdminParts, account: string): Promise<Message[]> {
  const { fleet, clock } = parts;
  const readAt = fleet.balances().find((row) => sameName(row.account, account))?.last_sync_utc;
  if (readAt && clock.now() - Date.parse(readAt) < FRESH_MS) return [];
  const answered = new AbortController();
  const tooSlow = sleep(clock, PATIENCE_MS, answered.signal).then(() => [say.account_slow({ name: account })]);
  return Promise.race([lookAtExchange(parts, account), tooSlow]).finally(() => answered.abort());
}
