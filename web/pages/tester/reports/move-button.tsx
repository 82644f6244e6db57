import type { ReactElement } from "react";
import { start } from "../../../actions/action.ts";
import { moveToAccount, type TestedSetting } from "../../../actions/strategies.ts";
import { call } from "../../../api/client.ts";
import { useQuery } from "../../../api/queries.ts";
import { mayCall } from "../../../api/session.ts";
import { t } from "../../../text/language.ts";
import { BusyButton } from "../../../ui/busy-button.tsx";

const stemOf = (path: string | null): string | undefined => path?.replace(/\.\w+$/, "");

/** Moves what the report at `path` tested to an account. */
export function MoveButton({ path, tested }: { path: string; tested: TestedSetting }): ReactElement {
  const balances = useQuery("get_balances", {}).data;
  const move = moveToAccount(tested, balances);

  async function begin(): Promise<void> {
    // A tag stands for the latest sweep in its folder, which may have other values than the report in view.
    const latest = tested.row && (await call("tester_row_report", tested.row));
    if (latest && stemOf(latest.report_path ?? latest.report_json_path) !== stemOf(path)) {
      throw new Error(
        t("A later mining in this folder has a row with the same tag. Run this one's snapshot again first."),
      );
    }
    await start(move);
  }

  return (
    <BusyButton kind="primary" disabled={!balances?.length || !mayCall(move.operation)} work={begin}>
      {move.label}
    </BusyButton>
  );
}
