import { z } from "zod";
import { maySee } from "../../access/caller.ts";
import type { BotView } from "../../live/views.ts";
import type { Context } from "../operation.ts";

export const account = z.string().min(1).describe("The account's name");
export const strategy = z.string().min(1).describe("The strategy's name");
export const symbol = z
  .string()
  .min(1)
  .optional()
  .describe("The pair, when the strategy has several; default: the first");
export const success = z.literal(true);
export const warnings = z.array(z.string()).nullable();

export function visible<Row extends { account: string }>(rows: readonly Row[], { caller }: Context): Row[] {
  return rows.filter((row) => maySee(caller, row.account));
}

/** One bot for each strategy among them. */
export function strategiesAmong(bots: readonly BotView[]): BotView[] {
  return [...new Map(bots.map((bot) => [`${bot.account}/${bot.strategy}`, bot])).values()];
}
