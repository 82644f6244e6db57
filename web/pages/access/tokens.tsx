import { type ReactElement, useState } from "react";
import { type Action, action, CHECKED } from "../../actions/action.ts";
import { ActionButton, ActionMenu } from "../../actions/buttons.tsx";
import { useQuery } from "../../api/queries.ts";
import { isOwner } from "../../api/session.ts";
import type { Access, Output } from "../../api/types.ts";
import { fullDate, splitList } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { Copyable, ShownOnce } from "../../ui/copyable.tsx";
import { Card, TwoLines } from "../../ui/layout.tsx";
import { Badge } from "../../ui/marks.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { SignInAsOwner } from "./approvals.tsx";

type Token = Output<"list_tokens">[number];

export function mcpAddLine(token?: string): string {
  const header = token === undefined ? "" : ` --header "Authorization: Bearer ${token}"`;
  return `claude mcp add --transport http burrow "${location.origin}/mcp"${header}`;
}

function createToken(accounts: string[], show: (token: string) => void): Action {
  const scopes: [Access["scope"], string][] = [
    ["read", t("read: only looks")],
    ["research", t("research: also runs the tester")],
    ["trade", t("trade: also runs bots and places orders")],
    ["owner", t("owner: also changes accounts and the program")],
  ];
  return action({
    operation: "create_token",
    label: t("New token"),
    icon: "plus",
    explain: t("Once a token exists, every request needs a credential, also from this machine."),
    questions: {
      name: { label: t("Name"), hint: t("As the audit log will show it.") },
      scope: { label: t("Scope"), choices: scopes, initial: "research" },
      accounts: {
        label: t("Accounts"),
        hint: t("Names with commas between. Empty means all."),
        suggestions: accounts,
        optional: true,
      },
      expires: { label: t("Expires"), hint: t("Empty means never."), kind: "date", optional: true },
      approval: { label: t("Risky calls wait for my approval"), kind: "check", initial: CHECKED },
    },
    input: ({ name, scope, accounts, expires, approval }) => ({
      name,
      scope: scope as Access["scope"],
      accounts: accounts ? splitList(accounts) : undefined,
      expires_utc: expires || undefined,
      approval: approval === CHECKED,
    }),
    after: ({ token }) => show(token),
  });
}

const replaceApiToken = (show: (token: string) => void): Action =>
  action({
    operation: "regenerate_api_token",
    label: t("Replace api_token"),
    danger: true,
    explain: t("Scripts and agents that use the old one are locked out at once."),
    input: () => ({}),
    after: ({ api_token }) => show(api_token),
  });

const revoke = ({ name }: Token): Action =>
  action({
    operation: "revoke_token",
    label: t("Revoke"),
    subject: name,
    danger: true,
    explain: t("The token stops working at once, and its pending approvals end. Bots keep running."),
    input: () => ({ name }),
  });

function columns(): Column<Token>[] {
  const states = { active: t("Active"), expired: t("Expired"), revoked: t("Revoked") };
  return [
    {
      title: t("Name"),
      kind: "text",
      cell: (one) => (
        <TwoLines under={fullDate(one.created_utc)}>
          <b>{one.name}</b>
        </TwoLines>
      ),
    },
    {
      title: t("Scope"),
      cell: (one) => (
        <TwoLines under={one.approval && t("with approval")}>
          <code>{one.scope}</code>
        </TwoLines>
      ),
    },
    { title: t("Accounts"), kind: "text", wideOnly: true, cell: (one) => one.accounts?.join(", ") ?? t("All") },
    { title: t("Expires"), wideOnly: true, cell: (one) => fullDate(one.expires_utc) },
    {
      title: t("State"),
      wideOnly: true,
      cell: ({ state }) => <Badge tone={state === "active" ? "good" : "plain"}>{states[state]}</Badge>,
    },
    {
      title: t("Actions"),
      kind: "tools",
      cell: (one) =>
        one.state === "active" ? (
          <ActionButton action={revoke(one)} />
        ) : (
          <small className="narrow-only">{states[one.state]}</small>
        ),
    },
  ];
}

export function Tokens({ accounts }: { accounts: string[] }): ReactElement {
  const tokens = useQuery("list_tokens", isOwner() ? {} : undefined);
  const [secret, setSecret] = useState<string>();
  if (!isOwner()) {
    return (
      <Card title={t("Tokens")}>
        <Empty text={t("Only the owner makes tokens and approves calls.")}>
          <SignInAsOwner />
        </Empty>
      </Card>
    );
  }
  return (
    <>
      {secret && (
        <ShownOnce text={secret} onHide={() => setSecret(undefined)}>
          <Copyable text={mcpAddLine(secret)} />
        </ShownOnce>
      )}
      <Card
        flush
        title={t("Tokens")}
        actions={
          <>
            <ActionButton kind="primary" action={createToken(accounts, setSecret)} />
            <ActionMenu subject={t("Tokens")} actions={[replaceApiToken(setSecret)]} />
          </>
        }
      >
        <Loaded query={tokens}>
          {(rows) => (
            <Table
              label={t("Tokens")}
              rows={rows}
              columns={columns()}
              empty={t("Give each agent a token of its own, with the least scope that it needs.")}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
