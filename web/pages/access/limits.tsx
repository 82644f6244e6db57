import type { ReactElement } from "react";
import type { Access } from "../../api/types.ts";
import { href, Link } from "../../router.tsx";
import { figure } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { Card, TwoLines } from "../../ui/layout.tsx";
import { Badge, Meter } from "../../ui/marks.tsx";
import { type Column, Table } from "../../ui/table.tsx";

type AccountLimits = Access["limits"][number];
type Used = "max_position_notional" | "max_total_notional" | "max_leverage" | "max_daily_loss_percent";

const unlimited = (): ReactElement => <span className="muted">{t("No limit")}</span>;

function usage(title: string, key: Used, isMoney = true): Column<AccountLimits> {
  function cell({ [key]: use, settlement_coin }: AccountLimits): ReactElement {
    if (!use) return unlimited();
    return (
      <TwoLines under={<Meter warns label={title} value={use.used} max={use.limit} />}>
        {figure(use.used)} / {figure(use.limit)} {isMoney && settlement_coin}
      </TwoLines>
    );
  }
  return { title, cell };
}

export function Limits({ limits }: { limits: AccountLimits[] }): ReactElement {
  return (
    <Card
      flush
      title={t("Limits")}
      about={t("They bind every order that adds risk, whoever sends it. Open an account to change them.")}
    >
      <Table
        label={t("Limits")}
        rows={limits}
        empty={t("There is no account yet. A paper one needs no keys and no money.")}
        columns={[
          {
            title: t("Account"),
            cell: ({ account, daily_loss_reached }) => (
              <>
                <Link className="name" to={href("/accounts/edit", { name: account })}>
                  {account}
                </Link>{" "}
                {daily_loss_reached && <Badge tone="danger">{t("Daily loss reached")}</Badge>}
              </>
            ),
          },
          {
            title: t("One order"),
            cell: (one) =>
              one.max_order_notional ? `${figure(one.max_order_notional)} ${one.settlement_coin}` : unlimited(),
          },
          usage(t("One pair"), "max_position_notional"),
          usage(t("All pairs"), "max_total_notional"),
          usage(t("Leverage"), "max_leverage", false),
          usage(t("Daily loss, %"), "max_daily_loss_percent", false),
          { title: t("Pairs"), kind: "text", cell: (one) => one.allowed_symbols?.join(", ") ?? unlimited() },
        ]}
      />
    </Card>
  );
}
