import type { ReactElement } from "react";
import { type Action, action } from "../../../actions/action.ts";
import { useQuery } from "../../../api/queries.ts";
import type { JsonObject } from "../../../api/types.ts";
import { Editor } from "../../../editor/editor.tsx";
import { t } from "../../../text/language.ts";
import { Page } from "../../../ui/layout.tsx";
import { Loaded } from "../../../ui/states.tsx";

const save = (config: JsonObject, expected_version: string | undefined): Action =>
  action({
    operation: "save_tester_config",
    label: t("Save"),
    done: t("Saved"),
    input: () => ({ config, expected_version }),
  });

export default function TesterConfigPage(): ReactElement {
  return (
    <Page
      title={t("Tester config")}
      about={t("Costs, fill rules and reports. Every run starts from these, an agent's too.")}
      back={["/tester/run", t("Run")]}
    >
      <Loaded query={useQuery("get_tester_config", {})}>
        {(stored) => <Editor kind="config_tester" stored={stored} save={save} />}
      </Loaded>
    </Page>
  );
}
