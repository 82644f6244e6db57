import { type Action, action } from "../../actions/action.ts";
import { navigate } from "../../router.tsx";
import { t } from "../../text/language.ts";

export function accountActions(account: string): Action[] {
  const common = { subject: account, danger: true, input: () => ({ account }) };
  return [
    action({
      operation: "compact_balance_history",
      label: t("Thin the balance history"),
      ...common,
      explain: t("Old points of the equity curve are merged for good."),
    }),
    action({
      operation: "delete_account",
      label: t("Delete"),
      ...common,
      done: t("Deleted"),
      explain: t("Its keys and balance history are deleted for good."),
      after: () => navigate("/accounts", { replace: true }),
    }),
  ];
}
