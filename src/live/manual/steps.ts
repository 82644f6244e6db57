import { MANUAL_KEY } from "../../exchanges/client-id.ts";
import { LOST_REQUEST_MS } from "../../exchanges/port.ts";
import { sleep } from "../../platform/clock.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import type { OwnOrder, Target } from "../pair/own-order.ts";
import type { Pair } from "../pair/pair.ts";
import type { Venue } from "../venues.ts";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2_000;
/** Long enough to settle a lost reply, and short enough for a client that waits a minute. */
const PATIENCE_MS = LOST_REQUEST_MS + 10_000;

/** Who asked, for the record. */
export interface Asker {
  by: string;
}

/**
 * Repeats a step on a fresh reading of the pair until it answers. The bot gets its turn between steps, so a slow
 * exchange never keeps an exit waiting behind a caller. `readFailure` is set when the step has only the old reading.
 */
export async function repeat<Result>(
  pair: Pair,
  unfinished: string,
  step: (venue: Venue, readFailure: string | undefined) => Promise<Result | undefined>,
): Promise<Result> {
  const { account } = pair;
  const endMs = pair.now() + PATIENCE_MS;
  for (let round = 0; ; round++) {
    // From the second round on an order may be out, so no error may invite the caller to simply try again.
    const hasBegun = round > 0;
    const venue = await account.link.ready().catch((error: unknown) => {
      throw hasBegun ? new AppError(500, `${unfinished} (${messageOf(error)})`) : error;
    });
    let failure: string | undefined;
    const result = await pair
      .exclusive(
        async () => {
          failure = await pair.check(venue, pair.bot !== undefined).then(() => undefined, messageOf);
          return step(venue, failure);
        },
        { hasBegun },
      )
      .finally(() => pair.wake());
    if (result !== undefined) {
      await pair.idle();
      await account.commit();
      await account.funds.current(venue.account);
      return result;
    }
    if (pair.now() >= endMs || account.isClosed)
      throw new AppError(500, failure ? `${unfinished} (${failure})` : unfinished);
    // An order has usually filled by the time that its reply is in.
    if (hasBegun) await sleep(account.parts.clock, Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** round));
  }
}

export function marketTarget(side: Target["side"], quantity: number, reduceOnly: boolean): Target {
  return { slot: MANUAL_KEY, type: "market", side, quantity, reduceOnly, postOnly: false, closes: reduceOnly };
}

export function isPending(pair: Pair, order: OwnOrder | undefined): boolean {
  return order !== undefined && pair.ledger.orders.includes(order);
}

export function noteAction(pair: Pair, { by }: Asker, action: string): void {
  pair.log.info(`${by} asked to ${action}`);
  pair.record({ kind: "manual", by, action });
}
