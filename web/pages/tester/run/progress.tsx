import type { ReactElement } from "react";
import { action } from "../../../actions/action.ts";
import { ActionButton } from "../../../actions/buttons.tsx";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { href, Link } from "../../../router.tsx";
import { t } from "../../../text/language.ts";
import { word } from "../../../text/word.ts";
import { Card } from "../../../ui/layout.tsx";
import { Empty, Loaded, Warnings } from "../../../ui/states.tsx";
import { batchHref, searchHref } from "../addresses.ts";
import { RunStatus } from "../run-status.tsx";
import { SearchProgress } from "../search-progress.tsx";
import { clearQueue, stopRun } from "../stop.ts";

type Status = Output<"tester_status">;

function FullRun({ run }: { run: Status["run"] }): ReactElement {
  const search_id = run.queue_id ?? "";
  return (
    <>
      <SearchProgress counts={run} />
      <p className={`as-written ${run.status === "Failed" ? "loss" : "muted"}`}>{word(run.message)}</p>
      <Warnings lines={run.warnings} />
      <div className="row">
        {run.active && <ActionButton action={stopRun({ search_id }, word(run.message))} />}
        <Link className="button" to={searchHref(search_id)}>
          {t("See the results")}
        </Link>
      </div>
    </>
  );
}

function Queue({ status: { queue, batches, wizard_run_ids } }: { status: Status }): ReactElement | null {
  if (queue.length + batches.length + wizard_run_ids.length === 0) return null;
  return (
    <Card
      title={t("Queue")}
      actions={queue.length > 1 && <ActionButton action={clearQueue(queue.map(({ queue_id }) => queue_id))} />}
    >
      {queue.map(({ queue_id, position, message }) => (
        <div key={queue_id} className="spread">
          <Link className="as-written" to={searchHref(queue_id)}>
            {position}. {word(message)}
          </Link>
          <ActionButton
            iconOnly
            action={action({
              operation: "tester_cancel_queued",
              label: t("Remove"),
              subject: word(message),
              icon: "close",
              input: () => ({ queue_id }),
            })}
          />
        </div>
      ))}
      {batches.map(({ batch_id, done, total }) => (
        <div key={batch_id} className="spread">
          <Link to={batchHref(batch_id)}>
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
          <Card
            title={t("Progress")}
            actions={<RunStatus status={status.run.status} failed={status.run.runs_failed} />}
          >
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
