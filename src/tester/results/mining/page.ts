import { lowerIsBetter } from "../../history/metrics.ts";
import { numberOf } from "../history/cells.ts";
import { History, RUN_NUMBER } from "../history/history.ts";
import { DEFAULT_METRIC } from "../history/metrics.ts";
import { medianOf, orderBy, rankedPage } from "../history/ranking.ts";
import { type Rows, reportFiles, rowsWhere } from "../history/rows.ts";
import type { MiningReportInput } from "../inputs.ts";
import { assessHistory } from "../overfitting/assess.ts";
import { percent } from "../overfitting/verdict.ts";
import { counted, fixed, grouped, signed, toneOf } from "../page/format.ts";
import { type Content, type Html, html } from "../page/html.ts";
import { note, notice, section, tiles } from "../page/parts.ts";
import { namePart, writeSummaryPage } from "../page/shell.ts";
import { type Column, table } from "../page/table.ts";
import { type Axis, axisOf, Grid, shortNames } from "./grid.ts";
import { mapSection } from "./map-section.ts";
import type { Overfitting } from "./replies.ts";

const TOP_ROWS = 500;
const TOP_PLATEAUS = 100;
const MAX_METRICS = 6;
/** They tell rows apart when strategies run one by one, or over several windows. */
const CONTEXT_COLUMNS = ["Strategies", "StartDate"];
const LABELS: Record<string, string> = {
  TotalPnLPercent: "PnL, %",
  MaxDrawdownPercent: "Max drawdown, %",
  ProfitFactor: "Profit factor",
  WinRate: "Win rate, %",
  TotalTrades: "Trades",
  TotalFees: "Fees",
};

/** One mining's rows. */
export interface MinedRows {
  history: History;
  rows: Rows;
  /** Those with more than one value. */
  axes: Axis[];
  /** The first ranks the rows. */
  metrics: string[];
  /** The reports that exist, by run number. */
  files: Map<number, string>;
}

function verdictOf(check: Overfitting | undefined): Content {
  if (!check) return null;
  const [title = "", reason = ""] = check.verdict.split(/: (.*)/);
  const text = [
    `${reason.charAt(0).toUpperCase()}${reason.slice(1)}`,
    ...(check.warnings ?? []).map((one) => `${one}.`),
  ];
  return notice(
    check.passed ? "good" : "caution",
    check.passed ? `${title} the overfitting check` : title,
    text.join(" "),
  );
}

function overview({ history, rows }: MinedRows, check: Overfitting | undefined): Html {
  const pnl = history.numbers(DEFAULT_METRIC);
  const [best = 0] = rankedPage(rows, orderBy(history, pnl, false), 0, 1);
  const median = medianOf(rows, pnl);
  const profitable = rows.filter((row) => (pnl[row] ?? 0) > 0).length;
  const chance = (value?: number): string => (value === undefined ? "n/a" : percent(value));
  return tiles([
    { label: "Runs", value: grouped(rows.length), detail: "combinations tried" },
    {
      label: "Best PnL",
      value: `${signed(pnl[best] ?? null)}%`,
      tone: toneOf(pnl[best] ?? null),
      detail: history.row(best).RunTag ?? "",
    },
    { label: "Median PnL", value: `${signed(median)}%`, tone: toneOf(median), detail: "after fees and funding" },
    {
      label: "Profitable",
      value: `${fixed((profitable / rows.length) * 100, 1)}%`,
      detail: counted(profitable, "run"),
    },
    { label: "Deflated Sharpe", value: chance(check?.deflated_sharpe), detail: "95% or more is good" },
    { label: "Overfitting (PBO)", value: chance(check?.pbo), detail: "50% or less is good" },
  ]);
}

function rowTable(
  { history, axes, metrics, files }: MinedRows,
  label: string,
  rows: number[],
  plateaus: Float64Array,
): Html {
  type Row = { row: number; cells: Record<string, string> };
  const names = shortNames(axes.map((axis) => axis.name));
  const figure = (name: string): Column<Row> => ({
    label: LABELS[name] ?? name,
    number: ({ cells }) => numberOf(cells[name] ?? ""),
    decimals: name === "TotalTrades" ? 0 : 2,
    toned: name.startsWith("TotalPnL"),
  });
  const [ranking = DEFAULT_METRIC, ...others] = new Set([...metrics, ...Object.keys(LABELS)]);
  const columns: Column<Row>[] = [
    {
      label: "RunTag",
      text: ({ cells }) => cells.RunTag ?? "",
      link: ({ cells }) => files.get(Number(cells[RUN_NUMBER])) ?? null,
    },
    figure(ranking),
    { label: "Plateau", number: ({ row }) => plateaus[row] ?? null, toned: ranking.startsWith("TotalPnL") },
    ...axes.map((axis, at) => ({
      label: names[at] ?? "",
      text: ({ cells }: Row) => (cells[axis.name] ?? "").slice(0, 80),
    })),
    ...others.map(figure),
  ];
  const budget = { bytes: 150_000, whenCut: "tester_mining_top pages through them all." };
  return table(
    rows.map((row) => ({ row, cells: history.row(row) })),
    columns,
    { label, budget },
  );
}

function rankings(mined: MinedRows): Content {
  const { history, rows, axes, metrics } = mined;
  const metric = metrics[0] ?? DEFAULT_METRIC;
  const values = history.numbers(metric);
  const grid = new Grid(axes, rows);
  const plateaus = grid.plateaus(values);
  const best = (among: Rows, by: Float64Array, count: number): number[] =>
    rankedPage(among, orderBy(history, by, lowerIsBetter(metric)), 0, count);
  const top = best(rows, values, TOP_ROWS);
  return [
    section(
      "Best rows",
      rowTable(mined, "Best rows", top, plateaus),
      note(
        `The best ${grouped(top.length)} of ${grouped(rows.length)} by ${metric}. Profit factor and win rate are before fees.`,
      ),
    ),
    axes.some((axis) => axis.ordered) &&
      section(
        "Best plateaus",
        rowTable(mined, "Best plateaus", best(grid.rows, plateaus, TOP_PLATEAUS), plateaus),
        note(html`A plateau is the mean ${metric} of a row and of its neighbours, one step away in one parameter.
          A high plateau is more likely to last than a lone peak.`),
      ),
  ];
}

export function writeMiningPage(input: MiningReportInput): Promise<string> {
  return History.use(input.directory, async (history) => {
    const [plan, plans] = [Number.parseInt(input.planId, 16), await history.plans()];
    const rows = rowsWhere(history.rowCount, (row) => plans[row] === plan);
    const columnOf = (name: string): string | undefined =>
      history.header.find((one) => one.toLowerCase() === name.toLowerCase());
    const mapped = [...new Set(input.options.z_parameters.flatMap((name) => columnOf(name) ?? []))].slice(
      0,
      MAX_METRICS,
    );
    const unknown = input.options.z_parameters.filter((name) => !columnOf(name));
    const metrics = mapped.length > 0 ? mapped : [DEFAULT_METRIC];
    const names = [...input.parameters, ...CONTEXT_COLUMNS];
    history.load([RUN_NUMBER, DEFAULT_METRIC, ...metrics], [...names, "EndDate"]);
    const axes = names.map((name) => axisOf(history, name, rows)).filter((axis) => axis.values.length > 1);
    const mined: MinedRows = { history, rows, axes, metrics, files: reportFiles(history).get(plan) ?? new Map() };

    const check = await assessHistory(history, input.planId);
    const days = (name: string): string[] =>
      axisOf(history, name, rows).values.map((time) => time.replace(" 00:00:00", ""));
    const shorts = shortNames(axes.map((axis) => axis.name));
    const sizes = axes.map((axis, at) => `${shorts[at]}: ${counted(axis.values.length, "value")}`);
    const body = [
      verdictOf(check),
      overview(mined, check),
      mapSection(mined, input.options.chart_height),
      rankings(mined),
    ];
    return writeSummaryPage(input.directory, `report_optimizer_${namePart(input.name_comment)}_auto_x_auto_y`, {
      ...input,
      kind: "Mining",
      facts: rows.length > 0 ? [`${days("StartDate")[0]} to ${days("EndDate").at(-1)}`, ...sizes] : [],
      warnings: [
        ...input.warnings,
        ...unknown.map((name) => `report_optimizer.z_parameters: there is no column ${name}`),
      ],
      body: rows.length > 0 ? body : note("No run finished."),
    });
  });
}
