import type { ReactElement } from "react";
import type { Output } from "../../api/types.ts";
import { type Phrase, t } from "../../text/language.ts";
import { Badge, type Tone } from "../../ui/marks.tsx";

type Status = Output<"tester_status">["run"]["status"] | Output<"tester_wait">["status"] | "Removed";

const LOOKS: Record<Status, [Tone, Phrase]> = {
  Idle: ["plain", "Idle"],
  Queued: ["plain", "Queued"],
  Running: ["info", "Under way"],
  Completed: ["good", "Done"],
  Failed: ["danger", "Failed"],
  Stopped: ["warning", "Interrupted"],
  Removed: ["warning", "Removed"],
  Cancelled: ["warning", "Interrupted"],
};

export function RunStatus({ status, failed = 0 }: { status: Status | null; failed?: number }): ReactElement | null {
  if (status === null) return null;
  if (status === "Completed" && failed > 0)
    return <Badge tone="warning">{t("Failed: {count}", { count: failed })}</Badge>;
  const [tone, label] = LOOKS[status];
  return <Badge tone={tone}>{t(label)}</Badge>;
}
