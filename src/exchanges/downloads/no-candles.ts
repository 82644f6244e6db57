import { formatMinute } from "../../core/time.ts";
import type { Window } from "../../data/build-market.ts";
import { formatDay } from "../../data/days.ts";
import { namesOf, say } from "../../data/messages.ts";
import type { PairFolder } from "../../data/store/pair-folder.ts";
import { AppError } from "../../platform/errors.ts";
import type { Message } from "../../platform/messages.ts";
import { isExchangeId } from "../names.ts";

const SYMBOLS_IN_MESSAGE = 20;

function remedyFor(pair: PairFolder, updating: boolean): Message {
  return (updating || !isExchangeId(pair.exchange) ? say.candles_import : say.candles_download)(namesOf(pair));
}

/** For a pair that has no folder. `stored` lists its exchange's other pairs. */
export function unknownPair(pair: PairFolder, stored: readonly string[], updating: boolean): AppError {
  const symbols = stored.length > SYMBOLS_IN_MESSAGE ? [...stored.slice(0, SYMBOLS_IN_MESSAGE), "…"] : stored;
  const facts = stored.length > 0 ? [say.candles_other_pairs({ symbols })] : [];
  return new AppError(400, say.candles_none({ ...namesOf(pair), facts, remedy: remedyFor(pair, updating) }));
}

/** For a period without candles. `fault` is why a download brought none. */
export async function emptyPeriod(
  pair: PairFolder,
  window: Window,
  updating: boolean,
  fault: AppError | undefined,
): Promise<AppError> {
  const days = (await pair.list()).files.map((file) => formatDay(file.day));
  const [first, last] = [days[0], days.at(-1)];
  const facts = [...(fault ? [fault.text] : []), ...(first && last ? [say.candles_stored({ first, last })] : [])];
  const period = { from: formatMinute(window.start), to: formatMinute(window.end) };
  const values = { ...namesOf(pair), ...period, facts, remedy: remedyFor(pair, updating) };
  return new AppError(400, say.candles_none_in_period(values));
}
