import { maySee } from "../../access/caller.ts";
import type { Context } from "../operation.ts";

/** The rows of the accounts that the caller may see. */
export function visible<Row extends { account: string }>(rows: readonly Row[], { caller }: Context): Row[] {
  return rows.filter((row) => maySee(caller, row.account));
}
