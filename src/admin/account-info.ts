import { z } from "zod";
import { DAY_MS } from "../core/time.ts";
import type { AccountInfo } from "../exchanges/port.ts";
import { causeOf } from "../platform/errors.ts";
import { distinct, type Message, type Text } from "../platform/messages.ts";
import { accountWarnings, maskAccount } from "../settings/index.ts";
import { say } from "./messages.ts";
import type { AdminParts } from "./parts.ts";

const text = z.string() as z.ZodType<Text, Text>;

export const accountInfoView = z.object({
  name: z.string(),
  exchange: z.string(),
  api_key: z.string().describe("Masked"),
  account_type: z.string().nullable(),
  symbol: z.string().nullable().describe("The pair of its first bot"),
  ok: z.boolean().describe("The exchange answered, and the account can trade"),
  status: text,
  warnings: z.array(text).nullable(),
  rows: z.array(z.object({ name: text, value: text })),
  updated_utc: z.string(),
});

const EXPIRY_WARNING_DAYS = 14;

const dayOf = (timeMs: number): string => new Date(timeMs).toISOString().slice(0, 10);
const yesOrNo = (fact: boolean | undefined): Message | undefined =>
  fact === undefined ? fact : fact ? say.value_yes() : say.value_no();
const amountOf = (amount: number | null | undefined): Message | undefined =>
  typeof amount === "number" ? say.value_amount({ amount }) : undefined;

/** What keeps the account from trading. */
export function faultsOf(info: AccountInfo): Message[] {
  return [...(info.hedgeMode ? [say.hedge_mode()] : []), ...(info.canTrade === false ? [say.key_may_not_trade()] : [])];
}

export function risksOf(info: AccountInfo, now: number): Message[] {
  const { canWithdraw, keyExpiresMs = Number.POSITIVE_INFINITY } = info;
  const expiresSoon = keyExpiresMs - now < EXPIRY_WARNING_DAYS * DAY_MS;
  return [
    ...(canWithdraw ? [say.key_may_withdraw()] : []),
    ...(expiresSoon ? [say.key_expires({ day: dayOf(keyExpiresMs) })] : []),
  ];
}

/** Asks the exchange now. A failure is the answer, with `ok` false, rather than an error. */
export async function readAccountInfo(parts: AdminParts, name: string): Promise<z.infer<typeof accountInfoView>> {
  const { settings, fleet, clock } = parts;
  const account = settings.accounts.get(name);
  const faults: Text[] = [];
  let info: AccountInfo | undefined;
  try {
    info = await fleet.accountInfo(account.name);
    faults.push(...faultsOf(info));
    await fleet.refresh(account.name);
  } catch (error) {
    faults.push(causeOf(error));
  }
  const balance = fleet.balances().find((row) => row.account === account.name);
  const bots = fleet.bots({ account: account.name });
  const coin = account.settlement_coin;
  const facts: [Text, Text | undefined][] = [
    [say.fact_mode(), account.mode],
    [say.fact_prices(), balance?.generated_prices ? say.value_generated() : undefined],
    [say.fact_wallet({ coin }), amountOf(balance?.wallet)],
    [say.fact_margin({ coin }), amountOf(balance?.margin)],
    [say.fact_positions(), balance?.positions.toString()],
    [say.fact_bots(), String(bots.length)],
    [say.fact_position_mode(), info && (info.hedgeMode ? say.value_hedge() : say.value_one_way())],
    [say.fact_may_trade(), yesOrNo(info?.canTrade)],
    [say.fact_may_withdraw(), yesOrNo(info?.canWithdraw)],
    [say.fact_ip_bound(), yesOrNo(info?.ipRestricted)],
    [say.fact_expiry(), info?.keyExpiresMs === undefined ? undefined : dayOf(info.keyExpiresMs)],
  ];
  const risks = info ? risksOf(info, clock.now()) : [];
  const warnings = distinct([...faults, ...risks, ...accountWarnings(account)]);
  return {
    name: account.name,
    exchange: account.exchange,
    api_key: maskAccount(account).api_key,
    account_type: info?.accountType ?? null,
    symbol: bots[0]?.symbol ?? null,
    ok: faults.length === 0,
    status: faults[0] ?? balance?.problem ?? "OK",
    warnings: warnings.length > 0 ? warnings : null,
    rows: facts.flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }])),
    updated_utc: new Date(clock.now()).toISOString(),
  };
}
