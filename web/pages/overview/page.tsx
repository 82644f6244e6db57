import type { ReactElement } from "react";
import { ActionButton, ActionMenu } from "../../actions/buttons.tsx";
import { cancelAllOrders, pauseAll, playAll } from "../../actions/trading.ts";
import { useQuery } from "../../api/queries.ts";
import { t } from "../../text/language.ts";
import { Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { PendingApprovals } from "../access/approvals.tsx";
import { NoAccount } from "../accounts/no-account.tsx";
import { Accounts } from "./accounts.tsx";
import { Activity, RecentErrors } from "./activity.tsx";
import { Alarms } from "./alarms.tsx";
import { Bots } from "./bots.tsx";

export function OverviewPage(): ReactElement {
  const balances = useQuery("get_balances", {});
  return (
    <Page
      title={t("Overview")}
      actions={
        <>
          <ActionButton action={pauseAll()} />
          <ActionMenu subject={t("Bots")} actions={[playAll(), cancelAllOrders()]} />
        </>
      }
    >
      <Alarms />
      <PendingApprovals />
      <Loaded query={balances}>{(rows) => (rows.length > 0 ? <Accounts balances={rows} /> : <NoAccount />)}</Loaded>
      <Bots />
      <div className="columns">
        <Activity />
        <RecentErrors />
      </div>
    </Page>
  );
}
