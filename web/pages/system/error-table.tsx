import type { ReactElement } from "react";
import type { Output } from "../../api/types.ts";
import { dateTime, whole } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { word } from "../../text/word.ts";
import { Folded, TwoLines } from "../../ui/layout.tsx";
import { Badge } from "../../ui/marks.tsx";
import { Table } from "../../ui/table.tsx";

export function ErrorTable({ groups }: { groups: Output<"get_errors"> }): ReactElement {
  return (
    <Table
      label={t("Errors")}
      rows={groups}
      empty={t("No errors. There is nothing to do.")}
      columns={[
        {
          title: t("Message"),
          kind: "text",
          cell: ({ message, source, last_utc, exception }) => (
            <>
              <TwoLines under={`${source} · ${dateTime(last_utc)}`}>
                <span lang="en">{word(message)}</span>
              </TwoLines>
              {exception && (
                <Folded title={t("Details")}>
                  <pre>{exception}</pre>
                </Folded>
              )}
            </>
          ),
        },
        {
          title: t("Times"),
          kind: "number",
          cell: ({ count, level }) => <Badge tone={level === "Error" ? "danger" : "warning"}>×{whole(count)}</Badge>,
        },
      ]}
    />
  );
}
