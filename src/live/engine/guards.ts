import { DAY_MS } from "../../core/time.ts";
import { addAction } from "./actions.ts";
import { holdBot } from "./bots.ts";
import { lossPercent } from "./daily-loss.ts";
import type { Draft } from "./draft.ts";
import { holdsAnything, positionOf } from "./holding.ts";
import { say } from "./messages.ts";
import { accountRule, isDayLost, isPlaying } from "./permissions.ts";
import type { Account, Pair } from "./state.ts";

// The rules that watch a whole account: the daily loss, `close_by_margin`, the position limiter and the journal.

/** The margin balance by the exchange and by the fills. A rule acts only when both say so. */
function marginsOf({ funds }: Account): { low: number; high: number } | undefined {
  const { shown, explainedMargin } = funds;
  if (!shown || explainedMargin === undefined) return undefined;
  const { margin } = shown.balance;
  return { low: Math.min(margin, explainedMargin), high: Math.max(margin, explainedMargin) };
}

const listedPairs = ({ pairs }: Account): Pair[] => [...pairs.values()].filter(({ rules }) => !rules.isDelisted);

export function dayLossOf({ funds }: Account): number {
  return funds.day && funds.lastReading ? lossPercent(funds.day, funds.lastReading.margin) : 0;
}

function judgeDay(draft: Draft, margin: number): void {
  const { funds, settings } = draft.account;
  const { day, expected, flowsReadMs = 0 } = funds;
  const limit = settings.limits.max_daily_loss_percent;
  if (limit <= 0 || !day || day.isLost || day.number < Math.floor(draft.exchangeMs / DAY_MS)) return;
  const percent = lossPercent(day, margin);
  // A reading that was accepted unexplained may hold a withdrawal that has yet to be read.
  if (percent < limit || (expected && day.openedMs + 1 < expected.acceptedMs && flowsReadMs < expected.acceptedMs))
    return;
  funds.day = { ...day, isLost: true };
  draft.saveAccount();
  draft.alert(
    undefined,
    `The account has lost ${percent.toFixed(2)}% of ${draft.money(day.base / day.growth)} today, past its max_daily_loss_percent of ${limit}. Entries are cancelled and exits stay until 00:00 UTC`,
  );
}

function judgeMargin(draft: Draft, { low, high }: { low: number; high: number }): void {
  const { account } = draft;
  const { enabled, profit_balance: profit, loss_balance: loss } = account.settings.close_by_margin;
  if (!enabled || account.isClosingAll || !((profit > 0 && low >= profit) || (loss > 0 && high <= loss))) return;
  if (!listedPairs(account).some((pair) => isPlaying(pair.bot) || positionOf(pair).size !== 0)) return;
  const fired = say.held_by_margin({
    amount: account.funds.balance?.margin ?? high,
    coin: account.settings.settlement_coin,
  });
  account.isClosingAll = true;
  draft.saveAccount();
  draft.alert(undefined, `${fired.text}. The bots are paused and every position is being closed`);
  for (const pair of draft.allPairs()) holdBot(draft, pair, fired, { withdraws: true });
  keepClosingAll(draft);
}

/** After each balance. `before` is the account as it was before that. */
export function judgeBalance(draft: Draft, before: Account): void {
  const margins = marginsOf(draft.account);
  if (margins) {
    judgeDay(draft, margins.high);
    judgeMargin(draft, margins);
  }
  if (isDayLost(before) !== isDayLost(draft.account)) draft.wakeAll();
}

/** `close_by_margin` goes on until the account holds nothing that can be closed, or it is switched off. */
export function keepClosingAll(draft: Draft): void {
  if (!draft.account.isClosingAll) return;
  for (const pair of draft.allPairs()) {
    const isClosing = pair.actions.some(({ kind }) => kind === "close");
    if (positionOf(pair).size !== 0 && !isClosing) addAction(draft, pair, { kind: "close", by: "close_by_margin" });
  }
  endClosingAll(draft);
}

export function endClosingAll(draft: Draft): void {
  const { account } = draft;
  if (!account.isClosingAll) return;
  if (listedPairs(account).some(holdsAnything) && account.settings.close_by_margin.enabled) return;
  account.isClosingAll = false;
  draft.saveAccount();
}

export function countPositions(draft: Draft, before: Account): void {
  const { account } = draft;
  const most = account.settings.open_positions_limiter;
  const mostBefore = before.settings.open_positions_limiter;
  let count = 0;
  if (most > 0) for (const pair of account.pairs.values()) if (positionOf(pair).size !== 0) count++;
  if (count > most && count > account.openPositions) {
    const news = `${count} positions are open, past the open_positions_limiter of ${most}. No new ones are opened`;
    draft.alert(undefined, news);
  }
  const wasReached = mostBefore > 0 && account.openPositions >= mostBefore;
  account.openPositions = count;
  if (wasReached === (most > 0 && count >= most)) return;
  draft.log(undefined, "info", `The open_positions_limiter is ${wasReached ? "no longer reached" : "reached"}`);
  draft.wakeAll();
}

export function noteJournal(draft: Draft, failure: string | undefined): void {
  const { account } = draft;
  if ((failure === undefined) === (account.journalFailure === undefined)) return;
  account.journalFailure = failure;
  if (failure) draft.alert(undefined, `Entries are withdrawn and exits carry on, since ${accountRule(account)?.why}`);
  else draft.log(undefined, "info", "The order journal can be written again");
  draft.wakeAll();
}
