import { toFileName } from "../files.ts";

export interface BotLogName {
  exchange: string;
  account: string;
  symbol: string;
  timeFrame: string;
  code: string;
  name: string;
}

/** What a log file's name says about it. `day` is the start of its UTC day, in milliseconds. */
export type LogFileInfo = { day: number } & (
  | { kind: "general" | "tester"; account?: undefined }
  | { kind: "account" | "bot"; account: string }
);

const DATE = String.raw`(?<day>\d\d)-(?<month>\d\d)-(?<year>\d{4})`;
const PATTERNS = [
  ["general", new RegExp(String.raw`^log_${DATE}\.log$`)],
  ["tester", new RegExp(String.raw`^TESTER_${DATE}\.log$`)],
  ["bot", new RegExp(String.raw`^log_${DATE}_\S+ (?<account>.+?) \S+ \d+[mhdw] .+\.log$`, "i")],
  ["account", new RegExp(String.raw`^log_(?<account>.+)_${DATE}\.log$`)],
] as const;

/** `dd-MM-yyyy` from an ISO time. */
export const logDate = (isoTime: string): string => isoTime.slice(0, 10).split("-").reverse().join("-");

export const generalLogName = (date: string): string => `log_${date}.log`;

export const testerLogName = (date: string): string => `TESTER_${date}.log`;

export function accountLogNamer(account: string): (date: string) => string {
  const stem = toFileName(account);
  return (date) => `log_${stem}_${date}.log`;
}

export function botLogNamer(bot: BotLogName): (date: string) => string {
  const exchange = bot.exchange.charAt(0).toUpperCase() + bot.exchange.slice(1);
  const stem = toFileName([exchange, bot.account, bot.symbol, bot.timeFrame, bot.code, bot.name].join(" "), 230);
  return (date) => `log_${date}_${stem}.log`;
}

/** Undefined for a file that is not one of burrow's logs. */
export function parseLogName(name: string): LogFileInfo | undefined {
  for (const [kind, pattern] of PATTERNS) {
    const found = pattern.exec(name)?.groups;
    if (!found) continue;
    const day = Date.UTC(Number(found.year), Number(found.month) - 1, Number(found.day));
    return kind === "general" || kind === "tester" ? { kind, day } : { kind, day, account: found.account ?? "" };
  }
  return undefined;
}
