import { messages, type Text, textOf } from "../../platform/messages.ts";
import { decimal, money } from "./wording.ts";

type Pair = { symbol: string };
type Limit = { amount: number; coin: string; limit: number };
type Because = { reason: Text };

/** What a caller is told when its order, or its question about a bot, is refused. */
export const say = messages({
  pair_not_allowed: ({ symbol, allowed }: Pair & { allowed: string[] }) =>
    `${symbol} is not among the account's allowed_symbols (${allowed.join(", ")})`,
  over_order_limit: ({ amount, coin, limit }: Limit) =>
    `an order of ${money(amount, coin)} passes the account's max_order_notional of ${limit}`,
  over_position_limit: ({ symbol, amount, coin, limit }: Pair & Limit) =>
    `${symbol} would come to ${money(amount, coin)} with its resting entries, past the account's max_position_notional of ${limit}`,
  over_total_limit: ({ amount, coin, limit }: Limit) =>
    `all pairs would come to ${money(amount, coin)} with their resting entries, past the account's max_total_notional of ${limit}`,
  over_leverage_limit: ({ amount, margin, coin, limit }: Limit & { margin: number }) =>
    `${money(amount, coin)} on a margin balance of ${money(margin, coin)} passes the account's max_leverage of ${limit}`,
  order_not_sent: ({ reason }: Because) =>
    `The order was not sent: ${textOf(reason)}. Orders that reduce a position still work`,
  order_not_in_sync: ({ symbol, doubt }: Pair & { doubt: string }) =>
    `The order was not sent, since ${symbol} is not in sync: ${doubt}. Try again in a minute`,
  order_too_small: ({ symbol, size, amount, coin }: Pair & { size: number; amount: number; coin: string }) =>
    `${symbol} takes at least ${decimal(size)} and ${decimal(amount)} ${coin} an order. Give a larger size`,
  order_below_step: ({ symbol, size, step }: Pair & { size: number; step: number }) =>
    `A size of ${decimal(size)} is below one step of ${symbol}, which is ${decimal(step)}`,
  nothing_to_reduce: ({ symbol, side, position }: Pair & { side: string; position: string }) =>
    `A reduce-only ${side} has nothing to reduce: ${symbol} is ${position}. See list_positions`,
  exchange_refused_order: ({ symbol, reason }: Pair & Because) =>
    `The order on ${symbol} was refused: ${textOf(reason)}`,
  exchange_refused_close: ({ symbol, reason }: Pair & Because) =>
    `The exchange refused to close ${symbol}: ${textOf(reason)}`,
  no_position_on: ({ account, symbol }: Pair & { account: string }) =>
    `The account "${account}" has no position on ${symbol}. See list_positions`,
  no_bot_on: ({ account, symbol }: Pair & { account: string }) =>
    `The account "${account}" has no bot on ${symbol}. See list_positions`,
  bot_not_found: ({ name, advice }: { name: string; advice: string }) => `Bot not found: ${name}. ${advice}`,
  account_not_found: ({ name }: { name: string }) => `Account not found: "${name}". See list_accounts`,
  paused_unmanaged: ({ account, strategy, symbol, why }: Pair & { account: string; strategy: string; why: string }) =>
    `${account}/${strategy} ${symbol}: ${why}. Play it, or cancel and close`,
  never_played: ({ name }: { name: string }) =>
    `"${name}" has never played, so there is nothing to compare. Play it first`,
  nothing_to_compare: ({ first }: { first: string }) =>
    `The period holds no closed minute of the bot, which first played at ${first}. Choose a start before the end, or wait`,
  comparison_too_long: ({ days }: { days: number }) =>
    `A comparison covers at most ${days} days. Give a later start or an earlier end`,
});
