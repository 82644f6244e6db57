import type { Message } from "../../../platform/messages.ts";
import { idNumber } from "../../history/plan-records.ts";
import { testerText } from "../../messages.ts";
import type { HistoryTable } from "./history-table.ts";
import { planReader, sweepsIn } from "./rows.ts";

/** Names the rows in scope that are no mining's, since ranking or mapping those gives a wrong picture. */
export async function unminedRowWarnings(history: HistoryTable, search_id: string | undefined): Promise<Message[]> {
  const [plans, planOf] = [await history.plans(), await planReader(history)];
  return (search_id ? [idNumber(search_id)] : sweepsIn(plans)).flatMap((number) => {
    const plan = planOf(plans.indexOf(number));
    if (plan?.kind === "walk_forward") return testerText.rows_of_training({ id: plan.id });
    if (plan?.kind === "walk_forward_test") return testerText.rows_of_windows({ id: plan.id });
    return plan?.kind === "stress" ? testerText.rows_of_stress({ id: plan.id }) : [];
  });
}
