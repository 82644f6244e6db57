import { type ReactElement, useState } from "react";
import { ActionButton, ActionMenu } from "../../../actions/buttons.tsx";
import { reportUrl } from "../../../api/client.ts";
import { useQuery } from "../../../api/queries.ts";
import { href, useAddress } from "../../../app/router.tsx";
import { t } from "../../../text/language.ts";
import { Icon } from "../../../ui/icon.tsx";
import { Segments } from "../../../ui/inputs.tsx";
import { Card, Page } from "../../../ui/layout.tsx";
import { GeneratedMark, Meter } from "../../../ui/marks.tsx";
import { Empty, Loaded, Warnings } from "../../../ui/states.tsx";
import { sendReport } from "../files/actions.ts";
import { stopRun } from "../run/stop.ts";
import { RunStatus } from "../run-status.tsx";
import { isReportOfOneRun } from "./kinds.ts";
import { MoveButton } from "./move-button.tsx";
import { Portfolio } from "./portfolio.tsx";

/** A report by its `path`, by a mined row's `folder` and `tag`, or by a single `run` that may still be going on. */
export default function ReportPage(): ReactElement {
  const { path, folder, tag, run } = Object.fromEntries(useAddress().searchParams);
  if (run) return <SingleRun run_id={run} />;
  return path ? <Report path={path} /> : <MinedRow report_folder={folder ?? ""} run_tag={tag ?? ""} />;
}

function MinedRow(row: { report_folder: string; run_tag: string }): ReactElement {
  return (
    <Loaded query={useQuery("tester_row_report", row)}>
      {({ report_path, report_json_path, warnings }) => (
        <Report path={report_path ?? report_json_path ?? ""} warnings={warnings} />
      )}
    </Loaded>
  );
}

function SingleRun({ run_id }: { run_id: string }): ReactElement {
  return (
    <Loaded query={useQuery("tester_wait", { run_id })}>
      {(run) => {
        const path = run.report_path ?? run.report_json_path;
        if (path) return <Report path={path} settingsFolder={run.folder ?? undefined} />;
        const isGoing = run.status === "Running" || run.status === "Queued";
        return (
          <Page
            title={t("Single run")}
            back={["/tester/run", t("Run")]}
            about={<RunStatus status={run.status} />}
            actions={isGoing && <ActionButton action={stopRun({ run_id })} />}
          >
            <Card>
              {isGoing && <Meter label={t("Progress")} value={run.current_bar} max={run.total_bars} />}
              <Empty
                text={
                  run.status === "Completed"
                    ? t("It wrote no report. Turn reports on in the tester config.")
                    : run.message
                }
              />
            </Card>
          </Page>
        );
      }}
    </Loaded>
  );
}

function Report({
  path,
  settingsFolder,
  warnings,
}: {
  path: string;
  settingsFolder?: string;
  warnings?: string[] | null;
}): ReactElement {
  const report = useQuery(
    "read_tester_report",
    isReportOfOneRun(path) ? { path, sections: ["run", "summary"] } : undefined,
  ).data;
  const [view, setView] = useState<"report" | "portfolio">("report");
  const folder = path.slice(0, path.lastIndexOf("/"));
  const run = report?.run;
  const page =
    path.endsWith(".json") && report?.html_report ? `${folder}/${report.html_report.split("/").at(-1)}` : path;
  const row = run?.run_params && run.run_tag ? { report_folder: folder, run_tag: run.run_tag } : undefined;
  return (
    <Page
      title={row?.run_tag ?? t("Report")}
      back={[
        isReportOfOneRun(path) ? href("/tester/results", { folder }) : href("/tester/files", { path: folder }),
        folder,
      ]}
      about={view === "portfolio" && <GeneratedMark when={report?.summary?.generated_prices} />}
      actions={
        <>
          {run && run.strategies.length > 1 && (
            <Segments
              label={t("View")}
              value={view}
              choices={[
                ["report", t("Report")],
                ["portfolio", t("Portfolio")],
              ]}
              onChange={setView}
            />
          )}
          {run && <MoveButton path={path} tested={{ names: run.strategies, folder: settingsFolder, row }} />}
          <a className="button" href={reportUrl(page)} target="_blank" rel="noreferrer">
            <Icon name="external" />
            {t("New tab")}
          </a>
          <ActionMenu actions={[sendReport(page)]} />
        </>
      }
    >
      <Warnings lines={report && warnings?.filter((line) => !report.warnings?.includes(line))} />
      {view === "report" ? (
        <iframe className="report" title={t("Report")} src={reportUrl(page)} />
      ) : (
        <Portfolio path={path} />
      )}
    </Page>
  );
}
