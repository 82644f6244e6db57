import { memo, type ReactElement, useDeferredValue, useMemo, useState } from "react";
import { ActionButton } from "../../actions/buttons.tsx";
import { closePosition, pauseOrPlay } from "../../actions/trading.ts";
import { useQuery } from "../../api/queries.ts";
import type { Bot } from "../../api/types.ts";
import { Link } from "../../router.tsx";
import { exact, money, NOTHING } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { SearchInput, Segments } from "../../ui/inputs.tsx";
import { Card, TwoLines } from "../../ui/layout.tsx";
import { BotMode, BotStatus, isAlarming, Side, Signed } from "../../ui/marks.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { botHref } from "../bot-address.ts";

const FILTERS = {
  all: () => true,
  open: (bot: Bot) => bot.position !== null,
  idle: (bot: Bot) => bot.state !== "running",
};

function columns(): Column<Bot>[] {
  return [
    {
      title: t("Bot"),
      kind: "text",
      sortBy: (bot) => bot.strategy,
      cell: (bot) => (
        <TwoLines under={`${bot.symbol} · ${bot.strategy_code} · ${bot.time_frame}`}>
          <Link className="name" to={botHref(bot)}>
            {bot.strategy}
          </Link>
          <span className="narrow-only row">
            <BotMode bot={bot} />
            <BotStatus bot={bot} />
          </span>
        </TwoLines>
      ),
    },
    {
      title: t("Account"),
      wideOnly: true,
      sortBy: (bot) => bot.account,
      cell: (bot) => (
        <>
          <BotMode bot={bot} /> {bot.account}
        </>
      ),
    },
    { title: t("State"), wideOnly: true, sortBy: (bot) => bot.state, cell: (bot) => <BotStatus bot={bot} /> },
    { title: t("Price"), kind: "number", wideOnly: true, cell: (bot) => exact(bot.last_price) },
    {
      title: t("Position"),
      kind: "number",
      sortBy: (bot) => bot.position?.cost ?? 0,
      cell: ({ position, settlement_coin }) =>
        position ? (
          <TwoLines under={`${money(position.cost)} ${settlement_coin}`}>
            <Side held side={position.side} /> {exact(position.size)}
          </TwoLines>
        ) : (
          <span className="muted">{t("Flat")}</span>
        ),
    },
    {
      title: t("Entry"),
      kind: "number",
      wideOnly: true,
      cell: (bot) => (bot.position ? exact(bot.position.entry_price) : <span className="muted">{NOTHING}</span>),
    },
    {
      title: t("Open PnL"),
      kind: "number",
      sortBy: (bot) => bot.position?.unrealized_pnl ?? 0,
      cell: (bot) => <Signed value={bot.position?.unrealized_pnl} />,
    },
    { title: t("Orders"), kind: "number", wideOnly: true, sortBy: (bot) => bot.orders, cell: (bot) => bot.orders },
    {
      title: t("Actions"),
      kind: "tools",
      wideOnly: true,
      cell: (bot) => (
        <>
          {bot.position && <ActionButton iconOnly action={closePosition(bot)} />}
          <ActionButton iconOnly action={pauseOrPlay(bot)} />
        </>
      ),
    },
  ];
}

/** Drawn in the background and in slices, so that hundreds of changing rows never hold up a scroll or a key. */
const BotTable = memo(function BotTable({ rows }: { rows: Bot[] }): ReactElement {
  const classOf = (bot: Bot): string | undefined => (isAlarming(bot) ? "alarming" : undefined);
  return <Table label={t("Bots")} rows={rows} columns={columns()} keyOf={botHref} classOf={classOf} />;
});

function ChosenBots({
  bots,
  filter,
  search,
}: {
  bots: Bot[];
  filter: keyof typeof FILTERS;
  search: string;
}): ReactElement {
  const rows = useMemo(
    () =>
      bots
        .filter(FILTERS[filter])
        .filter((bot) => `${bot.strategy} ${bot.symbol} ${bot.account}`.toLowerCase().includes(search.toLowerCase()))
        .sort((a, b) => Number(isAlarming(b)) - Number(isAlarming(a))),
    [bots, filter, search],
  );
  return (
    <div className="bots">
      <BotTable rows={useDeferredValue(rows)} />
    </div>
  );
}

export function Bots(): ReactElement {
  const query = useQuery("list_bots", {});
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState<keyof typeof FILTERS>("all");
  const bots = query.data ?? [];
  const running = bots.filter(({ state }) => state === "running").length;

  return (
    <Card
      flush
      title={t("Bots")}
      about={t("Running: {count} of {total}", { count: running, total: bots.length })}
      actions={
        bots.length > 0 && (
          <>
            <SearchInput label={t("Filter")} value={search} onChange={setSearch} />
            <Segments
              label={t("Show")}
              value={filter}
              onChange={setFilter}
              choices={[
                ["all", t("All")],
                ["open", t("In a position")],
                ["idle", t("Not running")],
              ]}
            />
          </>
        )
      }
    >
      <Loaded query={query}>
        {(bots) =>
          bots.length > 0 ? (
            <ChosenBots bots={bots} filter={filter} search={search} />
          ) : (
            <Empty text={t("There is no bot yet. Test a setting, then move it to an account.")}>
              <Link className="button" to="/tester/settings">
                {t("Test settings")}
              </Link>
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
