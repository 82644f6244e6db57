import { type ReactElement, useState } from "react";
import { useQuery } from "../../../api/queries.ts";
import { href, Link, useParameter } from "../../../app/router.tsx";
import { valueAt } from "../../../editor/paths.ts";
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

/** By the folder's latest snapshot, since a mining may have written no report. */
function useHasGeneratedPrices(path: string): boolean {
  const name = useQuery("list_tester_files", { path, contains: "run_snapshot_", limit: 1 }).data?.items[0]?.name;
  const settings = useQuery("get_tester_file_content", name ? { path: `${path}/${name}` } : undefined).data?.settings;
  return Array.isArray(settings) && settings.some((one) => valueAt(one, "exchange.name") === "synthetic");
}

function Mining({ report_folder }: { report_folder: string }): ReactElement {
  const [metric = DEFAULT_METRIC, setMetric] = useParameter("metric");
  const [where, setWhere] = useParameter("where");
  const [typed, setTyped] = useState(where ?? "");
  const head = useQuery("tester_mining_top", { report_folder, top: 1 });
  const isGenerated = useHasGeneratedPrices(report_folder);
  if (head.error?.status === 404) return <NoResults />;
  const scope = { report_folder, metric, where };
  return (
    <Loaded query={head}>
      {({ parameters, total, warnings }) => (
        <>
          {isGenerated && (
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
