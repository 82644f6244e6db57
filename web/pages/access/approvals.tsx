import type { ReactElement } from "react";
import { action } from "../../actions/action.ts";
import { ActionButton } from "../../actions/buttons.tsx";
import { useQuery } from "../../api/queries.ts";
import { isOwner, mayCall } from "../../api/session.ts";
import type { Approval } from "../../api/types.ts";
import { href, Link, useAddress } from "../../app/router.tsx";
import { clockTime, dateTime } from "../../text/format.ts";
import { type Phrase, t } from "../../text/language.ts";
import { Card, Folded, TwoLines } from "../../ui/layout.tsx";
import { Badge, type Tone } from "../../ui/marks.tsx";
import { Notice } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";

export function useApprovals(): Approval[] {
  return useQuery("list_approvals", mayCall("list_approvals") ? {} : undefined).data ?? [];
}

export function SignInAsOwner(): ReactElement {
  const { pathname, search } = useAddress();
  return (
    <Link className="button primary" to={href("/sign-in", { next: pathname + search })}>
      {t("Sign in as the owner")}
    </Link>
  );
}

function Decision({ approval }: { approval: Approval }): ReactElement {
  const {
    approval_id,
    operation,
    preview,
    arguments: { account },
  } = approval;
  const common = { subject: operation, input: () => ({ approval_id }) };
  const approve = action({
    operation: "approve_call",
    label: t("Approve"),
    explain: preview,
    done: t("Approved and done"),
    ...common,
    account: typeof account === "string" ? account : undefined,
  });
  return (
    <>
      <ActionButton action={action({ operation: "deny_call", label: t("Deny"), done: t("Denied"), ...common })} />
      <ActionButton kind="primary" action={approve} />
    </>
  );
}

export function PendingApprovals(): ReactElement[] {
  return useApprovals()
    .filter(({ status }) => status === "pending")
    .map((approval) => (
      <Notice
        key={approval.approval_id}
        tone="warning"
        title={t("{token} asks for approval until {time}", {
          token: approval.token,
          time: clockTime(approval.expires_utc),
        })}
        actions={isOwner() ? <Decision approval={approval} /> : <SignInAsOwner />}
      >
        <p className="as-written">{approval.preview}</p>
        <Folded title={approval.operation}>
          <pre>{JSON.stringify(approval.arguments, null, 2)}</pre>
        </Folded>
      </Notice>
    ));
}

const ENDINGS: Record<Approval["status"], [Tone, Phrase]> = {
  pending: ["info", "Held"],
  approved: ["good", "Approved"],
  denied: ["plain", "Denied"],
  expired: ["warning", "Expired"],
};

export function EndedApprovals(): ReactElement {
  function outcome({ status, result_status, reason }: Approval): ReactElement {
    const [tone, label] = (result_status ?? 0) >= 400 ? (["danger", "Failed"] as const) : ENDINGS[status];
    return (
      <TwoLines under={reason}>
        <Badge tone={tone}>{t(label)}</Badge>
      </TwoLines>
    );
  }
  return (
    <Card flush title={t("Past approvals")}>
      <Table
        label={t("Past approvals")}
        rows={useApprovals().filter(({ status }) => status !== "pending")}
        empty={t("None yet. Make a token with approval, and its risky calls will wait for you.")}
        columns={[
          { title: t("Who"), cell: (one) => <TwoLines under={dateTime(one.created_utc)}>{one.token}</TwoLines> },
          {
            title: t("Action"),
            kind: "text",
            cell: (one) => (
              <TwoLines under={one.preview}>
                <code>{one.operation}</code>
              </TwoLines>
            ),
          },
          { title: t("Outcome"), kind: "text", cell: outcome },
        ]}
      />
    </Card>
  );
}
