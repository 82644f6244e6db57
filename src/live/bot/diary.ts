import { formatMinute } from "../../core/time.ts";
import { decimal, describePosition, money } from "../wording.ts";
import type { Bot } from "./bot.ts";
import type { Decider, Situation } from "./decider.ts";
import { statusOf } from "./status.ts";

/** Tells a bot's log, its record and its owner what it does and why, each thing once. */
export class Diary {
  /** By slot, the limit that keeps its entry off the exchange. */
  refused: ReadonlyMap<string, string> = new Map();
  private readonly bot: Bot;
  private status = "";
  private decision = "";
  private levels: string | undefined;

  constructor(bot: Bot) {
    this.bot = bot;
  }

  noteStatus(): void {
    const { bot } = this;
    const { pair, log, record } = bot;
    const { account } = pair;
    const { state, why, isOutage: outage = false } = statusOf(bot);
    const { withdraws, historyStart } = record;
    const status = `${state} ${why} ${withdraws}`;
    if (status === this.status || state === "starting") return;
    this.status = status;
    pair.record({ kind: "state", state, why, outage, withdraws, historyStart });

    // These have been told by whoever found them.
    const isTold = why === account.link.problem || why === account.restriction(true) || bot.isRetiring;
    if ((state !== "stopped" && state !== "exits_only") || isTold) {
      log.info(`Status: ${state.replace("_", " ")}${why && `, since ${why}`}`);
      return;
    }
    const news =
      state === "stopped" ? `The bot has stopped: ${why}` : `The bot adds no risk and keeps its exits: ${why}`;
    log.error(news);
    // An exchange fails for all its pairs together, and one notice will do.
    if (account.isNews(outage ? "outage" : `${pair.symbol} ${why}`)) pair.notify(news);
  }

  /** Logged for each new bar, and between bars when a reason has changed. */
  noteDecision(decider: Decider, { minute, lastPrice, balance }: Situation): void {
    const { pair, log, market, settings } = this.bot;
    const { book, size, entryPrice } = pair.ledger;
    const slots = book.slots.filter((slot) => slot.reason !== "not wanted" || book.entries.includes(slot));
    const reasons = slots.map((slot) => `${slot.name}: ${decider.explain(slot)}`).join("; ");
    const decision = `${market.history?.end} ${reasons}`;
    if (decision === this.decision) return;
    this.decision = decision;
    const standing = `${describePosition(size, entryPrice)}${balance ? `, wallet ${money(balance.wallet)}` : ""}`;
    log.info(`Decided for ${formatMinute(minute)} at price ${decimal(lastPrice)}, ${standing}. ${reasons}`);

    if (!settings.tg_notification.notification_zz_new_level || decider.trader.strategy.kind !== "trend") return;
    const named = decider.levels().map(({ name, price }) => `${name} ${decimal(price)}`);
    const levels = named.join(", ");
    if (levels !== "" && this.levels !== undefined && levels !== this.levels) pair.notify(`New levels: ${levels}`);
    this.levels = levels;
  }

  noteLimits(refused: ReadonlyMap<string, string>): void {
    for (const [slot, breach] of refused) {
      if (!this.refused.has(slot)) this.bot.log.warn(`The entry ${slot} is not placed: ${breach}`);
    }
    this.refused = refused;
  }
}
