import { useQuery } from "../../api/queries.ts";

/** The results folders that exist, and those that waiting searches will make. */
export function useTakenFolders(): string[] {
  const files = useQuery("list_tester_files", { root: "report" }).data?.items ?? [];
  const searches = useQuery("tester_searches", {}).data ?? [];
  return [...files.map(({ name }) => name), ...searches.map(({ report_folder }) => report_folder)];
}

/** As the server names it, since no folder can hold these signs. */
export const asFolder = (name: string): string => name.replace(/[<>:"/\\|?*]/g, "_");

/** `name`, or `name-2` and so on, so that each search has a folder of its own. A folder may add dates and its kind. */
export function freeName(name: string, folders: string[]): string {
  const stem = (folder: string): string => folder.replace(/((_\d{4}-\d\d-\d\d){2})?(_STRESS|_WF_OOS)?$/, "");
  const taken = new Set(folders.map((folder) => stem(folder).toLowerCase()));
  const isTaken = (one: string): boolean => taken.has(one.toLowerCase());
  let free = asFolder(stem(name));
  // After `name-2` comes `name-3`.
  const uncounted = free.replace(/-\d+$/, "");
  const base = isTaken(uncounted) ? uncounted : free;
  for (let count = 2; isTaken(free); count++) free = `${base}-${count}`;
  return free;
}
