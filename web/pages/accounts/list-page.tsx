import type { ReactElement } from "react";
import { ActionMenu } from "../../actions/buttons.tsx";
import { useQuery } from "../../api/queries.ts";
import type { Balance } from "../../api/types.ts";
import { href, Link } from "../../router.tsx";
import { dateTime, money } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { word } from "../../text/word.ts";
import { AllowedLink } from "../../ui/allowed.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Card, Page, TwoLines } from "../../ui/layout.tsx";
import { Badge, GeneratedMark, ModeBadge } from "../../ui/marks.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { accountActions } from "./actions.ts";

function stateOf({ out_of_sync, problem, last_sync_utc }: Balance): ReactElement {
  if (!out_of_sync && !problem)
    return (
      <TwoLines under={dateTime(last_sync_utc)}>
        <span className="status good">{t("In sync")}</span>
      </TwoLines>
    );
  return (
    <TwoLines under={problem && word(problem)}>
      <Badge tone="danger">{out_of_sync ? t("Out of sync") : t("Trading is restricted")}</Badge>
    </TwoLines>
  );
}

export default function AccountsPage(): ReactElement {
  return (
    <Page
      title={t("Accounts")}
      about={t("Where bots trade: on paper, on a testnet or with real money.")}
      actions={
        <AllowedLink operation="save_account" to="/accounts/edit">
          <Icon name="plus" />
          {t("New account")}
        </AllowedLink>
      }
    >
      <Card flush>
        <Loaded query={useQuery("get_balances", {})}>
          {(rows) => (
            <Table
              label={t("Accounts")}
              rows={rows}
              keyOf={({ account }) => account}
              classOf={({ out_of_sync, problem }) => (out_of_sync || problem ? "alarming" : undefined)}
              empty={t("There is no account yet. A paper one needs no keys and no money.")}
              columns={[
                {
                  title: t("Name"),
                  kind: "text",
                  cell: ({ account, exchange }) => (
                    <TwoLines under={exchange}>
                      <Link className="name" to={href("/accounts/edit", { name: account })}>
                        {account}
                      </Link>
                    </TwoLines>
                  ),
                },
                {
                  title: t("Mode"),
                  kind: "text",
                  cell: (one) => (
                    <>
                      <ModeBadge mode={one.mode} /> <GeneratedMark when={one.generated_prices} />
                    </>
                  ),
                },
                { title: t("State"), kind: "text", wideOnly: true, cell: stateOf },
                { title: t("Wallet"), kind: "number", wideOnly: true, cell: (one) => money(one.wallet) },
                { title: t("Equity"), kind: "number", cell: (one) => `${money(one.margin)} ${one.settlement_coin}` },
                {
                  title: t("Actions"),
                  kind: "tools",
                  cell: ({ account }) => (
                    <ActionMenu kind="quiet" subject={account} actions={accountActions(account)} />
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
