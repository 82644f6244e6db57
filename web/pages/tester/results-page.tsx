import type { ReactElement, ReactNode } from "react";
import { type Query, useQuery } from "../../api/queries.ts";
import { Link } from "../../app/router.tsx";
import { t } from "../../text/language.ts";
import { Card, Page, PageTabs } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";

/** The frame that the pages of results share. */
export function ResultsPage({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Page title={t("Results")} actions={actions}>
      <PageTabs
        tabs={[
          ["/tester/results", t("Mining")],
          ["/tester/results/runs", t("Single runs")],
          ["/tester/results/periods", t("Across periods")],
        ]}
      />
      {children}
    </Page>
  );
}

export function NoResults(): ReactElement {
  return (
    <Card>
      <Empty text={t("There are no results yet.")}>
        <Link className="button primary" to="/tester/run">
          {t("Start a run")}
        </Link>
      </Empty>
    </Card>
  );
}

/** Where comparisons of bots with their tests go, which hold no rows. */
const isOfBots = (folder: string): boolean => folder.startsWith("live_");

/** The report folders, the latest first. */
export function useReportFolders(): Query<string[]> {
  const query = useQuery("list_tester_files", { root: "report" });
  const folders = query.data?.items
    .filter(({ is_dir }) => is_dir)
    .sort((a, b) => b.modified_utc.localeCompare(a.modified_utc));
  return { ...query, data: folders?.map(({ name }) => name).sort((a, b) => Number(isOfBots(a)) - Number(isOfBots(b))) };
}
