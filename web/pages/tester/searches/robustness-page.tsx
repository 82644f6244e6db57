import { type ReactElement, useState } from "react";
import { shortNames } from "../../../../src/reports/drawing/format.ts";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { href, Link, navigate, useAddress } from "../../../router.tsx";
import { whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Check, Select, toggled } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { rowHref } from "../addresses.ts";
import { periodText, valueText } from "../labels.ts";
import { DEFAULT_METRIC, formatOf, metricChoices } from "../metrics.ts";
import { NextStepsMenu } from "../next-steps.tsx";
import { NoResults, ResultsPage } from "../results-page.tsx";

type Robustness = Output<"tester_mining_robustness">;
type Point = Robustness["by_strategies"][number]["top"][number];

type Search = Output<"tester_searches">[number];

function columnsOf({ parameters, metric }: Robustness, searches: Search[]): Column<Point>[] {
  const format = formatOf(metric);
  const shorts = shortNames(parameters);
  return [
    { title: "#", cell: ({ rank }) => rank },
    ...parameters.map((name, at) => ({
      title: shorts[at] ?? name,
      cell: (point: Point) => valueText(point.parameters[name]),
    })),
    { title: t("Plateau"), kind: "number", cell: (point) => <b>{format(point.mean_plateau)}</b> },
    { title: t("Worst period"), kind: "number", cell: (point) => format(point.worst_period) },
    ...searches.map(
      (search, index): Column<Point> => ({
        title: periodText(search),
        kind: "number",
        cell: ({ by_period: { [index]: one } }) =>
          one && (
            <Link to={rowHref({ search_id: search.search_id, run_tag: one.run_tag }, search.report_folder)}>
              {format(one.metric)}
            </Link>
          ),
      }),
    ),
    {
      title: t("Actions"),
      kind: "tools",
      cell({ rank, by_period }) {
        const { search_id, run_tag = "" } = by_period.at(-1) ?? {};
        return search_id && <NextStepsMenu row={{ search_id, run_tag }} subject={`#${rank}`} />;
      },
    },
  ];
}

export default function RobustnessPage(): ReactElement {
  const all = useQuery("tester_searches", {});
  const { pathname, searchParams } = useAddress();
  const ticked = searchParams.getAll("search");
  const [metric, setMetric] = useState(DEFAULT_METRIC);
  const hasRows = ({ kind, parameters, status }: Search): boolean =>
    kind === "mining" && parameters.length > 0 && status !== "Queued" && status !== "Failed";
  const minings = [...new Map(all.data?.filter(hasRows).map((one) => [one.search_id, one])).values()];
  const chosen = minings
    .filter(({ search_id }) => ticked.includes(search_id))
    .sort((a, b) => a.start.localeCompare(b.start));
  const places = { folders: chosen.map((one) => one.report_folder), search_ids: chosen.map((one) => one.search_id) };
  const query = useQuery("tester_mining_robustness", chosen.length > 1 ? { ...places, metric, top: 20 } : undefined);
  return (
    <ResultsPage
      actions={<Select aria-label={t("Rank by")} value={metric} choices={metricChoices()} onChange={setMetric} />}
    >
      <Loaded query={all}>
        {() =>
          minings.length === 0 ? (
            <NoResults />
          ) : (
            <Card
              title={t("Which combinations hold up in every period?")}
              about={t("Mine one grid with several periods, then tick two or more of its searches.")}
            >
              <div className="ticks">
                {minings.map((search) => (
                  <Check
                    key={search.search_id}
                    label={`${search.report_folder} · ${periodText(search)} · ${search.search_id}`}
                    value={ticked.includes(search.search_id)}
                    onChange={(isOn) =>
                      navigate(href(pathname, { search: toggled(ticked, search.search_id, isOn) }), { replace: true })
                    }
                  />
                ))}
              </div>
            </Card>
          )
        }
      </Loaded>
      {chosen.length > 1 && (
        <Loaded query={query}>
          {(found) =>
            found.by_strategies.map(({ strategies, top }) => (
              <Card
                key={strategies}
                flush
                title={strategies}
                about={t("The best of {count}. A plateau is the mean over a point and its neighbours.", {
                  count: whole(found.combinations_common),
                })}
              >
                <Table label={strategies} rows={top} columns={columnsOf(found, chosen)} />
              </Card>
            ))
          }
        </Loaded>
      )}
    </ResultsPage>
  );
}
