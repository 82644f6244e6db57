import type { ReactElement } from "react";
import { ActionButton, ActionMenu } from "../../actions/buttons.tsx";
import { accountTrading, closeByOrder, closePosition, marketOrder } from "../../actions/trading.ts";
import { useQuery } from "../../api/queries.ts";
import type { Balance } from "../../api/types.ts";
import { useParameter } from "../../app/router.tsx";
import { exact, money } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { Select } from "../../ui/inputs.tsx";
import { Card, Page, TwoLines } from "../../ui/layout.tsx";
import { GeneratedMark, ModeBadge, Side, Signed } from "../../ui/marks.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { NoAccount } from "../accounts/no-account.tsx";
import { Fills, Orders, placeColumn } from "./tables.tsx";

export default function TradingPage(): ReactElement {
  const [chosen, choose] = useParameter("account");
  return (
    <Loaded query={useQuery("get_balances", {})}>
      {(balances) => {
        const balance = balances.find(({ account }) => account === chosen) ?? balances[0];
        if (balance)
          return (
            <AccountTrading
              key={balance.account}
              balance={balance}
              accounts={balances.map(({ account }) => account)}
              choose={choose}
            />
          );
        return (
          <Page title={t("Positions")}>
            <NoAccount />
          </Page>
        );
      }}
    </Loaded>
  );
}

function AccountTrading({
  balance,
  accounts,
  choose,
}: {
  balance: Balance;
  accounts: string[];
  choose(account: string): void;
}): ReactElement {
  const { account } = balance;
  const positions = useQuery("list_positions", {});
  const orders = useQuery("list_orders", {});
  const pairs = (positions.data ?? []).filter((row) => row.account === account);
  const open = pairs.flatMap(({ position, ...place }) => (position ? [{ ...place, position }] : []));
  return (
    <Page
      title={t("Positions")}
      about={
        <>
          <ModeBadge mode={balance.mode} />
          {balance.exchange} · {money(balance.margin)} {balance.settlement_coin}{" "}
          <GeneratedMark when={balance.generated_prices} />
        </>
      }
      actions={
        <>
          <Select aria-label={t("Account")} value={account} choices={accounts} onChange={choose} />
          <ActionButton
            disabled={pairs.length === 0}
            action={marketOrder(
              account,
              pairs.map(({ symbol }) => symbol),
            )}
          />
          <ActionMenu actions={accountTrading(balance)} />
        </>
      }
    >
      {(balance.out_of_sync || balance.wallet === null) && (
        <Notice tone="danger" title={t("Out of sync")}>
          {t("What is shown may differ from the exchange. Check the connection and the keys.")}
        </Notice>
      )}
      <Card flush title={t("Open positions")}>
        <Loaded query={positions}>
          {() => (
            <Table
              label={t("Open positions")}
              rows={open}
              keyOf={({ symbol }) => symbol}
              classOf={({ strategy }) => (strategy === null ? "alarming" : undefined)}
              empty={t("No open positions. They appear when an entry order fills.")}
              columns={[
                placeColumn(),
                {
                  title: t("Position"),
                  kind: "number",
                  sortBy: (row) => row.position.Cost,
                  cell: ({ position }) => (
                    <TwoLines under={`${money(position.Cost)} ${balance.settlement_coin}`}>
                      <Side held side={position.Side} /> {exact(position.Size)}
                    </TwoLines>
                  ),
                },
                {
                  title: t("Entry"),
                  kind: "number",
                  wideOnly: true,
                  cell: ({ position }) => exact(position.EntryPrice),
                },
                {
                  title: t("Leverage"),
                  kind: "number",
                  wideOnly: true,
                  cell: ({ position }) => exact(position.Leverage),
                },
                {
                  title: t("Open PnL"),
                  kind: "number",
                  sortBy: (row) => row.position.UnrealizedPnl,
                  cell: ({ position }) => <Signed value={position.UnrealizedPnl} />,
                },
                {
                  title: t("Actions"),
                  kind: "tools",
                  cell: ({ strategy, symbol, position }) => (
                    <ActionButton
                      iconOnly
                      action={
                        strategy === null
                          ? closeByOrder(account, symbol, position.Side, position.Size)
                          : closePosition({ account, strategy, symbol })
                      }
                    />
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Loaded query={orders}>{(rows) => <Orders rows={rows.filter((row) => row.account === account)} />}</Loaded>
      <Fills account={account} />
    </Page>
  );
}
