import { type ReactElement, useState } from "react";
import { useQuery } from "../../../api/queries.ts";
import { href, Link, useParameter } from "../../../app/router.tsx";
import { t } from "../../../text/language.ts";
import { Button } from "../../../ui/button.tsx";
import { Icon } from "../../../ui/icon.tsx";
import { Form, Select, TextInput } from "../../../ui/inputs.tsx";
import { Loaded, Notice, Warnings } from "../../../ui/states.tsx";
import { NoResults, ResultsPage, useReportFolders } from "../results-page.tsx";
import { HeatMap } from "./heat-map.tsx";
import { DEFAULT_METRIC, metricChoices } from "./metrics.ts";
import { Groups, TopRows } from "./rows.tsx";
import { Verdict } from "./verdict.tsx";

export default function MiningPage(): ReactElement {
  const folders = useReportFolders();
  const [chosen, choose] = useParameter("folder");
  const folder = chosen ?? folders.data?.[0];
  return (
    <ResultsPage
      actions={
        folder && (
          <>
            <Select aria-label={t("Results folder")} value={folder} choices={folders.data ?? []} onChange={choose} />
            <Link className="button" to={href("/tester/files", { path: folder })}>
              <Icon name="folder" />
              {t("Files")}
            </Link>
          </>
        )
      }
    >
      <Loaded query={folders}>{() => (folder ? <Mining key={folder} report_folder={folder} /> : <NoResults />)}</Loaded>
    </ResultsPage>
  );
}

function Mining({ report_folder }: { report_folder: string }): ReactElement {
  const [metric = DEFAULT_METRIC, setMetric] = useParameter("metric");
  const [where, setWhere] = useParameter("where");
  const [typed, setTyped] = useState(where ?? "");
  const head = useQuery("tester_mining_top", { report_folder, top: 1 });
  const bestReport = head.data?.rows?.[0]?.report_path;
  const summary = useQuery("read_tester_report", bestReport ? { path: bestReport, sections: ["summary"] } : undefined)
    .data?.summary;
  const scope = { report_folder, metric, where };
  return (
    <Loaded query={head}>
      {({ parameters, total, warnings }) => (
        <>
          {summary?.generated_prices && (
            <Notice tone="info">
              {t("These prices are generated, so the results say nothing about a real market.")}
            </Notice>
          )}
          {parameters.length > 0 && total > 1 && <Verdict report_folder={report_folder} />}
          <Warnings lines={warnings} />
          <Form className="row" onSubmit={() => setWhere(typed.trim() || undefined)}>
            <Select aria-label={t("Rank by")} value={metric} choices={metricChoices()} onChange={setMetric} />
            <TextInput
              className="filter"
              aria-label={t("Only rows where")}
              placeholder={`${t("Only rows where")}: TotalTrades >= 30 and WinRate > 50`}
              value={typed}
              onChange={setTyped}
            />
            <Button type="submit">{t("Apply")}</Button>
          </Form>
          {parameters.length > 0 && <HeatMap scope={scope} parameters={parameters} />}
          <TopRows key={`${metric} ${where}`} scope={scope} onRank={setMetric} />
          {parameters.length > 0 && <Groups scope={scope} parameters={parameters} />}
        </>
      )}
    </Loaded>
  );
}
