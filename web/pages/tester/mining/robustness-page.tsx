import { type ReactElement, useState } from "react";
import { useQuery } from "../../../api/queries.ts";
import type { Output } from "../../../api/types.ts";
import { Link } from "../../../app/router.tsx";
import { shortParameter, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Check, Select, toggled } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Loaded } from "../../../ui/states.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { NoResults, ResultsPage, useReportFolders } from "../results-page.tsx";
import { DEFAULT_METRIC, formatOf, metricChoices } from "./metrics.ts";
import { rowHref } from "./scope.ts";

type Robustness = Output<"tester_mining_robustness">;
type Point = Robustness["by_strategies"][number]["top"][number];

function columnsOf({ parameters, periods, metric }: Robustness): Column<Point>[] {
  const format = formatOf(metric);
  return [
    { title: "#", cell: ({ rank }) => rank },
    ...parameters.map((name) => ({
      title: shortParameter(name, parameters),
      cell: (point: Point) => String(point.parameters[name]),
    })),
    { title: t("Plateau"), kind: "number", cell: (point) => <b>{format(point.mean_plateau)}</b> },
    { title: t("Worst period"), kind: "number", cell: (point) => format(point.worst_period) },
    ...periods.map(
      (period, index): Column<Point> => ({
        title: period,
        kind: "number",
        cell: ({ by_period: { [index]: one } }) =>
          one && <Link to={rowHref(period, one.run_tag)}>{format(one.metric)}</Link>,
      }),
    ),
  ];
}

export default function RobustnessPage(): ReactElement {
  const all = useReportFolders();
  const [folders, setFolders] = useState<string[]>([]);
  const [metric, setMetric] = useState(DEFAULT_METRIC);
  const query = useQuery("tester_mining_robustness", folders.length > 1 ? { folders, metric, top: 20 } : undefined);
  return (
    <ResultsPage
      actions={<Select aria-label={t("Rank by")} value={metric} choices={metricChoices()} onChange={setMetric} />}
    >
      <Loaded query={all}>
        {(names) =>
          names.length === 0 ? (
            <NoResults />
          ) : (
            <Card
              title={t("Which combinations hold up in every period?")}
              about={t("Mine one grid with several periods, then tick two or more of its folders.")}
            >
              <div className="ticks">
                {names.toSorted().map((name) => (
                  <Check
                    key={name}
                    label={name}
                    value={folders.includes(name)}
                    onChange={(isOn) => setFolders(toggled(folders, name, isOn).sort())}
                  />
                ))}
              </div>
            </Card>
          )
        }
      </Loaded>
      {folders.length > 1 && (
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
                <Table label={strategies} rows={top} columns={columnsOf(found)} />
              </Card>
            ))
          }
        </Loaded>
      )}
    </ResultsPage>
  );
}
