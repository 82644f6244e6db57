import type { ReactElement } from "react";
import type { Output } from "../../api/types.ts";
import { dateTime } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { Folded, TwoLines } from "../../ui/layout.tsx";
import { Badge } from "../../ui/marks.tsx";
import { Table } from "../../ui/table.tsx";

type Entry = Output<"get_audit_log">[number];

const GIST_CHARACTERS = 90;

/** The names and numbers among a call's arguments. */
function gistOf(entry: Entry): string {
  const parts = Object.entries(entry.arguments).flatMap(([key, value]) => {
    const shown = (value as { name?: unknown } | null)?.name ?? value;
    if (typeof shown === "number") return key === "wait_seconds" ? [] : `${key} ${shown}`;
    return typeof shown === "string" && shown !== "" ? shown : [];
  });
  const text = parts.join(" · ");
  return text.length > GIST_CHARACTERS ? `${text.slice(0, GIST_CHARACTERS)}…` : text;
}

function Outcome({ status }: Entry): ReactElement {
  if (status === null) return <Badge tone="warning">{t("No outcome")}</Badge>;
  if (status === 202) return <Badge tone="info">{t("Held")}</Badge>;
  if (status < 400) return <Badge tone="good">{t("Done")}</Badge>;
  return <Badge tone="danger">{status < 500 ? t("Refused") : t("Failed")}</Badge>;
}

export function AuditTable({ entries, brief }: { entries: Entry[]; brief?: boolean }): ReactElement {
  function action(entry: Entry): ReactElement {
    const hasDetails = !brief && Object.keys(entry.arguments).length > 0;
    return (
      <>
        <code>{entry.operation}</code>
        {hasDetails ? (
          <Folded title={gistOf(entry) || t("Details")}>
            <pre>{JSON.stringify(entry.arguments, null, 2)}</pre>
          </Folded>
        ) : (
          <small>{gistOf(entry)}</small>
        )}
        {!brief && entry.error && <small className="loss">{entry.error}</small>}
      </>
    );
  }
  return (
    <Table
      label={t("Audit log")}
      rows={entries}
      empty={t("Nothing yet. Every action and every refusal will be listed here.")}
      columns={[
        {
          title: t("Who"),
          cell: ({ token, via, time_utc }) => (
            <TwoLines under={dateTime(time_utc)}>
              {token} <span className="muted">{via}</span>
            </TwoLines>
          ),
        },
        { title: t("Action"), kind: "text", cell: action },
        { title: t("Outcome"), kind: "number", cell: (entry) => <Outcome {...entry} /> },
      ]}
    />
  );
}
