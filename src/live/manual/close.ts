import { toQuantity } from "../../core/instrument.ts";
import { AppError } from "../../platform/errors.ts";
import { isSteady, type OwnOrder, withinMaximum } from "../pair/own-order.ts";
import type { Pair } from "../pair/pair.ts";
import { describePosition } from "../wording.ts";
import { type Asker, isPending, marketTarget, noteAction, repeat } from "./steps.ts";

const MAX_REFUSALS = 3;

/** Closes at market, and answers once the exchange shows the position gone: false when there was none. */
export function closePosition(pair: Pair, asker: Asker): Promise<boolean> {
  const { ledger, sender, symbol } = pair;
  let closing: { trade: number; sign: number } | undefined;
  let sent: OwnOrder | undefined;
  let refusals = 0;
  const unfinished = `The exchange does not show ${symbol} closed yet. See list_positions, and close it again if it is still open`;
  return repeat(pair, unfinished, async (venue, readFailure) => {
    const { size, entryPrice } = pair.position;
    // A running bot may have opened the next position by now.
    const hasEnded =
      closing &&
      (Math.sign(size) !== closing.sign ||
        (ledger.trade !== closing.trade && !pair.reconciler.mismatch && sent?.counted));
    if (size === 0 || hasEnded) return readFailure ? undefined : closing !== undefined;
    if (isPending(pair, sent)) return undefined;
    if (!closing) noteAction(pair, asker, `close the position, ${describePosition(size, entryPrice)}`);
    closing ??= { trade: ledger.trade, sign: Math.sign(size) };

    const steps = Math.ceil(Math.abs(size) / ledger.instrument.qty_step - 1e-4);
    const target = marketTarget(size > 0 ? "sell" : "buy", toQuantity(steps, ledger.instrument), true);
    const [result] = await sender.place(venue.account, [withinMaximum(target, venue.account.marketMaximum?.(symbol))]);
    sent = result?.order;
    if (result?.outcome.status !== "refused" || result.outcome.reason === "duplicate") return undefined;
    if (++refusals >= MAX_REFUSALS)
      throw new AppError(500, `The exchange refused to close ${symbol}: ${result.outcome.message}`);
    if (result.outcome.reason === "reduce-only") {
      // Some exchanges count the resting exits against what can still be reduced.
      await sender.cancel(
        venue.account,
        ledger.orders.filter((order) => order.reduceOnly && order.type === "limit" && isSteady(order)),
      );
      pair.bot?.decideAgain();
    }
    return undefined;
  });
}
