import type { ReactElement } from "react";
import { duration, whole } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { Meter } from "../../ui/marks.tsx";

interface Counts {
  runs_done: number;
  runs_total: number;
  runs_failed: number;
  seconds_left: number | null;
}

export function SearchProgress({ counts }: { counts: Counts }): ReactElement {
  const { runs_done, runs_total, runs_failed, seconds_left } = counts;
  return (
    <div>
      <div className="spread">
        <b>{t("{range} of {total}", { range: whole(runs_done - runs_failed), total: whole(runs_total) })}</b>
        {seconds_left !== null && (
          <span className="muted">{t("About {time} left", { time: duration(seconds_left) })}</span>
        )}
        {runs_failed > 0 && <span className="loss">{t("Failed: {count}", { count: whole(runs_failed) })}</span>}
      </div>
      <Meter label={t("Progress")} value={runs_done} max={runs_total} />
    </div>
  );
}
