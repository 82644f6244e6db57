import { messages, type Text, textOf } from "../../platform/messages.ts";

type Progress = { symbol: string; exchange: string; done: number; total: number };

const daysOf = ({ symbol, exchange, done, total }: Progress): string =>
  `${symbol} on ${exchange}: ${done} of ${total} days`;

/** What a download is doing. */
export const say = messages({
  download_looking: () => "Looking at what is stored",
  download_progress: daysOf,
  download_for_run: (progress: Progress) => `Downloading ${daysOf(progress)}`,
  download_stopped: () => "Stopped. Start it again to go on from there",
  download_done: ({ days, pairs }: { days: number; pairs: number }) =>
    `Downloaded ${days} ${days === 1 ? "day" : "days"} for ${pairs} ${pairs === 1 ? "pair" : "pairs"}`,
  download_partly_failed: ({ done, errors }: { done: Text; errors: string[] }) => [textOf(done), ...errors].join(". "),
  download_under_way: ({ state }: { state: Text }) =>
    `A download is already running (${textOf(state)}). Wait until tester_status shows it finished`,
});
