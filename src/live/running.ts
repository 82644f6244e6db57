import { type Clock, sleep } from "../platform/clock.ts";
import { AppError } from "../platform/errors.ts";
import type { Text } from "../platform/messages.ts";
import { type Assignments, botAt, pairAt } from "./assignments.ts";
import { hasEntries, holdsAnything } from "./engine/holding.ts";
import { say } from "./engine/messages.ts";
import { unmanaged } from "./engine/notices.ts";
import { causeMessage, isPlaying } from "./engine/permissions.ts";
import { TIMINGS } from "./engine/timings.ts";
import type { FoundPair } from "./finder.ts";
import { type Asker, postAction } from "./manual.ts";
import { settled } from "./shell/waiting.ts";

/** Pauses a strategy's bots and waits for their orders to follow. Answers the warnings. */
export async function pauseBots(
  assignments: Assignments,
  { strategy, bots }: { strategy: string; bots: readonly FoundPair[] },
  { by, cancelEntries = false }: Asker & { cancelEntries?: boolean | undefined },
): Promise<Text[]> {
  for (const { account, symbol } of bots) account.send({ type: "pause", symbol, by, withdraws: cancelEntries });
  // A pause must work even when the file cannot be written, and for a pair that the file no longer names.
  const failure = assignments.saveRunning(strategy, false);
  for (const ref of bots) {
    if (isPlaying(botAt(ref))) ref.account.send({ type: "hold", symbol: ref.symbol, why: say.held_by_pause({ by }) });
  }
  if (failure && bots.length === 0) throw new AppError(500, `The pause could not be saved: ${failure}`);

  const warnings = await Promise.all(
    bots.map(async (ref) => {
      const { account, symbol } = ref;
      await account.commit();
      await settled(account, [symbol], { downloads: false });
      if (cancelEntries && hasEntries(pairAt(ref) ?? ref.pair)) await postAction(ref, { kind: "withdraw-entries", by });
      const why = unmanaged(account.state, pairAt(ref) ?? ref.pair, account.time());
      return why ? [say.paused_unmanaged({ account: account.name, strategy, symbol, why })] : [];
    }),
  );
  return [...warnings.flat(), ...(failure ? [`The file of "${strategy}" still says that it runs: ${failure}`] : [])];
}

/** Plays a strategy's bots, and gives them a moment for their first decision. */
export async function playBots(
  assignments: Assignments,
  clock: Clock,
  { strategy, bots }: { strategy: string; bots: readonly FoundPair[] },
  { by }: Asker,
): Promise<void> {
  const refuse = (reason: Text): AppError => new AppError(409, say.play_refused({ name: strategy, reason }));
  const [first] = bots;
  const [unstarted] = assignments.unstartedOf(strategy);
  if (!first) throw refuse(unstarted ? causeMessage(unstarted.cause) : say.no_pair());
  const { account } = first;
  // One that holds something may always go back to managing its exits.
  const mayOnlyExit = bots.some(({ pair }) => pair.bot?.isUsable && holdsAnything(pair) && !isPlaying(pair.bot));
  const fault = account.state.fault ?? first.pair.bot?.fault;
  if (fault && !mayOnlyExit) throw refuse(fault);
  if (account.state.isClosingAll) throw refuse(say.still_closing_all());

  const failure = assignments.saveRunning(strategy, true);
  if (failure && !mayOnlyExit) throw new AppError(500, `"${strategy}" could not be saved as playing: ${failure}`);
  for (const ref of bots) ref.account.send({ type: "play", symbol: ref.symbol, by });
  await account.commit();
  const done = new AbortController();
  const started = Promise.all(bots.map((ref) => settled(ref.account, [ref.symbol])));
  await Promise.race([started, sleep(clock, TIMINGS.playWait, done.signal)]);
  done.abort();
}
