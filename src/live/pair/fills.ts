import { keyOfClientId, MANUAL_KEY } from "../../exchanges/client-id.ts";
import type { Fill } from "../../exchanges/port.ts";
import type { FillRecord } from "../store/records.ts";
import { decimal, describePosition, money, signedMoney } from "../wording.ts";
import type { Pair } from "./pair.ts";

const FORCED = { liquidation: "liquidated", adl: "auto-deleveraged" };

function causeOf(fill: Fill, slot: string | undefined): FillRecord["cause"] {
  if (fill.kind !== "trade") return fill.kind;
  if (slot === undefined) return "foreign";
  return slot === MANUAL_KEY ? "manual" : "bot";
}

/** Journals and reports a fill that the ledger has just counted. */
export function recordFill(pair: Pair, fill: Fill, realizedPnl: number): void {
  const { account, bot, ledger } = pair;
  const { kind, ...facts } = fill;
  const slot = keyOfClientId(fill.clientId);
  const cause = causeOf(fill, slot);
  account.parts.journal.addFill(account.id, {
    ...{ ...facts, strategy: bot?.name ?? null, cause, slot: cause === "bot" ? (slot ?? null) : null },
    ...{ realizedPnl, sizeAfter: ledger.size, entryPriceAfter: ledger.entryPrice },
  });

  const result = realizedPnl === 0 ? "" : `, PnL ${signedMoney(realizedPnl)}`;
  const terms = `${fill.side} ${decimal(fill.quantity)} at ${decimal(fill.price)}, fee ${money(fill.fee)}${result}`;
  const text = `Filled ${slot ?? `a ${cause} order`}: ${terms}. Now ${describePosition(ledger.size, ledger.entryPrice)}`;
  if (kind !== "trade") {
    bot?.hold(`the exchange ${FORCED[kind]} its position`, { withdraws: true });
    const paused = bot ? " The bot is paused and its entries are withdrawn; play it to carry on." : "";
    pair.alert(`The exchange ${FORCED[kind]} the position: ${terms}.${paused}`);
  } else if (cause === "bot" && !bot?.isPlaying) {
    pair.alert(`${text}. This happened while no bot was playing the pair`);
  } else {
    pair.log.info(bot ? text : `${pair.symbol}: ${text}`);
    if (bot?.settings.tg_notification.notification_position) pair.notify(text);
  }
}
