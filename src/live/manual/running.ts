import { MANUAL_KEY } from "../../exchanges/client-id.ts";
import { sleep } from "../../platform/clock.ts";
import { AppError } from "../../platform/errors.ts";
import type { Bot } from "../bot/bot.ts";
import { isSteady } from "../pair/own-order.ts";
import type { Pair } from "../pair/pair.ts";
import { restingTargets } from "../pair/steering.ts";
import type { Roster } from "../roster.ts";
import { type Asker, repeat } from "./steps.ts";

/** A long warm-up goes on after the reply. */
const PLAY_WAIT_MS = 10_000;

function withdrawEntries(pair: Pair): Promise<true> {
  const unfinished = `It is paused, but the exchange has not confirmed that the entries on ${pair.symbol} are gone. burrow keeps trying; see list_orders`;
  return repeat(pair, unfinished, async (venue, readFailure) => {
    if (pair.bot?.isPlaying) throw new AppError(409, "It was played again before its entries were gone");
    const { ledger, sender } = pair;
    if (pair.isChecked) await sender.match(venue.account, restingTargets(ledger, true));
    else {
      // The journal may be out of date, so nothing is placed, and a reversal stays until its closing part can follow.
      const onlyAdd = ledger.orders.filter((order) => !order.reduceOnly && !ledger.closesThisTrade(order));
      await sender.cancel(
        venue.account,
        onlyAdd.filter((order) => order.slot !== MANUAL_KEY && isSteady(order)),
      );
    }
    return pair.hasEntries || readFailure ? undefined : true;
  });
}

/** Pauses a strategy's bots and waits for their cycles. Answers the warnings. */
export async function pauseBots(
  roster: Roster,
  strategy: string,
  bots: readonly Bot[],
  { by, cancelEntries = false }: Asker & { cancelEntries?: boolean | undefined },
): Promise<string[]> {
  for (const bot of bots) {
    bot.record.withdraws ||= cancelEntries;
    if (!bot.isPlaying) continue;
    bot.log.info(`${by} paused the bot`);
    bot.pair.record({ kind: "pause", by, withdraws: bot.record.withdraws });
  }
  // A pause must work even when the file cannot be written, and for a pair that the file no longer names.
  const failure = roster.saveRunning(strategy, false);
  for (const bot of bots) {
    if (bot.isPlaying) bot.hold(`${by} paused it`, { withdraws: cancelEntries });
    else bot.changed();
  }
  if (failure && bots.length === 0) throw new AppError(500, `The pause could not be saved: ${failure}`);

  await Promise.all(
    bots.map(async ({ pair }) => {
      await pair.account.commit();
      await pair.idle();
      if (cancelEntries && pair.hasEntries) await withdrawEntries(pair);
    }),
  );
  const warnings = bots.flatMap(({ pair }) => {
    const unmanaged = pair.watch.unmanaged();
    return unmanaged
      ? [`${pair.account.name}/${strategy} ${pair.symbol}: ${unmanaged}. Play it, or cancel and close`]
      : [];
  });
  return failure ? [...warnings, `The file of "${strategy}" still says that it runs: ${failure}`] : warnings;
}

/** Plays a strategy's bots, and gives them a moment for their first decision. */
export async function playBots(roster: Roster, strategy: string, bots: readonly Bot[], { by }: Asker): Promise<void> {
  const refuse = (why: string): AppError => new AppError(409, `"${strategy}" cannot play: ${why}`);
  const [first] = bots;
  if (!first) throw refuse(roster.vacanciesOf(strategy)[0]?.why ?? "it has no pair");
  const { account } = first.pair;
  // One that holds something may always go back to managing its exits.
  const mayOnlyExit = bots.some((bot) => bot.record.isUsable && bot.pair.holdsAnything && !bot.isPlaying);
  const fault = account.fault ?? first.fault;
  if (fault && !mayOnlyExit) throw refuse(fault);
  if (account.guards.state.isClosingAll) throw refuse("close_by_margin is still closing the account's positions");

  const failure = roster.saveRunning(strategy, true);
  if (failure && !mayOnlyExit) throw new AppError(500, `"${strategy}" could not be saved as playing: ${failure}`);
  for (const bot of bots) {
    if (!bot.settings.is_runing) bot.use({ ...bot.settings, is_runing: true }, bot.record.isUsable);
    bot.resume();
    bot.log.info(`${by} played the bot`);
    bot.pair.record({ kind: "play", by });
  }
  await account.commit();
  const done = new AbortController();
  const started = account.link.settled().then(() => Promise.all(bots.map(({ pair }) => pair.settled())));
  await Promise.race([started, sleep(account.parts.clock, PLAY_WAIT_MS, done.signal)]);
  done.abort();
}
