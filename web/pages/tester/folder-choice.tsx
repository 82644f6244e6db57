import type { ReactElement } from "react";
import { useQuery } from "../../api/queries.ts";
import type { Output } from "../../api/types.ts";
import { useParameter } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { type Choice, Select } from "../../ui/inputs.tsx";

export interface SettingsFolder {
  /** Undefined until the server has said which is selected. */
  path: string | undefined;
  isDefault: boolean;
  choices: Choice[];
  choose(path: string): void;
}

export function folderChoices(found: Output<"get_tester_settings_folder"> | undefined): Choice[] {
  const inner = (found?.folders ?? []).filter(({ name }) => name !== "");
  return [["", t("Top folder")], ...inner.map(({ name }) => name)];
}

/** The settings folder in the address. Looking at one does not change the default, which agents share. */
export function useSettingsFolder(): SettingsFolder {
  const [chosen, choose] = useParameter("folder");
  const { data } = useQuery("get_tester_settings_folder", {});
  return {
    path: chosen ?? data?.path,
    isDefault: (chosen ?? data?.path) === data?.path,
    choices: folderChoices(data),
    choose,
  };
}

export function FolderSelect({ folder }: { folder: SettingsFolder }): ReactElement {
  return (
    <Select aria-label={t("Folder")} value={folder.path ?? ""} choices={folder.choices} onChange={folder.choose} />
  );
}
