import { type ReactElement, useState } from "react";
import { ActionButton } from "../../../actions/buttons.tsx";
import { useQuery } from "../../../api/queries.ts";
import type { JsonObject } from "../../../api/types.ts";
import { JsonInput, useJsonText } from "../../../editor/json-input.tsx";
import { href, useAddress, useLeaveGuard } from "../../../router.tsx";
import { t } from "../../../text/language.ts";
import { Allowed, ReadOnlyNotice } from "../../../ui/allowed.tsx";
import { Card, Page } from "../../../ui/layout.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Root, rootOf, runSnapshot, saveSnapshot } from "../file-actions.ts";

function Snapshot({ root, path, stored }: { root: Root; path: string; stored: JsonObject }): ReactElement {
  const [edited, setEdited] = useState<JsonObject>();
  const json = useJsonText(edited ?? stored, setEdited);
  const cut = path.lastIndexOf("/");
  useLeaveGuard(edited !== undefined);
  return (
    <Page
      title={path.slice(cut + 1)}
      about={t("All that a run needs to be repeated. Edit settings or tester_config, then run it again.")}
      back={[href("/tester/files", { root, path: path.slice(0, Math.max(0, cut)) }), t("Files")]}
      actions={
        <>
          <ActionButton
            disabled={!!json.error}
            action={saveSnapshot(root, root === "runs" ? path : path.slice(cut + 1), edited ?? stored)}
          />
          <ActionButton kind="primary" disabled={!!json.error} action={runSnapshot(root, path, edited)} />
        </>
      }
    >
      <ReadOnlyNotice operation="save_tester_file" />
      <Card>
        <Allowed operation="save_tester_file">
          <JsonInput json={json} />
        </Allowed>
      </Card>
    </Page>
  );
}

export default function SnapshotPage(): ReactElement {
  const { root: asked, path = "" } = Object.fromEntries(useAddress().searchParams);
  const root = rootOf(asked);
  return (
    <Loaded query={useQuery("get_tester_file_content", { root, path })}>
      {(stored) => <Snapshot key={path} {...{ root, path, stored }} />}
    </Loaded>
  );
}
