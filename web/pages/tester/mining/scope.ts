import { href } from "../../../app/router.tsx";

/** Which rows are shown, and by what they rank. */
export interface Scope {
  report_folder: string;
  metric: string;
  where: string | undefined;
}

/** Without a path, the report is made when it is opened. */
export function rowHref(folder: string, tag: string, path?: string | null): string {
  return href("/tester/results/report", { folder, tag, path });
}
