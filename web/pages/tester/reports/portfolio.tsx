import { type ReactElement, useMemo, useState } from "react";
import { useQuery } from "../../../api/queries.ts";
import type { Input, Output } from "../../../api/types.ts";
import { LineChart } from "../../../charts/line-chart.tsx";
import { figure, fullDate, money, signedMoney, signedPercent } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Segments } from "../../../ui/inputs.tsx";
import { Card } from "../../../ui/layout.tsx";
import { Signed } from "../../../ui/marks.tsx";
import { Loaded, Warnings } from "../../../ui/states.tsx";
import { type Column, Table } from "../../../ui/table.tsx";

type Analysis = Output<"tester_portfolio_analysis">;
type Group = Analysis["groups"][number];

const MAX_GROUPS_DRAWN = 12;

function Groups({ analysis }: { analysis: Analysis }): ReactElement {
  const { groups, correlation, worst_week, leave_one_out, curves } = analysis;
  const lines = useMemo(() => {
    const times = curves?.days.map((day) => Date.parse(day) / 1000) ?? [];
    return Object.entries(curves?.pnl_by_group ?? {})
      .slice(0, MAX_GROUPS_DRAWN)
      .map(([label, pnl]) => ({ label, times, values: pnl }));
  }, [curves]);
  const name: Column<Group> = { title: t("Group"), kind: "text", cell: ({ group }) => <b>{group}</b> };
  return (
    <>
      <Card title={t("PnL")}>
        <LineChart label={t("PnL")} lines={lines} format={signedMoney} height={260} />
      </Card>
      <Card
        flush
        title={t("Groups")}
        about={t("The worst week began on {date}", { date: fullDate(worst_week.start.slice(0, 10)) })}
      >
        <Table
          label={t("Groups")}
          rows={groups}
          columns={[
            name,
            {
              title: t("PnL"),
              kind: "number",
              sortBy: ({ pnl }) => pnl,
              cell: ({ pnl }) => <Signed value={pnl} />,
            },
            { title: t("Worst day"), kind: "number", cell: ({ worst_day }) => <Signed value={worst_day} /> },
            {
              title: t("Worst week"),
              kind: "number",
              cell: ({ group }) => <Signed value={worst_week.by_group[group]} />,
            },
            { title: t("Drawdown"), kind: "number", cell: ({ max_drawdown_usdt }) => money(max_drawdown_usdt) },
            {
              title: t("Adds to the drawdown"),
              kind: "number",
              cell: ({ group }) => signedPercent(leave_one_out?.groups[group]?.drawdown_added),
            },
          ]}
        />
      </Card>
      <Warnings lines={analysis.warnings} />
      <Card flush title={t("Correlation of daily PnL")} about={t("Days: {count}", { count: analysis.days })}>
        <Table
          label={t("Correlation of daily PnL")}
          rows={groups}
          columns={[
            name,
            ...groups.slice(0, MAX_GROUPS_DRAWN).map(
              ({ group: other }): Column<Group> => ({
                title: other,
                kind: "number",
                cell: ({ group }) => figure(correlation[group]?.[other]),
              }),
            ),
          ]}
        />
      </Card>
    </>
  );
}

/** How the strategies of one run work together. */
export function Portfolio({ path }: { path: string }): ReactElement {
  const [group_by, setGroupBy] = useState<NonNullable<Input<"tester_portfolio_analysis">["group_by"]>>("strategy");
  const query = useQuery("tester_portfolio_analysis", { path, group_by, curves: true, leave_one_out: true });
  return (
    <>
      <Segments
        label={t("Groups")}
        value={group_by}
        onChange={setGroupBy}
        choices={[
          ["strategy", t("By strategy")],
          ["type", t("By type")],
          ["tag", t("By tag")],
        ]}
      />
      <Loaded query={query}>{(analysis) => <Groups analysis={analysis} />}</Loaded>
    </>
  );
}
