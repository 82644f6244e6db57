import { type ReactElement, useState } from "react";
import { useQuery } from "../../api/queries.ts";
import { t } from "../../text/language.ts";
import { Button } from "../../ui/button.tsx";
import { Check, SearchInput, TextInput, useSettled } from "../../ui/inputs.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AuditTable } from "./audit-table.tsx";

const STEP = 200;
const MAX_ENTRIES = 5000;

export default function AuditPage(): ReactElement {
  const [token, setToken] = useState("");
  const [since, setSince] = useState("");
  const [onlyRefused, setOnlyRefused] = useState(false);
  const [limit, setLimit] = useState(STEP);
  const audit = useQuery("get_audit_log", { token: useSettled(token), since, limit }, { keep: true });
  return (
    <Page title={t("Audit log")} about={t("Every action and every refusal, newest first.")}>
      <div className="row">
        <SearchInput label={t("Token's name")} value={token} onChange={setToken} />
        <TextInput type="date" aria-label={t("From")} value={since} onChange={setSince} />
        <Check label={t("Only refusals")} value={onlyRefused} onChange={setOnlyRefused} />
      </div>
      <Card flush>
        <Loaded query={audit}>
          {(entries) => (
            <>
              <AuditTable entries={entries.filter(({ status }) => !onlyRefused || (status ?? 0) >= 400)} />
              {entries.length === limit && limit < MAX_ENTRIES && (
                <div className="pager">
                  <Button onClick={() => setLimit(limit + STEP)}>{t("Load older ones")}</Button>
                </div>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
