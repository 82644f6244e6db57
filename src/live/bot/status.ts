import { formatMinute } from "../../core/time.ts";
import type { BotView } from "../views.ts";
import type { Bot } from "./bot.ts";

export interface Status {
  state: BotView["state"];
  why: string;
  /** It comes from the exchange, the network or a stop, not from a rule or a file. */
  isOutage?: boolean;
}

function priceTrouble({ market }: Bot): string | undefined {
  if (!market.history) return `its candles cannot be loaded: ${market.failure}`;
  return market.isStale ? `prices are stale: no candle has come since ${formatMinute(market.nextMinute)}` : undefined;
}

function ruleAgainst({ fault, pair }: Bot): string | undefined {
  return fault ?? pair.account.restriction(pair.ledger.size === 0);
}

/** False has its entries withdrawn, and a reversal only closes. */
export function mayAddRisk(bot: Bot): boolean {
  return (ruleAgainst(bot) ?? priceTrouble(bot)) === undefined;
}

export function statusOf(bot: Bot): Status {
  const { pair, record, market } = bot;
  const { problem } = pair.account.link;
  if (!record.isUsable) return { state: bot.settings.is_runing ? "stopped" : "paused", why: bot.fault ?? "" };
  if (!bot.isPlaying) return { state: "paused", why: record.hold ?? "" };
  if (market.isDelisted)
    return { state: "stopped", why: `${pair.symbol} is not listed on the exchange, or has no price` };
  if (!pair.isChecked && problem) return { state: "stopped", why: problem, isOutage: true };
  if (!pair.isChecked || (!market.failure && (!market.history || market.loading))) {
    return { state: "starting", why: "reading the exchange and its candles" };
  }

  const rule =
    ruleAgainst(bot) ?? (pair.ledger.book.halted ? "its last trade set off a pause; play it to carry on" : undefined);
  if (rule) return { state: "exits_only", why: rule, isOutage: pair.account.isStopping };
  const outage =
    priceTrouble(bot) ?? (pair.watch.isOutOfSync ? (problem ?? "it is out of sync with the exchange") : undefined);
  if (outage) return { state: "exits_only", why: outage, isOutage: true };
  if (!bot.lacksBars) return { state: "running", why: pair.watch.shortStop() ?? "" };
  const why = `the pair has ${market.history?.count} bars of the ${bot.barsNeeded} that the strategy needs, so orders may wait`;
  return { state: "running", why };
}
