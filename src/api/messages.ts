import { messages, type Text, textOf } from "../platform/messages.ts";
import { counted } from "../platform/wording.ts";

type Argument = { name: string };
type Bounded = Argument & { bound: number };
type Asked = { operation: string; token: string };
type Stop = { bots: number; positions: number; sums: Text[] };

export const say = messages({
  argument_faults: ({ faults }: { faults: Text[] }) => faults.map(textOf).join("; "),
  argument_missing: ({ name, hint }: Argument & { hint: string }) => `${name} is required${hint}`,
  argument_empty: ({ name }: Argument) => `${name}: it must not be empty`,
  argument_at_least: ({ name, bound }: Bounded) => `${name}: it must be at least ${bound}`,
  argument_above: ({ name, bound }: Bounded) => `${name}: it must be above ${bound}`,
  argument_at_most: ({ name, bound }: Bounded) => `${name}: it must be at most ${bound}`,
  argument_below: ({ name, bound }: Bounded) => `${name}: it must be below ${bound}`,
  argument_too_short: ({ name, bound }: Bounded) => `${name}: its length must be at least ${bound}`,
  argument_too_long: ({ name, bound }: Bounded) => `${name}: its length must be at most ${bound}`,
  argument_not_whole: ({ name }: Argument) => `${name}: it must be a whole number`,
  argument_invalid: ({ name, detail }: Argument & { detail: string }) => `${name}: ${detail}`,
  needs_owner: ({ operation }: Pick<Asked, "operation">) =>
    `${operation} needs api_token (in settings_program.json), the owner's login or the burrow command`,
  needs_scope: ({ operation, token, needed, has }: Asked & { needed: string; has: string }) =>
    `${operation} needs scope ${needed}, and the token "${token}" has ${has}. Ask the owner to do it`,
  needs_every_account: ({ operation, token }: Asked) =>
    `${operation} affects every account, and the token "${token}" is limited to some. Ask the owner to do it`,
  beyond_accounts: ({ token, accounts }: { token: string; accounts: readonly string[] }) =>
    `This call reaches beyond the accounts of the token "${token}". It may use: ${accounts.join(", ")}`,
  owners_fields: ({ fields }: { fields: string[] }) =>
    `A scoped token may not change ${fields.join(", ")}. Leave it out, or ask the owner`,
  owners_chat: () => "A scoped token cannot choose tg_notification.id_chat. Set it to 0, or ask the owner",
  change_program: ({ changes }: { changes: string[] }) =>
    `Change the program's settings: ${changes.join("; ") || "nothing differs"}`,
  replace_api_token: () => "Replace api_token, which locks out everything that uses the old one",
  stop_effect: ({ bots, positions, sums }: Stop) =>
    `The entries of ${counted(bots, "playing bot")} are withdrawn. Exits and stops stay on the exchange for ` +
    `${counted(positions, "open position")}${sums.length > 0 ? `, about ${sums.map(textOf).join(" and ")}` : ""}, ` +
    "but nothing moves them until burrow runs again.",
  stop_program: ({ effect }: { effect: Text }) => `Stop burrow.\n${textOf(effect)}`,
  stopping: ({ effect }: { effect: Text }) => `Stopping. ${textOf(effect)}`,
  run_update: ({ effect }: { effect: Text }) => `Run update_command, then exit to be restarted.\n${textOf(effect)}`,
  stop_needs_credential: () => "Stopping burrow needs a credential. Send api_token as a Bearer token, or sign in",
  thin_history: ({ account, points }: { account: string; points: number }) =>
    `Thin the ${points} balance points of "${account}": it keeps the last day whole, each hour's extremes for 30 ` +
    "days, and each day's before that. No money moves.",
  orders_return: ({ count }: { count: number }) =>
    `Running bots will place their orders again (${count} running). Pause them first to keep them off`,
  foreign_orders_stay: ({ count }: { count: number }) =>
    `Left alone: ${counted(count, "order")} that burrow did not place. cancel_order cancels one`,
  positions_without_exit: ({ symbols }: { symbols: string[] }) =>
    `These positions now have no exit: ${symbols.join(", ")}`,
});
