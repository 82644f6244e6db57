import type { ReactElement } from "react";
import { action } from "../../../actions/action.ts";
import { ActionButton } from "../../../actions/buttons.tsx";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { href, Link } from "../../../app/router.tsx";
import { duration, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Card } from "../../../ui/layout.tsx";
import { Meter } from "../../../ui/marks.tsx";
import { Empty, Loaded, Warnings } from "../../../ui/states.tsx";
import { isReportOfOneRun } from "../reports/kinds.ts";
import { RunStatus } from "../run-status.tsx";
import { clearQueue, stopRun } from "./stop.ts";

type Status = Output<"tester_status">;

function FullRun({ run }: { run: Status["run"] }): ReactElement {
  const pages = run.result_files.filter((file) => file.endsWith(".html") && run.report_folders.length === 1);
  return (
    <>
      <div>
        <div className="spread">
          <b>{t("{range} of {total}", { range: whole(run.runs_done), total: whole(run.runs_total) })}</b>
          {run.active && run.seconds_left !== null && (
            <span className="muted">{t("About {time} left", { time: duration(run.seconds_left) })}</span>
          )}
          {run.runs_failed > 0 && (
            <span className="loss">{t("Failed: {count}", { count: whole(run.runs_failed) })}</span>
          )}
        </div>
        <Meter label={t("Progress")} value={run.runs_done} max={run.runs_total} />
      </div>
      <p className={`as-written ${run.status === "Failed" ? "loss" : "muted"}`}>{run.message}</p>
      <Warnings lines={run.warnings} />
      <div className="row">
        {run.active && <ActionButton action={stopRun({ full: true })} />}
        {run.runs_done > 0 &&
          run.report_folders.map((folder) => (
            <Link key={folder} className="button" to={href("/tester/results", { folder })}>
              {run.report_folders.length > 1 ? folder : t("See the results")}
            </Link>
          ))}
      </div>
      {pages.map((path) => (
        <Link key={path} className="clip" to={href("/tester/results/report", { path })}>
          {isReportOfOneRun(path) ? t("The best run's report") : t("The summary report")}
        </Link>
      ))}
    </>
  );
}

function Queue({ status: { queue, batches, wizard_run_ids } }: { status: Status }): ReactElement | null {
  if (queue.length + batches.length + wizard_run_ids.length === 0) return null;
  return (
    <Card title={t("Queue")} actions={queue.length > 1 && <ActionButton action={clearQueue()} />}>
      {queue.map(({ queue_id, position, message }) => (
        <div key={queue_id} className="spread">
          <span className="as-written">
            {position}. {message}
          </span>
          <ActionButton
            iconOnly
            action={action({
              operation: "tester_cancel_queued",
              label: t("Remove"),
              subject: message,
              icon: "close",
              input: () => ({ queue_id }),
            })}
          />
        </div>
      ))}
      {batches.map(({ batch_id, done, total }) => (
        <div key={batch_id} className="spread">
          <Link to={href("/tester/results/runs", { batch: batch_id })}>
            {t("Variants")}: {t("{range} of {total}", { range: done, total })}
          </Link>
          <ActionButton iconOnly action={stopRun({ batch_id })} />
        </div>
      ))}
      {wizard_run_ids.map((run_id) => (
        <div key={run_id} className="spread">
          <Link to={href("/tester/results/report", { run: run_id })}>{t("Single run")}</Link>
          <ActionButton iconOnly action={stopRun({ run_id })} />
        </div>
      ))}
    </Card>
  );
}

export function Progress(): ReactElement {
  return (
    <Loaded query={useQuery("tester_status", {})}>
      {(status) => (
        <>
          <Card title={t("Progress")} actions={<RunStatus status={status.run.status} />}>
            {status.run.status === "Idle" ? (
              <Empty text={t("Nothing is running. A mining shows here once it starts, an agent's too.")} />
            ) : (
              <FullRun run={status.run} />
            )}
          </Card>
          <Queue status={status} />
        </>
      )}
    </Loaded>
  );
}
