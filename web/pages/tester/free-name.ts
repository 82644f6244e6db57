import { useQuery } from "../../api/queries.ts";

/** The results folders that exist, and those that waiting searches will make. */
export function useTakenFolders(): string[] {
  const files = useQuery("list_tester_files", { root: "report" }).data?.items ?? [];
  const searches = useQuery("tester_searches", {}).data ?? [];
  return [...files.map(({ name }) => name), ...searches.map(({ report_folder }) => report_folder)];
}

/** `name`, or `name-2` and so on, so that each search has a folder of its own. A folder may add dates and its kind. */
export function freeName(name: string, folders: string[]): string {
  const stem = (folder: string): string =>
    folder.replace(/((_\d{4}-\d\d-\d\d){2})?(_STRESS|_WF_OOS)?$/, "").toLowerCase();
  const taken = new Set(folders.map(stem));
  const base = stem(name) === name.toLowerCase() ? name : name.slice(0, stem(name).length);
  let free = base;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${base}-${count}`;
  return free;
}
