import { z } from "zod";
import { DAY_MS } from "../../core/time.ts";
import type { AccountInfo } from "../../exchanges/port.ts";
import { messageOf } from "../../platform/errors.ts";
import { accountWarnings, maskAccount, warningsOrNull } from "../../settings/index.ts";
import { ISOLATED_RISK } from "../wording.ts";
import type { AdminParts } from "./parts.ts";

export const accountInfoView = z.object({
  name: z.string(),
  exchange: z.string(),
  api_key: z.string().describe("Masked"),
  account_type: z.string().nullable(),
  symbol: z.string().nullable().describe("The pair of its first bot"),
  ok: z.boolean().describe("The exchange answered, and the account can trade"),
  status: z.string(),
  warnings: z.array(z.string()).nullable(),
  rows: z.array(z.object({ name: z.string(), value: z.string() })),
  updated_utc: z.string(),
});

const EXPIRY_WARNING_DAYS = 14;

const dayOf = (timeMs: number): string => new Date(timeMs).toISOString().slice(0, 10);
const yesOrNo = (fact: boolean | undefined): string | undefined => (fact === undefined ? fact : fact ? "yes" : "no");

/** What keeps the account from trading. */
export function faultsOf(info: AccountInfo): string[] {
  return [
    ...(info.hedgeMode
      ? ["The account is in hedge mode, and burrow needs one-way mode. Switch it on the exchange"]
      : []),
    ...(info.canTrade === false ? ["The key may not trade futures. Give it that right on the exchange"] : []),
  ];
}

export function risksOf(info: AccountInfo, now: number): string[] {
  const { canWithdraw, keyExpiresMs = Number.POSITIVE_INFINITY } = info;
  const expiresSoon = keyExpiresMs - now < EXPIRY_WARNING_DAYS * DAY_MS;
  return [
    ...(canWithdraw ? ["The key has withdrawal rights, which burrow never needs. Remove them on the exchange"] : []),
    ...(info.isolatedMargin ? [`The account has isolated margin. ${ISOLATED_RISK}`] : []),
    ...(expiresSoon ? [`The key expires on ${dayOf(keyExpiresMs)}. Make a new one and give it to save_account`] : []),
  ];
}

/** Asks the exchange now. A failure is the answer, with `ok` false, rather than an error. */
export async function readAccountInfo(parts: AdminParts, name: string): Promise<z.infer<typeof accountInfoView>> {
  const { settings, fleet, clock } = parts;
  const account = settings.accounts.get(name);
  const faults: string[] = [];
  let info: AccountInfo | undefined;
  try {
    info = await fleet.accountInfo(account.name);
    faults.push(...faultsOf(info));
    await fleet.refresh(account.name);
  } catch (error) {
    faults.push(messageOf(error));
  }
  const balance = fleet.balances().find((row) => row.account === account.name);
  const bots = fleet.bots({ account: account.name });
  const isolated = fleet
    .holdings({ account: account.name })
    .filter(({ position }) => position?.Cross === false)
    .map(({ symbol }) => `${symbol} has isolated margin. ${ISOLATED_RISK}`);
  const facts = {
    Mode: account.mode,
    Prices: balance?.generated_prices ? "generated" : undefined,
    [`Wallet balance, ${account.settlement_coin}`]: balance?.wallet?.toFixed(2),
    [`Margin balance, ${account.settlement_coin}`]: balance?.margin?.toFixed(2),
    "Open positions": balance?.positions,
    Bots: bots.length,
    "Position mode": info && (info.hedgeMode ? "hedge" : "one-way"),
    "Key may trade": yesOrNo(info?.canTrade),
    "Key may withdraw": yesOrNo(info?.canWithdraw),
    "Key is bound to IP addresses": yesOrNo(info?.ipRestricted),
    "Key expires": info?.keyExpiresMs === undefined ? undefined : dayOf(info.keyExpiresMs),
  };
  return {
    name: account.name,
    exchange: account.exchange,
    api_key: maskAccount(account).api_key,
    account_type: info?.accountType ?? null,
    symbol: bots[0]?.symbol ?? null,
    ok: faults.length === 0,
    status: faults[0] ?? balance?.problem ?? "OK",
    warnings: warningsOrNull([
      ...faults,
      ...(info ? risksOf(info, clock.now()) : []),
      ...isolated,
      ...accountWarnings(account),
    ]),
    rows: Object.entries(facts).flatMap(([name, value]) =>
      value === undefined ? [] : [{ name, value: String(value) }],
    ),
    updated_utc: new Date(clock.now()).toISOString(),
  };
}
