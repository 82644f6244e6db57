import { type Action, action } from "../../../actions/action.ts";
import { t } from "../../../text/language.ts";

const stopping = { operation: "tester_stop", icon: "stop", danger: true } as const;

export const stopRun = (what: { full: true } | { run_id: string } | { batch_id: string }): Action =>
  action({
    ...stopping,
    label: t("Stop"),
    explain: t("Finished runs keep their results; the rest are dropped."),
    input: () => what,
  });

export const clearQueue = (): Action =>
  action({
    ...stopping,
    label: t("Clear the queue"),
    explain: t("The waiting runs are dropped. The one under way goes on."),
    input: () => ({ clear_queue: true }),
  });
