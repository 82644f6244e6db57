import type { ReactElement } from "react";
import { useQuery } from "../../api/queries.ts";
import { Link } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { Card } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AuditTable } from "../access/audit-table.tsx";
import { ErrorTable } from "../system/error-table.tsx";

const SHOWN = 6;

export function Activity(): ReactElement {
  const audit = useQuery("get_audit_log", { limit: SHOWN, merged: true });
  return (
    <Card
      flush
      title={t("Latest actions")}
      about={t("What agents and people did")}
      actions={<Link to="/audit">{t("Audit log")}</Link>}
    >
      <Loaded query={audit}>{(entries) => <AuditTable entries={entries} brief />}</Loaded>
    </Card>
  );
}

export function RecentErrors(): ReactElement {
  const errors = useQuery("get_errors", {});
  const left = (errors.data?.length ?? 0) - SHOWN;
  return (
    <Card
      flush
      title={t("Errors")}
      about={
        left > 0 ? t("In the last 24 hours. {count} more are under Logs.", { count: left }) : t("In the last 24 hours")
      }
      actions={<Link to="/logs">{t("Logs")}</Link>}
    >
      <Loaded query={errors}>{(groups) => <ErrorTable groups={groups.slice(0, SHOWN)} />}</Loaded>
    </Card>
  );
}
