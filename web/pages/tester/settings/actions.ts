import { type Action, action, type Question } from "../../../actions/action.ts";
import { draftQuestions } from "../../../actions/strategies.ts";
import type { Input } from "../../../api/types.ts";
import { href, navigate } from "../../../router.tsx";
import { firstFew } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import type { Choice } from "../../../ui/inputs.tsx";
import { toast } from "../../../ui/toasts.tsx";

type OnConflict = Input<"import_tester_settings">["on_conflict"];

const onConflict = (): Question => ({
  label: t("If a name is taken"),
  choices: [
    ["error", t("Change nothing")],
    ["skip", t("Skip that setting")],
    ["replace", t("Replace it")],
  ],
});

function tellSkipped({ skipped }: { skipped: string[] }): void {
  if (skipped.length > 0) toast("warning", t("Skipped, since the name is taken"), skipped);
}

const show = (folder: string): void => navigate(href("/tester/settings", { folder }));

export const newSetting = (folder: string, exchanges: string[], codes: string[], usual?: string): Action =>
  action({
    operation: "draft_tester_settings",
    label: t("New setting"),
    icon: "plus",
    explain: t("Opens default settings in the editor. Nothing is saved yet."),
    questions: {
      exchange: {
        label: t("Exchange"),
        hint: t("Whose candles to test on. synthetic generates its prices."),
        choices: exchanges,
        initial: usual,
      },
      ...draftQuestions(codes),
    },
    input: (answers) => answers,
    after: (_, answers) => navigate(href("/tester/settings/edit", { ...answers, folder })),
  });

export const copySetting = (folder: string, name: string): Action =>
  action({
    operation: "copy_tester_settings",
    label: t("Duplicate"),
    subject: name,
    questions: {
      newName: { label: t("New name") },
      symbol: { label: t("Pair"), optional: true },
      exchange: { label: t("Exchange"), optional: true },
    },
    input: ({ newName, symbol, exchange }) => ({
      folder,
      name,
      new_name: newName,
      new_symbol: symbol || undefined,
      new_exchange: exchange || undefined,
    }),
  });

const deleting = (): Pick<Action, "label" | "explain" | "danger" | "done"> => ({
  label: t("Delete"),
  explain: t("The settings are deleted for good. Their reports stay."),
  danger: true,
  done: t("Deleted"),
});

export const deleteSetting = (folder: string, name: string): Action =>
  action({ operation: "delete_tester_settings", subject: name, ...deleting(), input: () => ({ folder, name }) });

export const deleteSettings = (folder: string, names: string[]): Action =>
  action({
    operation: "delete_tester_settings_matching",
    subject: firstFew(names),
    ...deleting(),
    input: () => ({ folder, names }),
  });

export const copyToFolder = (from: string, names: string[], folders: Choice[]): Action =>
  action({
    operation: "copy_tester_settings_to_folder",
    label: t("Copy to a folder"),
    subject: firstFew(names),
    questions: { to: { label: t("Folder"), choices: folders }, conflict: onConflict() },
    input: ({ to, conflict }) => ({ from, to, names, on_conflict: conflict as OnConflict }),
    after: tellSkipped,
  });

export function folderActions(folder: string, isDefault: boolean): (Action | false)[] {
  const subject = folder || t("Top folder");
  return [
    action({
      operation: "create_tester_settings_folder",
      label: t("New folder"),
      questions: { path: { label: t("Name"), initial: folder && `${folder}/` } },
      input: ({ path }) => ({ folder: path }),
      after: ({ path }) => show(path),
    }),
    action({
      operation: "import_tester_settings",
      label: t("Import files"),
      subject,
      questions: { files: { label: t("Settings files"), kind: "json-files" }, conflict: onConflict() },
      input: ({ files, conflict }) => ({
        folder,
        settings: JSON.parse(files),
        on_conflict: conflict as OnConflict,
      }),
      after: tellSkipped,
    }),
    !isDefault &&
      action({
        operation: "set_tester_settings_folder",
        label: t("Make this the default folder"),
        subject,
        explain: t("Agents use it too, whenever they name no folder."),
        input: () => ({ folder }),
      }),
    folder !== "" &&
      action({
        operation: "delete_tester_settings_folder",
        subject,
        ...deleting(),
        label: t("Delete this folder"),
        input: () => ({ folder }),
        after: () => show(""),
      }),
  ];
}
