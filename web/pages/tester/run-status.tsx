import type { ReactElement } from "react";
import type { Output } from "../../api/types.ts";
import { type Phrase, t } from "../../text/language.ts";
import { Badge, type Tone } from "../../ui/marks.tsx";

type Status = Output<"tester_status">["run"]["status"] | Output<"tester_wait">["status"];

const LOOKS: Record<Status, [Tone, Phrase]> = {
  Idle: ["plain", "Idle"],
  Queued: ["plain", "Queued"],
  Running: ["info", "Under way"],
  Completed: ["good", "Done"],
  Failed: ["danger", "Failed"],
  Stopped: ["warning", "Interrupted"],
  Cancelled: ["warning", "Interrupted"],
};

export function RunStatus({ status }: { status: Status }): ReactElement {
  const [tone, label] = LOOKS[status];
  return <Badge tone={tone}>{t(label)}</Badge>;
}
