import { type ReactElement, useState } from "react";
import { action } from "../../actions/action.ts";
import { ActionButton, ActionMenu } from "../../actions/buttons.tsx";
import { useQuery } from "../../api/queries.ts";
import { isOwner } from "../../api/session.ts";
import { dateTime } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { word } from "../../text/word.ts";
import { Copyable, ShownOnce } from "../../ui/copyable.tsx";
import { Card } from "../../ui/layout.tsx";
import { Side } from "../../ui/marks.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Pager, Table } from "../../ui/table.tsx";
import { SignInAsOwner } from "../access/approvals.tsx";

const ALERTS_PER_PAGE = 10;
const MESSAGE = '{"action": "{{strategy.market_position}}", "symbol": "{{ticker}}", "id": "{{timenow}}"}';

export function Webhook({ strategy }: { strategy: string }): ReactElement {
  const [offset, setOffset] = useState(0);
  const [path, setPath] = useState<string>();
  const query = useQuery("list_webhook_alerts", { strategy, offset, limit: ALERTS_PER_PAGE }, { keep: true });
  const hasUrl = query.data?.has_url;
  const common = { subject: strategy, input: () => ({ strategy }) };
  const create = action({
    operation: "create_webhook",
    label: hasUrl ? t("Replace the URL") : t("Make the URL"),
    ...common,
    explain: t("Whoever knows the URL can make this bot trade. Any earlier URL stops working."),
    after: (reply) => setPath(reply.path),
  });
  const end = action({
    operation: "delete_webhook",
    label: t("End the URL"),
    danger: true,
    ...common,
    explain: t("No more alerts arrive, not even those that close. An open position stays open."),
    after: () => setPath(undefined),
  });

  return (
    <>
      {path && (
        <ShownOnce text={location.origin + path} onHide={() => setPath(undefined)}>
          {t("TradingView posts only to ports 80 and 443 of a public address. Give its alert this message:")}
          <Copyable text={MESSAGE} />
        </ShownOnce>
      )}
      <Card
        flush
        title={t("Alerts")}
        about={
          query.data && (hasUrl ? t("Its secret URL is active.") : t("It has no URL yet, so no alert can reach it."))
        }
        actions={
          isOwner() ? (
            <>
              <ActionButton action={create} />
              {hasUrl && <ActionMenu subject={t("Alerts")} actions={[end]} />}
            </>
          ) : (
            <SignInAsOwner />
          )
        }
      >
        <Loaded query={query}>
          {({ alerts, total, refused }) => (
            <>
              <Table
                label={t("Alerts")}
                rows={alerts}
                empty={
                  refused.length > 0
                    ? t("No alert has been accepted yet.")
                    : t("No alerts yet. Each one that reaches the URL is listed here.")
                }
                columns={[
                  { title: t("Time"), cell: ({ time_utc }) => dateTime(time_utc) },
                  { title: t("Pair"), cell: ({ symbol }) => symbol },
                  {
                    title: t("Position"),
                    cell: ({ action }) =>
                      action === "close" ? t("Flat") : <Side held side={action === "long" ? "Buy" : "Sell"} />,
                  },
                ]}
              />
              <Pager offset={offset} size={ALERTS_PER_PAGE} total={total} onChange={setOffset} />
              {refused.length > 0 && (
                <Table
                  label={t("Refused alerts")}
                  rows={refused}
                  columns={[
                    { title: t("Refused alerts"), cell: ({ time_utc }) => dateTime(time_utc) },
                    {
                      title: t("Why"),
                      kind: "text",
                      cell: ({ reason }) => <span className="loss">{word(reason)}</span>,
                    },
                  ]}
                />
              )}
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
