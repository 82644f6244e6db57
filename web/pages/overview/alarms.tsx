import type { ReactElement } from "react";
import { useQuery } from "../../api/queries.ts";
import type { Balance, Bot } from "../../api/types.ts";
import { href, Link } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { word } from "../../text/word.ts";
import { statusCause, statusText } from "../../ui/marks.tsx";
import { Notice } from "../../ui/states.tsx";
import { botHref } from "../bot-address.ts";

interface Alarm {
  title: string;
  text: string;
  to: string;
}

const MAX_SHOWN = 8;

function accountAlarm({ account, out_of_sync, problem }: Balance): Alarm[] {
  if (!out_of_sync && !problem) return [];
  const title = `${account}: ${out_of_sync ? t("Out of sync") : t("Trading is restricted")}`;
  const text = problem
    ? word(problem)
    : t("What is shown may differ from the exchange. Check the connection and the keys.");
  return [{ title, text, to: href("/accounts/edit", { name: account }) }];
}

function botAlarm(bot: Bot, silent: Set<string>): Alarm[] {
  const isAlone = !silent.has(bot.account);
  const what = bot.unmanaged
    ? t("Unmanaged")
    : isAlone && bot.out_of_sync
      ? t("Out of sync")
      : isAlone && bot.state === "stopped" && t("Stopped");
  const advice = bot.unmanaged ? ` · ${t("Nothing looks after its position or orders. Play it, or close them.")}` : "";
  const status = what === t("Stopped") ? statusCause(bot) : statusText(bot);
  return what ? [{ title: `${bot.strategy} (${bot.symbol}): ${what}`, text: status + advice, to: botHref(bot) }] : [];
}

/** Everything that the owner must act on. An account's own alarm speaks for its bots. */
export function useAlarms(): Alarm[] {
  const bots = useQuery("list_bots", {}).data ?? [];
  const balances = useQuery("get_balances", {}).data ?? [];
  const silent = new Set(balances.filter((one) => accountAlarm(one).length > 0).map(({ account }) => account));
  const orphans = (useQuery("list_positions", {}).data ?? []).filter(({ strategy }) => strategy === null);
  const broken = useQuery("get_system_status", {}).data?.broken_files ?? [];
  return [
    ...balances.flatMap(accountAlarm),
    ...orphans.map(({ account, symbol }) => ({
      title: `${account} (${symbol}): ${t("Unmanaged")}`,
      text: t("No bot owns this position, so it may have no exit."),
      to: href("/trading", { account }),
    })),
    ...bots.toSorted((a, b) => Number(b.unmanaged) - Number(a.unmanaged)).flatMap((bot) => botAlarm(bot, silent)),
    ...broken.map((text) => ({ title: t("A settings file is broken"), text: word(text), to: "/system" })),
  ];
}

export function Alarms(): ReactElement | null {
  const alarms = useAlarms();
  if (alarms.length === 0) return null;
  return (
    <Notice tone="danger" title={t("Needs attention: {count}", { count: alarms.length })}>
      <ul className="alarms">
        {alarms.slice(0, MAX_SHOWN).map(({ title, text, to }) => (
          <li key={title + text}>
            <Link to={to}>{title}</Link> {text}
          </li>
        ))}
        {alarms.length > MAX_SHOWN && (
          <li>{t("And {count} more, marked in the list of bots.", { count: alarms.length - MAX_SHOWN })}</li>
        )}
      </ul>
    </Notice>
  );
}
