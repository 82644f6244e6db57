import type { ReactElement } from "react";
import { type Action, action } from "../../actions/action.ts";
import { useQuery } from "../../api/queries.ts";
import type { JsonObject } from "../../api/types.ts";
import { Editor } from "../../editor/editor.tsx";
import { t } from "../../text/language.ts";
import { Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";

const save = (config: JsonObject, expected_version: string | undefined): Action =>
  action({
    operation: "update_config",
    label: t("Save"),
    done: t("Saved"),
    explain:
      config.use_web === false
        ? t("With use_web off these pages go away, until you turn it on in the file.")
        : undefined,
    input: () => ({ config, expected_version }),
  });

export default function ConfigPage(): ReactElement {
  return (
    <Page title={t("Program settings")} about={<code>settings_program.json</code>} back={["/system", t("System")]}>
      <Loaded query={useQuery("get_config", {})}>
        {(stored) => <Editor kind="settings_program" stored={stored} save={save} />}
      </Loaded>
    </Page>
  );
}
