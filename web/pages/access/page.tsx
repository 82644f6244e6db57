import type { ReactElement } from "react";
import { action } from "../../actions/action.ts";
import { ActionButton } from "../../actions/buttons.tsx";
import { useQuery } from "../../api/queries.ts";
import { currentAccess } from "../../api/session.ts";
import { t } from "../../text/language.ts";
import { Copyable } from "../../ui/copyable.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Badge } from "../../ui/marks.tsx";
import { Loaded } from "../../ui/states.tsx";
import { EndedApprovals, PendingApprovals } from "./approvals.tsx";
import { Limits } from "./limits.tsx";
import { mcpAddLine, Tokens } from "./tokens.tsx";

function McpSwitch({ isOn }: { isOn: boolean }): ReactElement {
  const flip = action({
    operation: "update_config",
    label: isOn ? t("Turn MCP off") : t("Turn MCP on"),
    explain: isOn
      ? t("Agents lose their tools at once. Bots keep running, and tokens still work over REST.")
      : t("Agents that have a credential can connect."),
    input: () => ({ config: { use_mcp: !isOn } }),
  });
  return (
    <Card
      title="MCP"
      about={t("How an agent connects. A new token comes with this line filled in.")}
      actions={
        <>
          <Badge tone={isOn ? "good" : "plain"}>{isOn ? t("On") : t("Off")}</Badge>
          <ActionButton action={flip} />
        </>
      }
    >
      <Copyable text={mcpAddLine(currentAccess()?.credential === "local" ? undefined : "TOKEN")} />
    </Card>
  );
}

export default function AccessPage(): ReactElement {
  const access = useQuery("get_my_access", {});
  const config = useQuery("get_config", {});
  return (
    <Page title={t("Access")} about={t("Who may do what. The server enforces it, whatever an agent was told.")}>
      <PendingApprovals />
      <Tokens accounts={access.data?.limits.map(({ account }) => account) ?? []} />
      <Loaded query={config}>{({ use_mcp }) => <McpSwitch isOn={use_mcp === true} />}</Loaded>
      <Loaded query={access}>{({ limits }) => <Limits limits={limits} />}</Loaded>
      <EndedApprovals />
    </Page>
  );
}
