import type { ReactElement } from "react";
import { type Action, action, start } from "../../actions/action.ts";
import { ActionMenu, type Step } from "../../actions/buttons.tsx";
import { moveToAccount } from "../../actions/strategies.ts";
import { call } from "../../api/client.ts";
import { mayCall } from "../../api/session.ts";
import type { Name, Output } from "../../api/types.ts";
import { href, navigate } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { BusyButton } from "../../ui/busy-button.tsx";
import { type RowId, type RunKind, runFromHref } from "./addresses.ts";
import { folderChoices } from "./folder-choice.tsx";
import { parametersText, rowTitle } from "./labels.ts";

type Tested = Output<"tester_row">;

const namesOf = (tested: Tested): string[] => tested.settings.map(({ name }) => name);

function explain(tested: Tested): string {
  const values = parametersText(tested.parameters);
  return `${t("It takes what this run tested, whatever the saved settings say now.")}${values && `\n${values}`}`;
}

function saveAsSetting(row: RowId, tested: Tested, folders: Output<"get_tester_settings_folder">): Action {
  return action({
    operation: "tester_save_row",
    label: t("Save as a setting"),
    subject: rowTitle(tested),
    explain: explain(tested),
    questions: {
      name: { label: t("Test setting"), choices: namesOf(tested) },
      newName: { label: t("New name") },
      folder: { label: t("Folder"), choices: folderChoices(folders), initial: folders.path },
    },
    input: ({ name, newName, folder }) => ({ ...row, name, new_name: newName, folder }),
    done: t("Saved"),
    after: ({ name, folder }) => navigate(href("/tester/settings/edit", { folder, name })),
  });
}

/** Where a result leads. Each step starts from what the row tested. */
function stepsFrom(row: RowId): Step[] {
  const run = (kind: RunKind, label: string, operation: Name): Step => ({
    label,
    operation,
    open: async () => navigate(runFromHref(row, kind)),
  });
  return [
    run("variants", t("Try variants"), "tester_run_batch"),
    run("stress", t("Stress it"), "tester_run_stress"),
    run("walk_forward", t("Walk it forward"), "tester_run_mining"),
    {
      label: t("Save as a setting"),
      operation: "tester_save_row",
      async open() {
        const [tested, folders] = await Promise.all([call("tester_row", row), call("get_tester_settings_folder", {})]);
        await start(saveAsSetting(row, tested, folders));
      },
    },
    {
      label: t("Move to an account"),
      operation: "create_strategy_from_tester",
      async open() {
        const [tested, balances] = await Promise.all([call("tester_row", row), call("get_balances", {})]);
        if (balances.length === 0) throw new Error(t("There is no account yet. Add one under Accounts."));
        const source = { ...row, title: rowTitle(tested), explain: explain(tested) };
        await start(moveToAccount({ names: namesOf(tested), row: source }, balances));
      },
    },
  ];
}

/** For a row of a table. */
export function NextStepsMenu({ row, subject }: { row: RowId; subject: string }): ReactElement {
  return <ActionMenu kind="quiet" subject={subject} actions={stepsFrom(row)} />;
}

/** For a report. */
export function NextSteps({ row }: { row: RowId }): ReactElement {
  return (
    <div className="row">
      {stepsFrom(row).map(({ label, operation, open }) => (
        <BusyButton
          key={label}
          kind={operation === "create_strategy_from_tester" ? "primary" : undefined}
          disabled={!mayCall(operation)}
          title={mayCall(operation) ? undefined : t("Your token's scope does not allow this.")}
          work={open}
        >
          {label}
        </BusyButton>
      ))}
    </div>
  );
}
